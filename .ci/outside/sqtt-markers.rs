use sqtt_markers::config::Config;
use sqtt_markers::ir::Module;
use sqtt_markers::pass::{self, Unit};

fn main() {
    let mut module = Module::new("gfx1100");
    let mut kernel = module.kernel("copy", &[]);
    kernel.enter("fetch");
    kernel.exit();
    kernel.ret(None);
    let report = pass::late(&mut module, &Config::default(), Unit::Whole).into_result().unwrap();
    assert!(format!("{:?}", report.map).contains("fetch"));
}
