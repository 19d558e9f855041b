//! Judges an instrumented module against the plain one, by running both.
//!
//! It uses nothing of the pass. What should be traced is read off the plain run's events; what was
//! traced is decoded with the function map in the module's section.

use sqtt_markers::config::Config;
use sqtt_markers::decode::{self, Catalog, Label, Occupancy, Record, Slot};
use sqtt_markers::funcmap::{FuncMap, RowKind};
use sqtt_markers::ir::{AccessKind, Event, Memory, Module, Run, Wave};

#[derive(Clone, Debug, PartialEq)]
enum Seen {
    Enter(String),
    Exit,
    Point(String, Vec<u32>),
    Addresses(String, u64, Vec<u64>),
}

#[derive(Debug, PartialEq)]
pub(crate) enum Verdict {
    Fault(String),
    ResultsDiffer,
    MemoryDiffers,
    EffectsDiffer,
    EmitsOutsideMasks,
    TraceDiffers(String),
}

pub(crate) fn check(
    plain: &Module,
    instrumented: &Module,
    config: &Config,
    wave: Wave,
    seed: u32,
) -> Result<(), Verdict> {
    let run = |module: &Module| {
        let mut memory = Memory::default();
        let run = module.run("k", &[seed.into(), 5], wave, &mut memory);
        run.map(|run| (run, memory)).map_err(|fault| Verdict::Fault(fault.to_string()))
    };
    let ((expected, expected_memory), (actual, memory)) = (run(plain)?, run(instrumented)?);
    let masks = config.scope;
    let places = [
        (masks.wave, wave.slot),
        (masks.simd, wave.simd),
        (masks.cu, wave.cu),
        (masks.workgroup, wave.workgroup),
    ];
    let is_selected = places.iter().all(|(mask, place)| mask >> place & 1 == 1);
    if actual.results != expected.results {
        Err(Verdict::ResultsDiffer)
    } else if memory != expected_memory {
        Err(Verdict::MemoryDiffers)
    } else if !effects(&actual).eq(effects(&expected)) {
        Err(Verdict::EffectsDiffer)
    } else if is_selected {
        let (map, _) = FuncMap::parse(instrumented.section(".sqtt_funcmap").unwrap_or_default());
        let wanted: Vec<_> =
            expected.events.iter().filter_map(|e| wanted(e, config, &map)).collect();
        let decoded = decoded(&actual, map)?;
        match agree(&wanted, &decoded, config) {
            true => Ok(()),
            false => Err(Verdict::TraceDiffers(format!("wanted {wanted:?}\ndecoded {decoded:?}"))),
        }
    } else if actual.trace().next().is_some() {
        Err(Verdict::EmitsOutsideMasks)
    } else {
        Ok(())
    }
}

/// The program's own accesses and barriers.
fn effects(run: &Run) -> impl Iterator<Item = &Event> {
    run.events.iter().filter(|event| match event {
        Event::External { callee, .. } => callee.starts_with("llvm."),
        event => matches!(event, Event::Access { .. }),
    })
}

fn wanted(event: &Event, config: &Config, map: &FuncMap) -> Option<Seen> {
    let has_scope =
        |name: &str| map.rows().iter().any(|r| r.kind() == RowKind::Function && r.name() == name);
    let point = |name: &str| Seen::Point(name.into(), vec![]);
    match event {
        Event::Call(name) => has_scope(name).then(|| Seen::Enter(name.clone())),
        Event::Return(name) => has_scope(name).then_some(Seen::Exit),
        Event::Trace(sent) => Some(match sent.word & 3 {
            0 => point(&format!("#{}", sent.word >> 2)),
            1 => Seen::Exit,
            _ => Seen::Enter(format!("#{}", sent.word >> 2)),
        }),
        Event::External { callee, text, arguments } => {
            match (callee.rsplit(['_', '.']).next()?, &arguments[..]) {
                ("enter", _) => Some(Seen::Enter(text.clone()?)),
                ("exit", _) => Some(Seen::Exit),
                ("point", _) => Some(point(text.as_ref()?)),
                ("data", &[_, value]) => Some(Seen::Point(text.clone()?, vec![value as u32])),
                _ if !config.barriers => None,
                ("barrier", _) | ("wait", [1]) => Some(point("barrier")),
                (half, [0]) => Some(point(&format!("barrier_{half}"))),
                _ => None,
            }
        }
        Event::Access { kind, space, exec, addresses } => {
            let (is_lds, is_vector) = (*space == 3, !matches!(space, 3 | 4));
            if config.memory.is_some() && is_vector {
                return Some(point(if *kind == AccessKind::Load {
                    "vmem_load"
                } else {
                    "vmem_store"
                }));
            }
            let traced = is_lds && config.addresses.lds || is_vector && config.addresses.memory;
            traced.then(|| {
                Seen::Addresses(format!("{kind:?}").to_lowercase(), *exec, addresses.clone())
            })
        }
        _ => None,
    }
}

fn decoded(run: &Run, map: FuncMap) -> Result<Vec<Seen>, Verdict> {
    let mut catalog = Catalog::new();
    // The interpreter's buffer descriptors are laid out as on this processor.
    catalog.add_map(map, "gfx942".parse().ok());
    let slot = Slot::default();
    let launch = Occupancy::launch(0, slot, catalog.kernel("k"));
    let records = run.trace().map(|sent| Record {
        immediate: sent.immediate,
        ..Record::new(sent.time as i64, slot, sent.word)
    });
    let mut seen = Vec::new();
    let report =
        decode::decode(&catalog, &mut [launch], &mut records.collect::<Vec<_>>(), |wave, event| {
            let name = |id| match catalog.label(wave.kernel, id) {
                Label::Named(row) => row.name().to_owned(),
                _ => format!("#{id}"),
            };
            seen.push(match event {
                decode::Event::Enter { id, .. } => Seen::Enter(name(id)),
                decode::Event::Exit { .. } => Seen::Exit,
                decode::Event::Point { id, payload, .. } => Seen::Point(name(id), payload.into()),
                decode::Event::Addresses { id, block, .. } => {
                    let kind = name(id).rsplit('_').next().unwrap().replace("bpermute", "permute");
                    let addresses =
                        block.addresses().into_iter().flatten().map(|(_, address)| address);
                    Seen::Addresses(kind, block.exec(), addresses.collect())
                }
                _ => return,
            });
        });
    match [report.orphan_exits, report.unclosed_scopes, report.short_blocks, report.corrected_times]
    {
        [0, 0, 0, 0] => Ok(seen),
        _ => Err(Verdict::TraceDiffers(format!("{report:?}"))),
    }
}

/// Equal, except that up to a run's worth of like memory operations may share a marker.
fn agree(wanted: &[Seen], decoded: &[Seen], config: &Config) -> bool {
    let run = config.memory.map_or(1, |limits| limits.max_ops.get() as usize);
    let [wanted, decoded] = [wanted, decoded].map(|all| all.chunk_by(|a, b| a == b));
    let same = |(wanted, decoded): (&[Seen], &[Seen])| {
        let is_memory = matches!(&wanted[0], Seen::Point(name, _) if name.starts_with("vmem_"));
        let fewest = wanted.len().div_ceil(if is_memory { run } else { 1 });
        wanted[0] == decoded[0] && (fewest..=wanted.len()).contains(&decoded.len())
    };
    wanted.clone().count() == decoded.clone().count() && wanted.zip(decoded).all(same)
}
