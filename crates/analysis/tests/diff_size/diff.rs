use amdgpu_analysis::Selection;
use amdgpu_analysis::diff::{ChangeKind, Diff, Figures, Record, Regression, Snapshot};
use amdgpu_codeobj::BundleIndex;
use gfxkit_test_support::seeded;
use proptest::prelude::*;

/// A kernel's file, target, name and VGPR spills.
type Row<'a> = (&'a str, &'a str, &'a str, u32);

fn record((file, target, name, spills): Row<'_>) -> Record<'_> {
    let mut figures = Figures::default();
    figures.vgpr_spills = Some(spills);
    Record { file, bundle: None, target: target.parse().ok(), name, figures }
}

fn snapshot(rows: &[Row<'_>]) -> Snapshot {
    rows.iter().copied().map(record).collect()
}

/// Each change as `old>new regressions`, where a side is `file:name:spills`.
fn changes(old: &[Row<'_>], new: &[Row<'_>]) -> Vec<String> {
    let (old, new) = (snapshot(old), snapshot(new));
    let side = |record: Option<&Record<'_>>| {
        let text = |it: &Record<'_>| {
            format!("{}:{}:{}", it.file, it.name, it.figures.vgpr_spills.unwrap())
        };
        record.map(text).unwrap_or_default()
    };
    let diff = Diff::between(&old, &new);
    let lines = diff.changes().iter().map(|change| {
        let failed = Regression::DEFAULT.iter().filter(|&&kind| change.has(kind));
        let failed: String = failed.map(|kind| format!(" {kind}")).collect();
        format!("{}>{}{failed}", side(change.before()), side(change.after()))
    });
    lines.collect()
}

/// As [`changes`], for one file and target.
fn named(old: &[(&str, u32)], new: &[(&str, u32)]) -> Vec<String> {
    let rows = |&(name, spills)| ("", "gfx942", name, spills);
    changes(&old.iter().map(rows).collect::<Vec<_>>(), &new.iter().map(rows).collect::<Vec<_>>())
}

#[test]
fn copies_of_a_name_pair_with_their_equals_first() {
    assert!(named(&[("k", 0), ("k", 9)], &[("k", 9), ("k", 0)]).is_empty());
    assert_eq!(named(&[("k", 0), ("k", 9)], &[("k", 9), ("k", 9)]), [":k:0>:k:9 spills"]);
    assert_eq!(
        named(&[("k", 0), ("k", 9)], &[("k", 5), ("k", 1)]),
        [":k:0>:k:5 spills", ":k:9>:k:1"]
    );
    assert_eq!(named(&[("k", 0), ("k", 9)], &[("k", 8)]), [":k:9>:k:8", ":k:0>"]);
}

#[test]
fn a_further_copy_has_new_spills_only_if_it_differs() {
    assert_eq!(named(&[("k", 9)], &[("k", 9), ("k", 9)]), [">:k:9"]);
    assert_eq!(named(&[("k", 0)], &[("k", 9), ("k", 0)]), [">:k:9 spills"]);
}

#[test]
fn a_build_suffix_is_no_change() {
    assert!(named(&[("_ZL1fv.intern.3b22", 7)], &[("_ZL1fv.intern.9c01", 7)]).is_empty());
    assert_eq!(
        named(&[("_ZL1fv.intern.3b22", 7)], &[("_ZL1fi.intern.9c01", 7)]),
        [":_ZL1fv.intern.3b22:7>:_ZL1fi.intern.9c01:7"]
    );
}

#[test]
fn a_changed_signature_pairs_unless_it_is_ambiguous() {
    assert_eq!(
        named(&[("_Z1fi", 1), ("_Z1fc", 0)], &[("_Z1fl", 1), ("_Z1fc", 0)]),
        [":_Z1fi:1>:_Z1fl:1"]
    );
    assert_eq!(named(&[("_Z1fi", 0), ("_Z1fc", 0)], &[("_Z1fl", 0)]).len(), 3);
    // Another instance of a template is another kernel.
    assert_eq!(named(&[("_Z1fIiEvv", 0)], &[("_Z1fIlEvv", 0)]).len(), 2);
}

