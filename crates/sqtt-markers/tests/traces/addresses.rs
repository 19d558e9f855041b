//! Address blocks and their statistics.

use std::iter::once;

use sqtt_markers::decode::{AddressProfile, Catalog, Event, Record, SiteStats, decode};

use crate::support::{SLOT, id, map};

type Lanes = Option<Vec<(u32, u64)>>;

/// Decodes executions of one site.
fn run(op: &str, processor: Option<&str>, payloads: &[Vec<u32>]) -> (Vec<Lanes>, SiteStats) {
    let text = format!("P:1:addr_trace_{op}\nR:1:extra_payload_count={}", payloads[0].len());
    let mut catalog = Catalog::new();
    catalog.add_map(map(&text), processor.map(|name| name.parse().unwrap()));
    let words = payloads.iter().flat_map(|payload| once(&4).chain(payload));
    let mut trace: Vec<_> = words.map(|&word| Record::new(0, SLOT, word)).collect();
    let (mut blocks, mut profile) = (Vec::new(), AddressProfile::default());
    decode(&catalog, &mut [], &mut trace, |wave, event| {
        profile.add(wave, event);
        if let Event::Addresses { block, .. } = event {
            blocks.push(block.addresses().map(Iterator::collect));
        }
    });
    (blocks, profile.sites()[0])
}

fn global(exec: u64, lanes: u64, address: impl Fn(u64) -> u64) -> Vec<u32> {
    once(exec).chain((0..lanes).map(address)).flat_map(|v| [v as u32, (v >> 32) as u32]).collect()
}

#[test]
fn only_active_lanes_count_and_keep_their_numbers() {
    let address = |lane| 0x7F00_0000_1000 + 8 * lane;
    let exec = 1 << 63 | 0b101;
    let wide = run("load", None, &[global(exec, 64, address)]).0;
    assert_eq!(wide, [Some(vec![(0, address(0)), (2, address(2)), (63, address(63))])]);

    let (narrow, site) = run("store", None, &[global(exec, 32, address)]);
    assert_eq!(narrow, [Some(vec![(0, address(0)), (2, address(2))])]);
    assert_eq!((site.active_lanes, site.stride().unwrap().bytes), (2, 8));
}

#[test]
fn lds_and_permutes_have_one_word_a_lane_and_no_lines() {
    for op in ["lds_load", "ds_bpermute"] {
        let payload = [0b110, 0].into_iter().chain((0..32).map(|lane| 124 - 4 * lane)).collect();
        let (blocks, site) = run(op, None, &[payload]);
        assert_eq!(blocks, [Some(vec![(1, 120), (2, 116)])]);
        assert_eq!((site.stride().unwrap().bytes, site.overfetch()), (-4, None));
    }
}

#[test]
fn buffer_addresses_follow_the_processors_descriptor() {
    // Word 1 has 0x20 above the 48-bit base: the stride, or on gfx1250 more of the base.
    let raw: Vec<u32> = [0b10, 0, 0x1000, 0x0020_7F00, 0x40].into_iter().chain(0..32).collect();
    let structured: Vec<u32> = raw.iter().copied().chain(100..132).collect();
    let lane_1 = |op, processor, payload: &Vec<u32>| {
        run(op, processor, std::slice::from_ref(payload)).0[0].as_ref().map(|lanes| lanes[0].1)
    };
    assert_eq!(lane_1("buffer_load", None, &raw), Some(0x7F00_0000_1041));
    assert_eq!(lane_1("buffer_load", Some("gfx942"), &raw), Some(0x7F00_0000_1041));
    assert_eq!(lane_1("buffer_load", Some("gfx1250"), &raw), Some(0x0020_7F00_0000_1041));

    let op = "struct_buffer_store";
    assert_eq!(lane_1(op, Some("gfx1201"), &structured), Some(0x7F00_0000_1041 + 101 * 0x20));
    assert_eq!(lane_1(op, Some("gfx1250"), &structured), None);
    assert_eq!(lane_1(op, None, &structured), None);
    let mut swizzled = structured;
    swizzled[3] |= 1 << 31;
    assert_eq!(lane_1(op, Some("gfx942"), &swizzled), None);
}

#[test]
fn a_short_block_yields_no_addresses() {
    let catalog = Catalog::from(map("P:1:addr_trace_load\nR:1:extra_payload_count=66"));
    let mut trace = vec![Record::new(0, SLOT, 4); 66];
    let mut events = Vec::new();
    let report =
        decode(&catalog, &mut [], &mut trace, |_, event| events.push(format!("{event:?}")));
    assert_eq!(events, ["Start { time: 0 }", "End { time: 0 }"]);
    assert_eq!(report.short_blocks, 1);
}

#[test]
fn lines_and_strides_of_common_patterns() {
    let stats = |address: fn(u64) -> u64| {
        let site = run("load", None, &vec![global(!0, 64, address); 2]).1;
        assert_eq!((site.executions, site.active_lanes), (2, 128));
        (site.lines / 2, site.needed_lines / 2, site.stride().map(|stride| stride.bytes))
    };
    assert_eq!(stats(|lane| 4 * lane), (2, 2, Some(4)));
    assert_eq!(stats(|lane| 4 + 4 * lane), (3, 2, Some(4)));
    assert_eq!(stats(|lane| 16 * lane), (8, 8, Some(16)));
    assert_eq!(stats(|_| u64::MAX), (1, 1, Some(0)));
    assert_eq!(stats(|lane| 4096 * lane), (64, 8, Some(4096)));
    assert_eq!(stats(|lane| lane / 16 * 4096 + lane % 16 * 4), (4, 2, Some(4)));
    assert_eq!(stats(|lane| lane * lane * 128), (64, 8, None));
}

#[test]
fn the_worst_site_comes_first() {
    let rows = (1..=3).map(|id| format!("P:{id}:addr_trace_load\n")).collect::<String>();
    let catalog = Catalog::from(map(&format!("W:32\n{rows}")));
    let words = [(1, 4), (2, 512), (3, 32)]
        .into_iter()
        .flat_map(|(id, stride)| once(id << 2).chain(global(!0, 32, move |lane| stride * lane)));
    let mut trace: Vec<_> = words.map(|word| Record::new(0, SLOT, word)).collect();
    let mut profile = AddressProfile::default();
    decode(&catalog, &mut [], &mut trace, |wave, event| profile.add(wave, event));
    let order: Vec<_> = profile.sites().iter().map(|site| (site.id, site.overfetch())).collect();
    assert_eq!(order, [(id(2), Some(8.0)), (id(3), Some(2.0)), (id(1), Some(1.0))]);
}
