//! IP discovery binaries and sysfs trees.

use gfxkit::Processor;
use gfxkit::regoffsets::{BaseTable, Discovery, IpBlock, Register, SysfsTree};

use crate::{debug, keep, ok, pairs, print};

/// A discovery binary, or a sysfs tree as `path=text` pairs with a NUL after each.
pub fn discovery(data: &[u8]) {
    let strict = ok(Discovery::parse(data));
    match ok(Discovery::parse_lenient(data)) {
        Some(discovery) => read_binary(&discovery),
        None => assert!(strict.is_none()),
    }
    let Ok(text) = str::from_utf8(data) else { return };
    if let Some(tree) = ok(SysfsTree::parse(pairs(text, '\0'))) {
        tree.errors.iter().for_each(print);
        read_table(tree.table);
    }
}

fn read_binary(discovery: &Discovery<'_>) {
    discovery.checksum_failures().for_each(print);
    discovery.directory().for_each(debug);
    debug((discovery.version(), discovery.gc_version(), discovery.processor()));
    let list = discovery.ip_list();
    keep((list.version(), list.id(), list.die_count(), list.has_wide_bases()));
    for entry in list.entries() {
        keep((entry.die(), entry.hw_id().name(), entry.instance(), entry.version()));
        keep((entry.harvest_bits(), entry.sub_revision(), entry.variant()));
        keep((entry.encode_disabled(), entry.decode_disabled()));
        assert!(entry.bases().is_none_or(|bases| bases.count() == usize::from(entry.base_count())));
    }
    if let Some(info) = ok(discovery.gc_info()).flatten() {
        info.fields().for_each(|(field, value)| assert_eq!(info.get(field), Some(value)));
        keep(info.compute_units());
    }
    debug((ok(discovery.harvest()), ok(discovery.vcn_info())));
    debug((ok(discovery.mall_info()), ok(discovery.nps_info())));
    ok(discovery.table()).into_iter().for_each(read_table);
}

fn read_table(table: BaseTable) {
    debug(&table);
    keep((table.processor(), table.duplicates().count(), table.memory_size()));
    for instance in table.instances() {
        keep((instance.name(), instance.version(), instance.harvest_flag()));
        for (segment, base) in instance.bases() {
            assert_eq!(instance.base(segment), Some(base));
        }
        let Some(block) = instance.block() else { continue };
        for (offset, segment) in [(0, 0), (u32::MAX, 1), (1, u8::MAX)] {
            let register = Register::new(block, instance.number(), offset, segment);
            keep(ok(table.resolve(register)).map(|at| (at.to_bytes(), at.pm4_window())));
        }
    }
    if let Some(last) = table.instances().last() {
        assert!(table.die(last.die()).unwrap().instances().all(|it| it.die() == last.die()));
    }
    ok(table.base(IpBlock::Gc, 0, 0));
    if let Some(address) = ok(table.resolve_name("GRBM_STATUS", 0))
        && let Some(names) = ok(table.names_at(address))
    {
        assert!(names.count() > 0);
    }
    ok(BaseTable::acquire(Processor::GFX1100, Some(table)));
}
