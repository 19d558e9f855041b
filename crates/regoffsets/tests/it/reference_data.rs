//! Real binaries, sysfs captures and tables that were decoded by other means.

use std::collections::{BTreeMap, BTreeSet};

use amdgpu_regoffsets::discovery::GcField;
use amdgpu_regoffsets::{Asic, BaseTable, Discovery, DwordAddress, IpBlock, Register, SysfsTree};
use gfxkit_test_support::{data, data_path, tsv};

type Row = BTreeMap<String, String>;

fn rows(file: &str, count: usize) -> Vec<Row> {
    let rows = tsv(data_path(&format!("regoffsets/{file}")));
    assert_eq!(rows.len(), count);
    rows
}

fn hex(text: &str) -> u32 {
    u32::from_str_radix(&text[2..], 16).unwrap()
}

fn joined(bases: impl Iterator<Item = DwordAddress>) -> String {
    let bases: Vec<_> = bases.map(|base| format!("0x{:08X}", base.0)).collect();
    if bases.is_empty() { "-".into() } else { bases.join(",") }
}

fn binary(file: &str) -> Vec<u8> {
    data(&format!("regoffsets/discovery/{file}"))
}

fn asic(name: &str) -> Option<Asic> {
    Asic::all().find(|asic| asic.name() == name)
}

/// Every base of a named block resolves, and the table is small.
fn check_resolving(table: &BaseTable) {
    assert!(table.memory_size() <= 4096, "{}", table.memory_size());
    for instance in table.instances() {
        let Some(block) = instance.block() else { continue };
        for (segment, base) in instance.bases() {
            assert_eq!(table.base(block, instance.number(), segment), Ok(base));
        }
    }
}

#[test]
#[ignore = "needs the third-party samples"]
fn discovery_binaries() {
    for rows in rows("discovery/decoded.tsv", 225).chunk_by(|a, b| a["file"] == b["file"]) {
        let bytes = binary(&rows[0]["file"]);
        let discovery = Discovery::parse(&bytes).unwrap();
        assert_eq!(discovery.checksum_failures().count(), 0);
        assert_eq!(discovery.ip_list().entries().count(), rows.len());
        for (entry, row) in discovery.ip_list().entries().zip(rows) {
            let low_bits = entry.sub_revision().or(entry.harvest_bits()).unwrap();
            let found = [
                ("die", entry.die().to_string()),
                ("hw_id", entry.hw_id().0.to_string()),
                ("name", entry.hw_id().name().unwrap_or("-").into()),
                ("instance", entry.instance().to_string()),
                ("version", entry.version().to_string()),
                ("byte7", format!("0x{:X}{low_bits:X}", entry.variant().unwrap_or(0))),
                ("num_bases", entry.base_count().to_string()),
                ("bases", joined(entry.bases().unwrap())),
            ];
            found.iter().for_each(|(column, value)| assert_eq!(&row[*column], value, "{row:?}"));
        }
        check_resolving(&discovery.table().unwrap());
    }
}

#[test]
#[ignore = "needs the third-party samples"]
fn processors_and_info_tables() {
    let cases = [
        ("vega10", "gfx900", Some(64)),
        ("vega12", "gfx904", Some(20)),
        ("vega20", "gfx906", None),
        ("raven", "gfx902", Some(11)),
        ("picasso", "gfx902", Some(11)),
        ("raven2", "gfx902", Some(3)),
        ("arcturus", "gfx908", Some(128)),
        ("aldebaran", "gfx90a", None),
    ];
    for (chip, processor, compute_units) in cases {
        let bytes = binary(&format!("{chip}_ip_discovery.bin"));
        let discovery = Discovery::parse(&bytes).unwrap();
        assert_eq!(discovery.processor(), processor.parse().ok());
        assert_eq!(discovery.gc_info().unwrap().and_then(|gc| gc.compute_units()), compute_units);
    }

    let bytes = binary("gfx1151_discovery.bin");
    let discovery = Discovery::parse(&bytes).unwrap();
    let gc = discovery.gc_info().unwrap().unwrap();
    assert_eq!((gc.compute_units(), gc.get(GcField::Gl2cSize)), (Some(40), Some(2048)));
    assert_eq!(discovery.mall_info().unwrap().unwrap().size_per_umc, 2 << 20);
    assert_eq!(discovery.vcn_info().unwrap().unwrap().instances, []);
    assert_eq!(discovery.harvest().unwrap().unwrap().instances, []);
}

