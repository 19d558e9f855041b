//! Timing rivals in turn, and printing the ratio.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// One run of a job. It returns the time that counts, which leaves out setting up and cleaning up.
pub(crate) type Job<'a> = &'a dyn Fn() -> Duration;

/// What the ratio of two medians should be.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    TimesFaster(f64),
    Within(f64),
}

pub(crate) struct Contest<'a> {
    pub(crate) job: &'a str,
    pub(crate) ours: Job<'a>,
    pub(crate) peer: (&'a str, Job<'a>),
    pub(crate) goal: Goal,
}

/// The jobs that are over quickly get more rounds.
const MIN_ROUNDS: usize = 7;
const MIN_DURATION: Duration = Duration::from_secs(2);

impl Contest<'_> {
    pub(crate) const HEADING: &'static str =
        "| Job | gfxkit | Peer | Peer's time | Ratio | Goal |\n|---|---|---|---|---|---|";

    /// Runs the two in turn, so that both meet the same noise, and gives a Markdown row.
    pub(crate) fn run(&self) -> String {
        let (peer_name, peer_job) = self.peer;
        let round = || ((self.ours)(), peer_job());
        let _warm_up = round();
        let (start, mut rounds) = (Instant::now(), Vec::new());
        while rounds.len() < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
            rounds.push(round());
        }
        let (ours, peer) = rounds.into_iter().unzip();
        let [ours, peer] = [ours, peer].map(median_milliseconds);
        let (ratio, goal, is_met) = match self.goal {
            Goal::TimesFaster(goal) => (
                format!("{:.1}x faster", peer / ours),
                format!("{goal}x faster"),
                peer / ours >= goal,
            ),
            Goal::Within(goal) => (
                format!("{:.2}x its time", ours / peer),
                format!("within {goal}x"),
                ours / peer <= goal,
            ),
        };
        let (job, verdict) = (self.job, if is_met { "" } else { " (missed)" });
        format!("| {job} | {ours:.1} ms | {peer_name} | {peer:.1} ms | {ratio} | {goal}{verdict} |")
    }
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// The wall time of a whole process, with its output discarded.
pub(crate) fn wall(command: &mut Command) -> Duration {
    let start = Instant::now();
    let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    let elapsed = start.elapsed();
    // 1 is an answer: `check` says no.
    assert!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
    elapsed
}
