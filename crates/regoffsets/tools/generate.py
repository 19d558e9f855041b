#!/usr/bin/env python3
"""Rewrites this crate's data/ folder from the Linux kernel's AMD headers.

Usage: generate.py LINUX/drivers/gpu/drm/amd/include

data/README.md says which kernel the committed files come from, and gives their formats.
"""

import re
import struct
import sys
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "data"
BANNER = "// Written by tools/generate.py from AMD's headers in Linux; see README.md.\n"

ASICS = """vega10 vega20 arcturus aldebaran renoir navi10 navi12 navi14 cyan_skillfish
    sienna_cichlid dimgrey_cavefish beige_goby vangogh yellow_carp""".split()
IRREGULAR_HEADERS = {"arcturus": "arct_ip_offset.h", "yellow_carp": "yellow_carp_offset.h"}

# The arrays that may stand for a block. Where a header has several, the first listed wins.
BLOCK_ARRAYS = {
    "Nbio": ["NBIO", "NBIF0"],
    "Uvd": ["UVD", "UVD0", "VCN", "VCN0"],
    "Dce": ["DCE", "DMU", "DCN"],
    "Umc": ["UMC", "UMC0"],
    "Pcie": ["PCIE", "PCIE0"],
    **{f"Sdma{engine}": [f"SDMA{engine}"] for engine in range(8)},
    **{
        name.capitalize(): [name]
        for name in """GC HDP MMHUB ATHUB MP0 MP1 VCE DF OSSSYS SMUIO PWR NBIF THM CLK RSMU
            ISP""".split()
    },
}
# Headers write 0 for "no segment". Only in these blocks is a leading 0 a base, as devices confirm.
BLOCKS_BASED_AT_ZERO = {"Nbio", "Nbif", "Pcie"}


def base_arrays(header):
    """Each X_BASE array as a list of instances. The driver uses these, and not the macros that
    repeat them with differences."""
    code = re.sub(r"/\*.*?\*/|//[^\n]*", "", header, flags=re.S)
    for name, body in re.findall(r"(\w+)_BASE\s*=(.*?);", code, re.S):
        instances = re.findall(r"\{([^{}]*)\}", body)
        yield name, [[int(base, 0) for base in re.findall(r"\w+", text)] for text in instances]


def static_rows(header, array_numbers):
    arrays = dict(base_arrays(header))
    block_of = {
        next((name for name in names if name in arrays), None): block
        for block, names in BLOCK_ARRAYS.items()
    }
    for name, instances in sorted(arrays.items()):
        block = block_of.get(name)
        for number, bases in enumerate(instances):
            used = [segment for segment, base in enumerate(bases) if base]
            if not used:
                continue
            if used != list(range(used[0], used[-1] + 1)):
                sys.exit(f"{name} instance {number} has a gap between its segments")
            first = 0 if block in BLOCKS_BASED_AT_ZERO else used[0]
            listed = ", ".join(f"0x{base:X}" for base in bases[first : used[-1] + 1])
            variant = f"Some({block})" if block else "None"
            array = array_numbers.setdefault(name, len(array_numbers))
            yield f"    row({array}, {variant}, {number}, {first}, &[{listed}]), // {name}\n"


def write_bases(include):
    text, array_numbers = BANNER, {}
    for asic in ASICS:
        header = include / IRREGULAR_HEADERS.get(asic, f"{asic}_ip_offset.h")
        rows = "".join(static_rows(header.read_text(), array_numbers))
        if "Some(Gc)" not in rows:
            sys.exit(f"{header} has no GC_BASE array")
        text += f"\npub(super) const {asic.upper()}: &[HeaderRow] = &[\n{rows}];\n"
    names = "".join(f'    "{name}",\n' for name in array_numbers)
    text += f"\npub(crate) const ARRAY_NAMES: &[&str] = &[\n{names}];\n"
    (DATA / "bases.rs").write_bytes(text.encode())


def gc_registers(include, version):
    """Name to (segment, offset). A name without a _BASE_IDX has no address, and is left out."""
    header = (include / f"asic_reg/gc/gc_{version}_offset.h").read_text()
    macros = dict(re.findall(r"^#define\s+(?:mm|reg)(\w+)\s+(\w+)", header, re.M))
    return {
        name: (int(macros[name + "_BASE_IDX"]), int(offset, 0))
        for name, offset in macros.items()
        if name + "_BASE_IDX" in macros
    }