#[test]
fn like_files_pair_under_any_root_or_version() {
    let old = [("a/x.so", "gfx942", "k", 0), ("a/sub/x.so", "gfx942", "k", 9)];
    let new = [(r"C:\b\sub\x.so", "gfx942", "k", 0), (r"C:\b\x.so", "gfx942", "k", 9)];
    assert_eq!(
        changes(&old, &new),
        [r"a/x.so:k:0>C:\b\x.so:k:9 spills", r"a/sub/x.so:k:9>C:\b\sub\x.so:k:0"]
    );

    let old = [("x.so.1", "gfx942", "k", 0), ("y.so.1", "gfx942", "k", 9)];
    let new = [("x.so.2.1", "gfx942", "k", 9), ("y.so.2.1", "gfx942", "k", 0)];
    assert_eq!(changes(&old, &new)[0], "x.so.1:k:0>x.so.2.1:k:9 spills");
}

#[test]
fn a_kernel_can_move_to_another_file() {
    let old = [("x", "gfx942", "k", 9), ("x", "gfx950", "k", 9)];
    assert!(changes(&old, &[("x", "gfx942", "k", 9), ("y", "gfx950", "k", 9)]).is_empty());
}

#[test]
fn one_file_can_lose_a_target_that_another_keeps() {
    let (x, y) = (("x", "gfx942", "k", 0), ("y", "gfx950", "j", 0));
    assert_eq!(changes(&[x, y, ("x", "gfx950", "k", 0)], &[x, y]), ["x:k:0> lost-target"]);
    // A file that is gone loses a target only if no other has it.
    assert_eq!(changes(&[x, y, ("z", "gfx950", "k", 0)], &[x, y]), ["z:k:0>"]);
    assert_eq!(changes(&[x, y], &[x]), ["y:j:0> lost-target"]);
}

