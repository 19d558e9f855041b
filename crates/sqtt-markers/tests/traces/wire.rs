//! Words, clock layouts and block shapes.

use amdgpu_target::WaveSize::{Wave32, Wave64};
use sqtt_markers::wire::{AddressOp, ClockLayout, ClockLayoutError, Marker, MarkerId};

use crate::support::id;

#[test]
fn the_four_flag_combinations() {
    for (marker, word) in [
        (Marker::Point(id(5)), 0x14),
        (Marker::Enter(id(5)), 0x16),
        (Marker::Switch(id(5)), 0x17),
        (Marker::Exit, 0x01),
        (Marker::Nop, 0),
        (Marker::Switch(MarkerId::MAX), u32::MAX),
    ] {
        assert_eq!(marker.encode(), word);
        assert_eq!(Marker::decode(word), marker);
    }
    assert_eq!(Marker::decode(0x15), Marker::Exit);
}

#[test]
fn ids_have_30_bits_and_immediates_8() {
    assert_eq!(MarkerId::new((1 << 30) - 1), Some(MarkerId::MAX));
    assert_eq!(MarkerId::new(1 << 30), None);
    assert_eq!(MarkerId::MAX.next(), None);
    assert_eq!(MarkerId::MAX_IMMEDIATE, id(63));
    assert_eq!(Marker::Switch(id(63)).immediate(), Some(0xFF));
    assert_eq!(Marker::Point(id(64)).immediate(), None);
}

#[test]
fn clock_masks() {
    for (bits, shift, masks) in [
        (12, 4, (0x000F_FFFC, 0xFFF0_0000, 0x0000_FFF0)),
        (1, 31, (0x7FFF_FFFC, 0x8000_0000, 0x8000_0000)),
        (29, 3, (0x0000_0004, 0xFFFF_FFF8, 0xFFFF_FFF8)),
    ] {
        let layout = ClockLayout::new(bits, shift).unwrap();
        assert_eq!((layout.id_mask(), layout.clock_mask(), layout.source_mask()), masks);
        assert_eq!(layout.max_id().get(), (1 << (30 - bits)) - 1);

        let widest = Marker::Switch(layout.max_id());
        assert_eq!(layout.unpack(layout.pack(widest, u32::MAX).unwrap()), (widest, masks.2));
        assert_eq!(layout.pack(Marker::Point(layout.max_id().next().unwrap()), 0), None);
    }
}

#[test]
fn impossible_clock_layouts() {
    assert_eq!(ClockLayout::new(30, 0), Err(ClockLayoutError::Width(30)));
    assert_eq!(ClockLayout::new(0, 4), Err(ClockLayoutError::Width(0)));
    for (bits, shift) in [(12, 21), (1, 32), (1, u32::MAX)] {
        assert_eq!(ClockLayout::new(bits, shift), Err(ClockLayoutError::Window { bits, shift }));
    }
}

#[test]
fn block_sizes() {
    let families: [(&[&str], _); 5] = [
        (&["load", "store", "atomic"], (66, 130)),
        (&["lds_load", "lds_store", "lds_atomic"], (34, 66)),
        (&["buffer_load", "buffer_store", "buffer_atomic"], (37, 69)),
        (&["struct_buffer_load", "struct_buffer_store", "struct_buffer_atomic"], (69, 133)),
        (&["ds_permute", "ds_bpermute"], (34, 66)),
    ];
    assert_eq!(families.iter().map(|family| family.0.len()).sum::<usize>(), AddressOp::ALL.len());
    for (names, (narrow, wide)) in families {
        for name in names {
            let op = AddressOp::from_name(&format!("addr_trace_{name}")).unwrap();
            assert_eq!(op.short_name(), *name);
            assert_eq!(op.shape().payload_words(Wave32), narrow);
            assert_eq!(op.shape().payload_words(Wave64), wide);
            assert_eq!(op.shape().wave_size(wide), Some(Wave64));
        }
    }
}
