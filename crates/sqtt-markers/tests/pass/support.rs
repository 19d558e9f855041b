//! Short ways to build, instrument and look at a module.

use sqtt_markers::config::Config;
use sqtt_markers::ir::{Arithmetic, Builder, Memory, Module, Type, Value, Wave};
use sqtt_markers::pass::{self, Problem, Report, Unit};

/// Settings such as `"SCOPE_CU=-1 MEM_BARRIER=none"`.
pub(crate) fn config(settings: &str) -> Config {
    let pairs = settings.split_whitespace().map(|pair| pair.split_once('=').unwrap());
    Config::from_pairs(pairs.map(|(name, value)| (format!("SQTT_{name}"), value))).unwrap()
}

/// Adds the kernel `k`.
pub(crate) fn add_kernel(module: &mut Module, body: impl FnOnce(&mut Builder<'_>)) {
    let mut f = module.kernel("k", &[Type::I32]);
    body(&mut f);
    f.ret(None);
}

/// A module that has only the kernel `k`.
pub(crate) fn kernel(processor: &str, body: impl FnOnce(&mut Builder<'_>)) -> Module {
    let mut module = Module::new(processor);
    add_kernel(&mut module, body);
    module
}

/// Appends `count` additions.
pub(crate) fn work(f: &mut Builder<'_>, count: usize) {
    let one = f.constant(1);
    (0..count).fold(one, |sum, _| f.arithmetic(Arithmetic::Add, sum, one));
}

pub(crate) fn call(f: &mut Builder<'_>, callee: &str, arguments: &[Value]) {
    f.call(callee, arguments, Type::Void);
}

/// Calls `llvm.amdgcn.<name>` with one constant.
pub(crate) fn intrinsic(f: &mut Builder<'_>, name: &str, argument: u32) {
    let argument = f.constant(argument);
    call(f, &format!("llvm.amdgcn.{name}"), &[argument]);
}

/// A numeric marker as AMD's header writes it.
pub(crate) fn numeric(f: &mut Builder<'_>, word: u32) {
    intrinsic(f, "sched.barrier", 0);
    intrinsic(f, "s.ttracedata", word);
    intrinsic(f, "sched.barrier", 0);
}

/// Runs the late phase alone. The module must verify afterwards, whatever the report says.
pub(crate) fn late(module: &mut Module, settings: &str) -> Report {
    let report = pass::late(module, &config(settings), Unit::Whole);
    module.verify().unwrap_or_else(|error| panic!("{error}\n{module}"));
    report
}

/// Runs both phases with `optimise` between them. Neither may have anything to say.
pub(crate) fn compile(
    module: &mut Module,
    settings: &str,
    optimise: impl FnOnce(&mut Module),
) -> Report {
    assert_eq!(pass::early(module, &config(settings)).diagnostics, []);
    module.verify().unwrap();
    optimise(module);
    let report = late(module, settings);
    assert_eq!(report.diagnostics, []);
    report
}

/// Runs both phases and returns the text of the embedded function map.
pub(crate) fn instrument(module: &mut Module, settings: &str) -> String {
    compile(module, settings, |_| {});
    map(module)
}

pub(crate) fn inline_all(module: &mut Module) {
    module.inline_calls(|_| true);
    module.remove_unused_functions();
}

pub(crate) fn map(module: &Module) -> String {
    let section = module.section(".sqtt_funcmap").unwrap().strip_suffix(b"\0").unwrap();
    String::from_utf8(section.into()).unwrap()
}

pub(crate) fn problems(report: &Report) -> Vec<Problem> {
    report.diagnostics.iter().map(|diagnostic| diagnostic.problem.clone()).collect()
}

/// The words that `k(argument)` sends.
pub(crate) fn words_on(module: &Module, wave: Wave, argument: u64) -> Vec<u32> {
    module.run("k", &[argument], wave, &mut Memory::default()).unwrap().words()
}

pub(crate) fn words(module: &Module) -> Vec<u32> {
    words_on(module, Wave::default(), 0)
}

/// The module's block labels and effects, one short word each.
pub(crate) fn outline(module: &Module) -> String {
    const WORDS: &[(&str, &str)] = &[
        ("s_cbranch_scc0", "guarded"),
        ("exec_lo", "exec"),
        ("ttracedata_imm", "imm"),
        ("ttracedata", "full"),
        ("sched.barrier 0", "sched"),
        ("sched.barrier", "sched+"),
        ("s.barrier.signal", "signal"),
        ("s.barrier.wait", "wait"),
        ("s.barrier", "barrier"),
        ("~{memory}", "clobber"),
        ("fence.lds", "lds"),
        ("fence", "fence"),
        ("lifetime", "lifetime"),
        ("stack_slot", "slot"),
        ("= load", "load"),
        ("  store", "store"),
        ("no_unroll", "again"),
    ];
    let word = |line: &str| match line.strip_prefix("sqtt.") {
        Some(label) => Some(format!("{}:", label.rsplit_once('.').unwrap().0)),
        None => WORDS.iter().find(|(text, _)| line.contains(text)).map(|pair| pair.1.into()),
    };
    module.to_string().lines().filter_map(word).collect::<Vec<String>>().join(" ")
}