#[test]
fn a_target_is_not_lost_while_other_code_serves_all_its_gpus() {
    let build = |targets: &[&'static str], spills| -> Vec<Row<'_>> {
        targets.iter().map(|&target| ("", target, "k", spills)).collect()
    };
    let both_modes = ["gfx90a:xnack-", "gfx90a:xnack+"];
    for (old, new, pairs) in [
        (&["gfx1100", "gfx1102"][..], &["gfx11-generic"][..], 2),
        (&["gfx1100", "gfx11-generic"], &["gfx11-generic"], 2),
        (&both_modes, &["gfx90a"], 2),
        (&["gfx90a"], &both_modes, 2),
        (&["gfx12-generic"], &["gfx1200", "gfx1201"], 2),
    ] {
        let same = changes(&build(old, 3), &build(new, 3));
        assert!(same.iter().all(|it| it == ":k:3>:k:3"), "{old:?}: {same:?}");
        assert_eq!(changes(&build(old, 3), &build(new, 4)), vec![":k:3>:k:4 spills"; pairs]);
    }
    for (old, new) in [
        ("gfx90a", "gfx90a:xnack-"),
        ("gfx90a:xnack+", "gfx90a:xnack-"),
        ("gfx12-generic", "gfx1200"),
        ("gfx1030", "gfx1031"),
        ("gfx1100", "gfx12-generic"),
    ] {
        assert_eq!(changes(&build(&[old], 0), &build(&[new], 0)), [":k:0> lost-target", ">:k:0"]);
    }

    let [old, new] = ["gfx12-generic", "gfx1200"].map(|it| snapshot(&build(&[it], 0)));
    let fails_on =
        |it: &str| Diff::on_devices(&old, &new, &[it.parse().unwrap()]).fails(Regression::DEFAULT);
    assert_eq!(["gfx1200", "gfx1201"].map(fails_on), [false, true]);
}

#[test]
fn a_replacement_must_hold_the_kernels_that_are_still_built() {
    let (kept, other) = (("", "gfx1100", "k", 0), ("", "gfx942", "j", 0));
    let (old, generic) = ([kept, ("", "gfx1100", "j", 0), other], ("", "gfx11-generic", "k", 0));
    assert_eq!(changes(&old, &[generic, other]), [":j:0> lost-target", ":k:0>:k:0"]);
    assert_eq!(changes(&old[..2], &[generic]), [":k:0>:k:0", ":j:0>"]);
}

#[test]
fn occupancy_is_judged_only_on_like_hardware() {
    let falls = |old, new| {
        let [old, new] = [(old, 8), (new, 4)].map(|(target, waves)| {
            let mut kernel = record(("", target, "k", 0));
            kernel.figures.occupancy = Some(waves);
            Snapshot::from_iter([kernel])
        });
        Diff::between(&old, &new).fails(&[Regression::Occupancy])
    };
    assert!(falls("gfx90a:xnack-", "gfx90a") && falls("gfx1102", "gfx11-generic"));
    assert!(!falls("gfx1100", "gfx11-generic"));
}

#[test]
fn one_bundle_can_lose_a_target_that_another_keeps() {
    let build = |kernels: &[(usize, &'static str, &'static str)]| -> Snapshot {
        let in_bundle = |&(bundle, target, name)| Record {
            bundle: Some(BundleIndex(bundle)),
            ..record(("", target, name, 0))
        };
        kernels.iter().map(in_bundle).collect()
    };
    let loses_last = |kernels: &[_]| {
        let (old, new) = (build(kernels), build(&kernels[..kernels.len() - 1]));
        Diff::between(&old, &new).fails(&[Regression::LostTarget])
    };
    let (a, b) = ("gfx942", "gfx950");
    assert!(loses_last(&[(0, a, "j"), (0, b, "j"), (1, a, "k"), (1, b, "k")]));
    assert!(loses_last(&[(0, a, "k"), (0, b, "k"), (1, a, "k"), (1, b, "k")]));
    // The kernel has become specific to one architecture, or was a code object of its own.
    assert!(!loses_last(&[(0, a, "j"), (0, b, "j"), (0, a, "k"), (0, b, "k")]));
    assert!(!loses_last(&[(0, b, "j"), (1, a, "k"), (2, b, "k")]));
}

#[test]
fn figures_that_one_side_lacks_are_no_change_but_spills_and_a_dynamic_stack_are() {
    let regressions = |edit: fn(&mut Figures)| {
        let mut new = Record { name: "k", ..Record::default() };
        let old = Snapshot::from_iter([new]);
        edit(&mut new.figures);
        let new = Snapshot::from_iter([new]);
        let diff = Diff::between(&old, &new);
        diff.changes().first().map(|it| it.regressions().collect::<Vec<_>>())
    };
    assert_eq!(regressions(|it| (it.occupancy, it.vgpr_spills) = (Some(1), Some(0))), None);
    assert_eq!(regressions(|it| it.sgpr_spills = Some(1)), Some(vec![Regression::Spills]));
    assert_eq!(regressions(|it| it.dynamic_stack = Some(true)), Some(vec![Regression::Scratch]));
}

#[test]
fn a_device_selects_what_it_would_load_from_each_bundle() {
    let mut snapshot = snapshot(&[
        ("x", "gfx1100", "own", 0),
        ("x", "gfx11-generic", "passed over", 0),
        ("y", "gfx11-generic", "generic", 0),
        ("y", "gfx942", "foreign", 0),
    ]);
    snapshot.select(&Selection::device("gfx1100".parse().unwrap()));
    assert_eq!(snapshot.records().map(|it| it.name).collect::<Vec<_>>(), ["own", "generic"]);
}

fn builds() -> impl Strategy<Value = Vec<Row<'static>>> {
    use prop::sample::select;
    let names = select(&["_Z1fi", "_Z1fl", "_Z1fi.intern.1", "_Z1fi.intern.2", "g"]);
    let row = (select(&["x", "d/x", "y.1", "y.2"]), select(&["gfx942", "gfx950"]), names, 0..3u32);
    prop::collection::vec(row, 0..24)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_kernel_is_counted_once(old in builds(), new in builds()) {
        let (old, new) = (snapshot(&old), snapshot(&new));
        let diff = Diff::between(&old, &new);
        let all_but = |kind| diff.changes().iter().filter(|it| it.kind() != kind).count();
        prop_assert_eq!(diff.unchanged() + all_but(ChangeKind::Added), old.len());
        prop_assert_eq!(diff.unchanged() + all_but(ChangeKind::Removed), new.len());
    }

    #[test]
    fn link_order_is_no_change(
        (old, new) in builds().prop_flat_map(|it| (Just(it.clone()), Just(it).prop_shuffle()))
    ) {
        prop_assert_eq!(changes(&old, &new), [""; 0]);
    }
}