/// The files that Linux would show for a captured instance, under its number and its link.
fn sysfs_files(row: &Row) -> Vec<(String, String)> {
    let bases: Vec<_> = row["bases"].split(',').filter(|&base| base != "-").collect();
    let mut files = vec![
        ("base_addr", bases.iter().map(|base| format!("{base}\n")).collect()),
        ("num_base_addresses", format!("{}\n", bases.len())),
        ("hw_id", format!("{}\n", row["hw_id"])),
        ("num_instance", format!("{}\n", row["instance"])),
    ];
    if row["version"] != "?" {
        let parts = row["version"].split('.').map(|part| format!("{part}\n"));
        files.extend(["major", "minor", "revision"].into_iter().zip(parts));
    }
    if row["harvest"] != "?" {
        files.push(("harvest", format!("0x{}\n", row["harvest"])));
    }
    let under = |block: &String| {
        let folder = format!("ip_discovery/die/{}/{block}/{}", row["die"], row["instance"]);
        files.iter().map(move |(name, text)| (format!("{folder}/{name}"), text.clone()))
    };
    [&row["hw_id"], &row["name"]].into_iter().filter(|&name| name != "-").flat_map(under).collect()
}

fn captured(capture: &str) -> BaseTable {
    let rows = rows("sysfs/captures.tsv", 244);
    let files = rows.iter().filter(|row| row["capture"] == capture).flat_map(sysfs_files);
    let tree = SysfsTree::parse(files).unwrap();
    assert_eq!(tree.errors, []);
    tree.table
}

#[test]
#[ignore = "needs the third-party samples"]
fn sysfs_captures() {
    for rows in rows("sysfs/captures.tsv", 244).chunk_by(|a, b| a["capture"] == b["capture"]) {
        let table = captured(&rows[0]["capture"]);
        let found = table.instances().map(|instance| {
            [
                instance.die().to_string(),
                instance.hw_id().unwrap().0.to_string(),
                instance.name().unwrap_or("-").into(),
                instance.number().to_string(),
                instance.version().map_or("?".into(), |version| version.to_string()),
                instance.harvest_flag().map_or("?".into(), |flag| u8::from(flag).to_string()),
                joined(instance.bases().map(|(_, base)| base)),
            ]
        });
        let columns = ["die", "hw_id", "name", "instance", "version", "harvest", "bases"];
        let expected = rows.iter().map(|row| columns.map(|column| row[column].clone()));
        assert_eq!(found.len(), rows.len());
        assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected));
        check_resolving(&table);
    }
}

#[test]
#[ignore = "needs the third-party samples"]
fn static_tables() {
    let rows = rows("bases.tsv", 1103);
    for row in &rows {
        let table = asic(&row["asic"]).unwrap().table();
        let (number, segment) = (row["instance"].parse().unwrap(), row["segment"].parse().unwrap());
        let mut instances = table.instances().filter(|instance| instance.number() == number);
        let instance = instances.find(|instance| instance.name() == Some(&row["ip"])).unwrap();
        assert_eq!(instance.base(segment), Some(DwordAddress(hex(&row["base"]))), "{row:?}");
        assert_eq!(instance.block().map_or("-", IpBlock::name), row["hwip"], "{row:?}");
    }
    let instances = Asic::all().flat_map(|asic| asic.table().instances());
    let bases = instances.flat_map(|instance| instance.bases());
    assert_eq!(bases.filter(|(_, base)| base.0 != 0).count(), rows.len());
    Asic::all().for_each(|asic| check_resolving(asic.table()));
}

#[test]
#[ignore = "needs the third-party samples"]
fn known_registers() {
    for row in rows("known-registers.tsv", 69) {
        let table = match row["asic"].as_str() {
            "gfx1151" => {
                Discovery::parse(&binary("gfx1151_discovery.bin")).unwrap().table().unwrap()
            }
            // This capture has no versions.
            "gfx942" => {
                BaseTable::acquire("gfx942".parse().unwrap(), Some(captured("gfx942"))).unwrap()
            }
            name => asic(name).map_or_else(|| captured(name), |asic| asic.table().clone()),
        };
        let (instance, segment) =
            (row["instance"].parse().unwrap(), row["base_idx"].parse().unwrap());
        let register =
            Register::new(row["ip"].parse().unwrap(), instance, hex(&row["offset"]), segment);
        let address = DwordAddress(hex(&row["dword_address"]));
        assert_eq!(table.resolve(register), Ok(address), "{row:?}");

        #[cfg(feature = "register-names")]
        if register.block == IpBlock::Gc {
            let name = row["register"].as_str();
            assert_eq!(
                table.register_names().unwrap().header(),
                format!("{}_offset.h", row["header"])
            );
            assert_eq!(table.resolve_name(name, instance), Ok(address), "{row:?}");
            assert!(
                table
                    .names_at(address)
                    .unwrap()
                    .any(|at| (at.name, at.register) == (name, register))
            );
        }
    }
}