def with_additions(registers, additions):
    taken = set(additions.values())
    return {name: place for name, place in registers.items() if place not in taken} | additions


def without_segment_2(registers):
    """GC 10.3 puts SDMA2 and SDMA3 in segment 2. APUs lack both, and their segment 2 is another
    aperture, where these offsets would reach unrelated registers."""
    return {name: place for name, place in registers.items() if place[0] != 2}


# Registers that the driver moves for some chips: gfx_v10_0.c and gfx_v11_0.c.
VAN_GOGH = {
    "VGT_ESGS_RING_SIZE": (1, 0x2240),
    "VGT_GSVS_RING_SIZE": (1, 0x2241),
    "VGT_TF_RING_SIZE": (1, 0x224E),
    "VGT_HS_OFFCHIP_PARAM": (1, 0x224F),
    "VGT_TF_MEMORY_BASE": (1, 0x2250),
    "VGT_TF_MEMORY_BASE_HI": (1, 0x2261),
    "SPI_CONFIG_CNTL": (1, 0x2440),
    "SPI_CONFIG_CNTL_1": (1, 0x2441),
}
PHOENIX = {"RLC_RLCS_BOOTLOAD_STATUS": (1, 0x4E7E)}


def name_sets(include):
    """(header version, the GC versions that it serves, registers) for each set of names."""

    def served(header, versions, adjust=lambda registers: registers):
        return header, versions.split(), adjust(gc_registers(include, header))

    gc_9_0 = gc_registers(include, "9_0")
    return [
        served("9_0", "9.0.1 9.3.0 9.4.0"),
        served("9_1", "9.1.0 9.2.2"),
        served("9_2_1", "9.2.1"),
        served("9_4_1", "9.4.1", lambda additions: with_additions(gc_9_0, additions)),
        served("9_4_2", "9.4.2"),
        served("9_4_3", "9.4.3 9.4.4 9.5.0"),
        served("10_1_0", "10.1.1 10.1.2 10.1.3 10.1.4 10.1.10"),
        served("10_3_0", "10.3.0 10.3.2 10.3.4 10.3.5"),
        served("10_3_0", "10.3.1", lambda registers: without_segment_2(registers) | VAN_GOGH),
        served("10_3_0", "10.3.3 10.3.6 10.3.7", without_segment_2),
        served("11_0_0", "11.0.0 11.0.2"),
        served("11_0_0", "11.0.1 11.0.4", lambda registers: registers | PHOENIX),
        served("11_0_3", "11.0.3"),
        served("11_5_0", "11.5.0 11.5.1 11.5.2 11.5.3 11.5.4 11.5.6"),
        served("12_0_0", "12.0.0 12.0.1"),
    ]


def write_names(include):
    sets = name_sets(include)
    members = {}
    for bit, (_, _, registers) in enumerate(sets):
        for name, place in registers.items():
            members[name, place] = members.get((name, place), 0) | 1 << bit

    names = sorted({name for name, _ in members}, key=str.upper)
    if len({name.upper() for name in names}) != len(names):
        sys.exit("two names differ only in case")
    starts, text = {}, ""
    for name in names:
        starts[name] = len(text)
        text += name + "\n"

    records = sorted(members, key=lambda record: (starts[record[0]], record[1]))
    by_name = b"".join(
        starts[name].to_bytes(3, "little")
        + struct.pack("<BHB", len(name), offset, segment)
        + members[name, (segment, offset)].to_bytes(3, "little")
        for name, (segment, offset) in records
    )
    by_place = sorted(range(len(records)), key=lambda index: records[index][1])

    rows = ""
    for header, versions, _ in sets:
        listed = ", ".join(f"[{version.replace('.', ', ')}]" for version in versions)
        rows += f'    ("gc_{header}_offset.h", &[{listed}]),\n'

    (DATA / "names.txt").write_bytes(text.encode("ascii"))
    (DATA / "by_name.bin").write_bytes(by_name)
    (DATA / "by_place.bin").write_bytes(struct.pack(f"<{len(by_place)}H", *by_place))
    (DATA / "name_sets.rs").write_bytes(f"{BANNER}&[\n{rows}]\n".encode())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_bases(Path(sys.argv[1]))
    write_names(Path(sys.argv[1]))
