//! The sysfs tree, on generated input.

use amdgpu_regoffsets::{IpBlock, Processor, ResolveErrorKind, SysfsErrorKind, SysfsTree};

type Files = Vec<(String, String)>;

fn folder(path: &str, files: &[(&str, &str)]) -> Files {
    files.iter().map(|(name, text)| (format!("die/{path}/{name}"), text.to_string())).collect()
}

fn gc(path: &str) -> Files {
    let files = [
        ("base_addr", "0x00001260\n0x0000A000\n"),
        ("num_base_addresses", "2\n"),
        ("hw_id", "11\n"),
        ("num_instance", "0\n"),
        ("major", "11\n"),
        ("minor", "0\n"),
        ("revision", "2\n"),
        ("harvest", "0x1\n"),
    ];
    folder(path, &files)
}

fn parse(parts: &[Files]) -> SysfsTree {
    SysfsTree::parse(parts.concat()).unwrap()
}

#[test]
fn links_neither_double_a_block_nor_are_needed() {
    let tree = parse(&[gc("0/11/0")]);
    assert_eq!((&tree.errors[..], tree.table.processor()), (&[][..], Some(Processor::GFX1102)));
    assert_eq!(tree.table.instances().next().unwrap().harvest_flag(), Some(true));
    assert_eq!(tree.table.base(IpBlock::Gc, 0, 1).unwrap().0, 0xA000);

    let others = folder("0", &[("num_ips", "1\n"), ("11/0/uevent", "")]);
    assert_eq!(parse(&[gc("0/GC/0"), gc("0/11/0"), others]), tree);
    assert_eq!(parse(&[gc("0/GC/0")]), tree);
    assert_eq!(parse(&[gc("0/RENAMED/0")]), tree);
}

#[test]
fn text_as_editors_save_it_reads_the_same() {
    let changes: [fn(&str) -> String; 5] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{FEFF}{text}"),
        |text| format!("\n{}", text.replace('\n', " \n\n\t")),
        |text| text.trim_end().into(),
        |text| text.to_lowercase(),
    ];
    for change in changes {
        let changed = |(path, text): (String, String)| (path.replace('/', "\\"), change(&text));
        let files = gc("0/11/0").into_iter().rev().map(changed);
        assert_eq!(SysfsTree::parse(files).unwrap(), parse(&[gc("0/11/0")]));
    }
}

#[test]
fn a_damaged_file_is_named_and_spoils_only_its_instance() {
    let too_many = "0x00000001\n".repeat(257);
    let cases = [
        (
            "base_addr",
            Some("0x00001260\n0x0000A"),
            r#"expected 0x and 8 hex digits, found "0x0000A""#,
        ),
        ("base_addr", Some("0x+0001260"), r#"expected 0x and 8 hex digits, found "0x+0001260""#),
        ("base_addr", Some(&too_many), "has more than 256 bases"),
        ("base_addr", None, "is missing"),
        ("minor", None, "is missing"),
        ("major", Some("\x1b[2J"), r#"expected a number from 0 to 255, found "\u{1b}[2J""#),
        ("harvest", Some(""), r#"expected 0x and hex digits, found """#),
        ("num_base_addresses", Some("3"), "says 3, but the rest of the folder says 2"),
        ("hw_id", Some("12"), "says 12, but the rest of the folder says 11"),
        ("num_instance", Some("1"), "says 1, but the rest of the folder says 0"),
    ];
    for (name, text, message) in cases {
        let mut files = gc("0/11/0");
        files.retain(|(path, _)| !path.ends_with(name));
        files.extend(text.into_iter().flat_map(|text| folder("0/11/0", &[(name, text)])));
        let tree = parse(&[files, folder("0/35/0", &[("base_addr", "0x00000C00\n")])]);

        let messages: Vec<_> = tree.errors.iter().map(ToString::to_string).collect();
        assert_eq!(messages, [format!("die/0/11/0/{name}: {message}")]);
        assert_eq!(
            tree.table.base(IpBlock::Gc, 0, 0).unwrap_err().kind,
            ResolveErrorKind::Unreadable
        );
        assert_eq!(tree.table.base(IpBlock::Athub, 0, 0).unwrap().0, 0xC00);
    }
}

#[test]
fn numbers_past_the_usual_limits_are_kept_or_refused() {
    let bases: String = (0..256).map(|base| format!("0x{base:08X}\n")).collect();
    let instance = |number| folder(&format!("0/295/{number}"), &[("base_addr", &bases)]);
    let tree = parse(&[48, 255, 256, -1].map(instance));
    assert_eq!(tree.table.base(IpBlock::Aigc, 48, 32).unwrap().0, 32);
    assert_eq!(tree.table.base(IpBlock::Aigc, 255, 255).unwrap().0, 255);
    assert!(tree.errors.iter().map(|error| &error.path).eq(["die/0/295/-1/", "die/0/295/256/"]));
    assert_eq!(
        tree.table.base(IpBlock::Gc, 0, 0).unwrap_err().kind,
        ResolveErrorKind::MissingBlock
    );
}

#[test]
fn no_tree_and_two_trees_are_errors() {
    let kind = |files: Files| SysfsTree::parse(files).unwrap_err().kind;
    assert_eq!(kind(folder("0", &[("num_ips", "0\n")])), SysfsErrorKind::Empty);
    let card =
        |card| gc("0/11/0").into_iter().map(move |(path, text)| (format!("{card}/{path}"), text));
    assert_eq!(kind(card("card0").chain(card("card1")).collect()), SysfsErrorKind::SecondTree);
}

#[test]
fn a_path_in_an_error_cannot_drive_the_terminal() {
    let tree = parse(&[gc("0/11/0"), gc("0/11/\x1b[2J")]);
    assert_eq!(tree.errors[0].path, "die/0/11/\x1b[2J/");
    assert!(tree.errors[0].to_string().starts_with(r"die/0/11/\u{1b}[2J/: "));
}
