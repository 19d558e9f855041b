//! The verdict, in sentences.

use gfxkit::analysis::diff::{Change, ChangeKind, Diff, Regression};

use super::sheet::Roots;
use crate::output::escape;

/// A tree of loose code objects loses a target in thousands of files at once.
const MAX_LOST_TARGETS: usize = 30;

pub(super) struct Summary<'a> {
    pub(super) diff: &'a Diff<'a>,
    pub(super) gate: &'a [Regression],
    /// `None` unless there are several files to tell apart.
    pub(super) roots: Option<Roots<'a>>,
    /// Whether all input could be read.
    pub(super) is_complete: bool,
    /// Whether the old build is a saved baseline.
    pub(super) has_baseline: bool,
}

fn kernels(count: usize) -> String {
    format!("{count} kernel{}", if count == 1 { "" } else { "s" })
}

impl Summary<'_> {
    fn count(&self, counts: impl Fn(&Change<'_>) -> bool) -> usize {
        self.diff.changes().iter().filter(|change| counts(change)).count()
    }

    pub(super) fn verdict(&self) -> String {
        let gated = Regression::ALL.iter().filter(|kind| self.gate.contains(kind));
        let counts = gated.map(|&kind| (kind, self.count(|change| change.has(kind))));
        let kinds: Vec<_> = counts
            .filter(|&(_, count)| count > 0)
            .map(|(kind, n)| format!("{kind}: {n}"))
            .collect();
        let failed = self.count(|change| change.fails(self.gate));
        let found = format!("{} regressed ({}).", kernels(failed), kinds.join(", "));
        match (failed, self.is_complete) {
            (0, true) if self.gate.is_empty() => "No kind of regression is set to fail.".into(),
            (0, true) if self.unmatched_by_baseline().is_some() => {
                "Nothing regressed among the kernels that the baseline has.".into()
            }
            (0, true) => "No regressions.".into(),
            (_, true) => found,
            (0, false) => "Incomplete: some input could not be read.".into(),
            (_, false) => format!("Incomplete: some input could not be read. {found}"),
        }
    }

    pub(super) fn counts(&self) -> String {
        let [changed, added, removed] =
            [ChangeKind::Changed, ChangeKind::Added, ChangeKind::Removed]
                .map(|kind| self.count(|change| change.kind() == kind));
        let unchanged = self.diff.unchanged();
        format!("{changed} changed, {added} added, {removed} removed, {unchanged} unchanged.")
    }

    /// A sentence for each. `quote` makes text from an input safe to show.
    pub(super) fn lost_targets(&self, quote: fn(&str) -> String) -> Vec<String> {
        let lost = self.diff.lost_targets().into_iter().map(|lost| {
            let place = self.roots.map(|roots| format!(" in {}", quote(roots.relative(lost.file))));
            let (target, place) = (quote(&lost.target.to_string()), place.unwrap_or_default());
            format!("Lost target {target}{place}, with {}.", kernels(lost.kernels))
        });
        let mut lost: Vec<_> = lost.collect();
        if lost.len() > MAX_LOST_TARGETS {
            let rest = lost.split_off(MAX_LOST_TARGETS).len();
            lost.push(format!("And {rest} more lost targets; --json lists all."));
        }
        lost
    }

    /// A baseline that was cut between two lines is still valid, and only this gives it away.
    pub(super) fn unmatched_by_baseline(&self) -> Option<String> {
        let added = self.count(|change| change.kind() == ChangeKind::Added);
        (self.has_baseline && added > 0 && !self.gate.contains(&Regression::Added)).then(|| {
            format!(
                "the baseline lacks {} of the new build, which could not be compared; \
                 if none is new, the baseline is incomplete",
                kernels(added)
            )
        })
    }

    pub(super) fn text(&self, follows_table: bool, left_out: usize) -> String {
        let mut lines = Vec::from_iter(left_out_note(left_out));
        lines.extend(follows_table.then(String::new));
        lines.extend(self.lost_targets(|text| escape(text).into()));
        lines.extend([self.counts(), self.verdict()]);
        lines.join("\n") + "\n"
    }
}

pub(super) fn left_out_note(count: usize) -> Option<String> {
    (count > 0).then(|| format!("And {count} more; --top 0 shows all."))
}
