//! The markers of a compiled object, as its function map and its disassembly show them.

use std::collections::{BTreeSet, HashMap};

use amdgpu_codeobj::{Binary, CodeObject};
use gfxkit_test_support::run;
use sqtt_markers::funcmap::{self, FuncMap, RowKind};
use sqtt_markers::wire::Marker;

use super::clang::Clang;

/// The one code object in a host file.
pub(crate) fn device_code(host: &[u8]) -> Vec<u8> {
    let binary = Binary::parse(host).unwrap();
    let mut objects = binary.entries().filter_map(|entry| entry.unwrap().code_object().unwrap());
    objects.next().expect("there is a code object").data().to_vec()
}

/// The map as `gfxkit markers` reads it.
pub(crate) fn function_map(elf: &[u8]) -> FuncMap {
    let section = CodeObject::parse(elf).unwrap().section(funcmap::SECTION).unwrap();
    parse_map(section.expect("there is a function map").data)
}

pub(crate) fn parse_map(section: &[u8]) -> FuncMap {
    let (map, problems) = FuncMap::parse(section);
    assert!(problems.is_empty(), "{problems:?}");
    map
}

/// The names of the rows of one kind, sorted.
pub(crate) fn names(map: &FuncMap, kind: RowKind) -> Vec<&str> {
    let mut names: Vec<_> =
        map.rows().iter().filter(|row| row.kind() == kind).map(|row| row.name()).collect();
    names.sort_unstable();
    names
}

/// One instruction a string.
pub(crate) fn disassemble(elf: &[u8]) -> Vec<String> {
    let mut objdump = Clang::program("llvm-objdump-22").args(["-d"]).source("input", elf);
    let listing = run(&mut objdump.command);
    let lines = listing.lines().filter(|line| line.starts_with('\t'));
    lines.map(|line| line.split("//").next().unwrap().trim().to_owned()).collect()
}

/// The markers whose words are constants, apart from any clock bits in them.
pub(crate) fn constant_markers(code: &[String], map: &FuncMap) -> Vec<Marker> {
    let mut known: HashMap<&str, u32> = HashMap::new();
    let mut words = Vec::new();
    for instruction in code {
        let parts: Vec<_> = instruction.split([' ', ',']).filter(|part| !part.is_empty()).collect();
        let value = |operand: &str| number(operand).or_else(|| known.get(operand).copied());
        let result = match parts[..] {
            ["s_ttracedata"] => {
                words.extend(known.remove("m0"));
                continue;
            }
            ["s_ttracedata_imm", word] => {
                words.push(number(word).unwrap());
                continue;
            }
            ["s_mov_b32", _, from] => value(from),
            // The other operand is the clock.
            ["s_or_b32", _, a, b] if map.clock().is_some() => value(b).or(value(a)),
            [name, ..] if name.starts_with("s_cmp") || name.starts_with("s_cbranch") => continue,
            _ => None,
        };
        match (parts.get(1), result) {
            (Some(&written), Some(value)) => drop(known.insert(written, value)),
            (Some(written), None) => known.retain(|register, _| !covers(written, register)),
            (None, _) => {}
        }
    }
    words.into_iter().map(Marker::decode).collect()
}

/// Whether `operand`, such as `s5` or `s[4:7]`, includes `register`.
fn covers(operand: &str, register: &str) -> bool {
    let range =
        operand.strip_prefix("s[").and_then(|range| range.strip_suffix(']')?.split_once(':'));
    match range.zip(register.strip_prefix('s')) {
        Some(((first, last), index)) => (number(first)..=number(last)).contains(&number(index)),
        None => operand == register,
    }
}

fn number(operand: &str) -> Option<u32> {
    match operand.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => operand.parse().ok(),
    }
}

/// The names that the code's constant headers have in the map, where `#n` is an ID with no row.
/// Each header must suit its row: a scope is entered, and a point is not.
pub(crate) fn names_in_code(code: &[String], map: &FuncMap) -> BTreeSet<String> {
    let name = |marker: Marker| {
        let id = marker.id()?;
        let Some(row) = map.get(id) else { return Some(format!("#{id}")) };
        let is_scope = matches!(row.kind(), RowKind::Scope | RowKind::Function);
        assert_eq!(is_scope, !matches!(marker, Marker::Point(_)), "{marker:?} for {row:?}");
        Some(row.name().to_owned())
    };
    constant_markers(code, map).into_iter().filter_map(name).collect()
}

/// The first instruction that reads the SCC left by a marker's own guard.
pub(crate) fn reads_guard_condition(code: &[String]) -> Option<&str> {
    const READERS: [&str; 7] =
        ["s_cselect", "s_cbranch_scc", "s_addc", "s_subb", "s_add_co_ci", "s_sub_co_ci", "s_cmov"];
    const WRITERS: [&str; 9] =
        ["s_cmp", "s_bitcmp", "s_add", "s_sub", "s_and", "s_or", "s_xor", "s_lsh", "s_endpgm"];
    let is_guard =
        |pair: &[String]| pair[0] == "s_cbranch_scc0 1" && pair[1].starts_with("s_ttracedata_imm");
    let is_long_guard =
        |three: &[String]| three[0] == "s_cbranch_scc0 2" && three[2] == "s_ttracedata";
    let guards = code.windows(3).enumerate().filter(|(_, at)| is_guard(at) || is_long_guard(at));
    let is = |kinds: &[&str], text: &str| kinds.iter().any(|kind| text.starts_with(kind));
    guards
        .filter_map(|(at, _)| code[at + 1..].iter().find(|i| is(&READERS, i) || is(&WRITERS, i)))
        .find(|instruction| is(&READERS, instruction))
        .map(String::as_str)
}
