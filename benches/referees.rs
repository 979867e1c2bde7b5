//! Times the built-in rules against the same analyses compiled by other engines.
//!
//! Each side starts from the facts and ends with the rows, so ours pays for setting up the whole
//! built-in program. A ratio below 1 means that ours is faster.

#![allow(clippy::print_stdout)]

#[path = "../tests/referees/contest/mod.rs"]
mod contest;

use std::hint::black_box;
use std::time::{Duration, Instant};

use contest::{Contest, emits, liveness, uniformity};
use shadelog_facts::Facts;

const TURNS: usize = 15;

fn main() {
    println!(
        "{:<34} {:>9} {:>9} {:>9} {:>6}",
        "analysis", "peer", "ours ms", "peer ms", "ratio"
    );
    for size in [20, 1_000] {
        race(
            &format!("uniformity, {size} functions"),
            "ascent",
            &uniformity::UNIFORMITY,
            &uniformity::shader(1, size),
        );
    }
    for size in [2_000, 50_000] {
        race(
            &format!("liveness, {size} items"),
            "crepe",
            &liveness::LIVENESS,
            &liveness::items(1, size, 0),
        );
        race(
            &format!("cycles, {size} items"),
            "crepe",
            &liveness::CYCLES,
            &liveness::items(1, size, 2),
        );
        race(
            &format!("emit coverage, {size} statements"),
            "datafrog",
            &emits::COVERAGE,
            &emits::statements(1, size),
        );
    }
}

/// The two take turns, and each is given its best time.
fn race(name: &str, peer: &str, contest: &Contest, facts: &Facts) {
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    let tables = contest.tables(facts);
    for _ in 0..TURNS {
        let copy = facts.clone();
        ours = ours.min(time(|| contest.ours(copy)));
        theirs = theirs.min(time(|| (contest.referee)(facts, &tables)));
    }
    let [ours, theirs] = [ours, theirs].map(|time| time.as_secs_f64() * 1000.0);
    println!(
        "{name:<34} {peer:>9} {ours:>9.2} {theirs:>9.2} {:>6.2}",
        ours / theirs
    );
}

fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let started = Instant::now();
    black_box(work());
    started.elapsed()
}
