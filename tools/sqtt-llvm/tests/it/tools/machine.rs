//! Running a device module on the CPU, inside `tests/cpu/machine.c`.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use gfxkit_test_support::run;
use object::{Object, ObjectSection};
use regex_lite::{Captures, Regex};
use sqtt_markers::decode::{Catalog, Event, Record, Slot, decode};
use sqtt_markers::funcmap::{FuncMap, RowKind, SECTION};
use sqtt_markers::wire::AddressOp;
use tempfile::TempDir;

use super::clang::{Clang, Target, in_crate};
use super::code_object::parse_map;

/// The work-items whose words the machine prints.
pub(crate) const WATCHED: [u32; 2] = [0, 37];

static RUNTIME: LazyLock<Vec<u8>> = LazyLock::new(|| {
    Clang::program("clang-22").args(["-c", "-O1"]).args([in_crate("tests/cpu/machine.c")]).output()
});

/// A module, linked for the CPU.
pub(crate) struct Machine {
    folder: TempDir,
    lanes: u32,
}

/// What one launch did.
#[derive(Default)]
pub(crate) struct Launch {
    pub(crate) output_address: u64,
    /// The words of the output that are not 0.
    pub(crate) results: BTreeMap<u32, u32>,
    /// By workgroup and thread.
    pub(crate) records: BTreeMap<(u32, u32), Vec<Record>>,
    pub(crate) barriers: BTreeMap<(u32, u32), usize>,
}

impl Machine {
    pub(crate) fn new(device: Clang, target: Target) -> Self {
        let mut clang = Clang::program("clang-22")
            .args(["-w", "-rdynamic", "-o", "machine"])
            .source("kernels.ll", for_cpu(&device.args(["-emit-llvm"]).assembly()))
            .source("runtime.o", &*RUNTIME);
        run(&mut clang.command);
        Self { folder: clang.folder, lanes: target.lanes }
    }

    pub(crate) fn map(&self) -> FuncMap {
        let program = fs::read(self.folder.path().join("machine")).unwrap();
        let program = object::File::parse(&*program).unwrap();
        parse_map(program.section_by_name(SECTION).unwrap().data().unwrap())
    }

    pub(crate) fn launch(&self, kernel: &str, argument: u32) -> Launch {
        let mut machine = Command::new(self.folder.path().join("machine"));
        let printed = run(machine.args([kernel, &self.lanes.to_string(), &argument.to_string()]));
        let mut launch = Launch::default();
        for line in printed.lines() {
            let (what, numbers) = line.split_once(' ').unwrap();
            let numbers: Vec<u64> = numbers.split(' ').map(|n| n.parse().unwrap()).collect();
            let n = |index: usize| numbers[index] as u32;
            match what {
                "word" => {
                    let record = Record::new(n(2).into(), Slot::default(), n(3));
                    let record = record.with_flags(n(4) as u8);
                    launch.records.entry((n(0), n(1))).or_default().push(record);
                }
                "barrier" => *launch.barriers.entry((n(0), n(1))).or_default() += 1,
                "output" => launch.output_address = numbers[0],
                "result" => drop(launch.results.insert(n(0), n(1))),
                _ => panic!("the machine printed {line:?}"),
            }
        }
        launch
    }
}

/// Drops what only AMDGPU has, and turns its intrinsics and asm into calls of the machine.
fn for_cpu(ir: &str) -> String {
    static ONLY_AMDGPU: LazyLock<Regex> = LazyLock::new(|| {
        let lines = r"(?m)^(target|module asm) .*";
        let words = r#",? addrspace\(\d+\)|amdgpu_kernel | immarg|"target-(cpu|features)"="[^"]*""#;
        Regex::new(&format!("{lines}|{words}")).unwrap()
    });
    static ASM: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(void|i32) asm sideeffect "([^"]*)", "[^"]*"\(([^)]*)\)"#).unwrap()
    });
    let ir = ONLY_AMDGPU.replace_all(ir, "");
    let mut texts = Vec::new();
    let ir = ASM.replace_all(&ir, |asm: &Captures| {
        let output = (&asm[1] == "i32").then_some("i32 0");
        let inputs = asm[3].split(", ").filter(|input| !input.is_empty());
        let operands: Vec<_> = output.into_iter().chain(inputs).chain(["i32 0"; 3]).collect();
        texts.push(asm[2].to_owned());
        format!("{} @run_asm(ptr @asm.{}, {})", &asm[1], texts.len() - 1, operands[..3].join(", "))
    });
    let mut ir = ir
        .replace("addrspacecast", "bitcast")
        .replace("@llvm.amdgcn.", "@amdgcn.")
        .replace("@llvm.readcyclecounter", "@amdgcn.readcyclecounter");
    ir += "declare i32 @run_asm(ptr, i32, i32, i32)\n";
    for (index, text) in texts.iter().enumerate() {
        let size = text.len() - 2 * text.matches('\\').count() + 1;
        writeln!(ir, "@asm.{index} = private constant [{size} x i8] c\"{text}\\00\"").unwrap();
    }
    ir
}

/// One work-item's records, decoded.
#[derive(Debug, Default)]
pub(crate) struct Decoded {
    /// The programmer's markers, as in `outer(inner()point data=7 )`. A number is `#n`.
    pub(crate) story: String,
    /// The names of the function scopes and of the compiler's own points.
    pub(crate) automatic: Vec<String>,
    pub(crate) addresses: Vec<(AddressOp, u64)>,
}

pub(crate) fn decoded(map: &FuncMap, records: &[Record], lane: u32) -> Decoded {
    let mut decoded = Decoded::default();
    let Decoded { story, automatic, addresses } = &mut decoded;
    let name = |id| map.get(id).map_or(format!("#{id}"), |row| row.name().to_owned());
    let is_automatic = |id| {
        map.get(id).is_some_and(|row| row.kind() == RowKind::Function)
            || ["barrier", "vmem_load", "vmem_store"].contains(&name(id).as_str())
    };
    let catalog = Catalog::from(map.clone());
    let report = decode(&catalog, &mut [], &mut records.to_vec(), |_, event| match event {
        Event::Enter { id, .. } | Event::Point { id, .. } if is_automatic(id) => {
            automatic.push(name(id));
        }
        Event::Enter { id, .. } => write!(story, "{}(", name(id)).unwrap(),
        Event::Exit { id, .. } if !is_automatic(id) => story.push(')'),
        Event::Point { id, payload: [], .. } => write!(story, "{} ", name(id)).unwrap(),
        Event::Point { id, payload, .. } => write!(story, "{}={} ", name(id), payload[0]).unwrap(),
        Event::Addresses { block, .. } => {
            assert_eq!(block.exec(), 1 << lane);
            addresses.extend(block.addresses().unwrap().map(|(_, address)| (block.op(), address)));
        }
        _ => {}
    });
    assert_eq!([report.orphan_exits, report.unclosed_scopes, report.short_blocks], [0; 3]);
    decoded
}
