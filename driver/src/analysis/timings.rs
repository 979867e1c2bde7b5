//! Where the time of a run went.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use shadelog_datalog::Database;
use web_time::Instant;

use crate::memo::lock;
use crate::text::escape;

/// Times summed over all modules and threads. The default measures nothing.
#[derive(Default)]
pub struct Timings(Option<Mutex<Totals>>);

/// A stage of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Searching folders.
    Find,
    /// Reading configuration, and compiling rules.
    LoadRules,
    /// Reading inputs.
    Read,
    /// The front ends.
    Lower,
    /// The rules, and the stories of their findings.
    Evaluate,
    /// Writing the results.
    Report,
}

#[derive(Default)]
struct Totals {
    phases: BTreeMap<Phase, Duration>,
    /// The time and the rows of each rule, by its description.
    rules: BTreeMap<String, (Duration, u64)>,
}

impl Timings {
    /// Timings that measure, if `enabled`.
    pub fn new(enabled: bool) -> Self {
        Self(enabled.then(Mutex::default))
    }

    /// Whether anything is measured.
    pub fn is_enabled(&self) -> bool {
        self.0.is_some()
    }

    /// Does `work`, and charges it to `phase`.
    pub fn time<T>(&self, phase: Phase, work: impl FnOnce() -> T) -> T {
        let started = self.is_enabled().then(Instant::now);
        let result = work();
        if let Some((started, mut totals)) = started.zip(self.totals()) {
            *totals.phases.entry(phase).or_default() += started.elapsed();
        }
        result
    }

    /// Charges each rule that has run in `database` with its time and its rows.
    pub fn charge_rules(&self, database: &Database) {
        let Some(mut totals) = self.totals() else {
            return;
        };
        let program = database.program();
        for (id, cost) in database.costs() {
            let rule = program.rule(id);
            let file = program.source(rule.span().file);
            let (line, _) = file.position(rule.span().start);
            let words = format!("{} ({}:{line})", rule.head().name(), file.name);
            let total = totals.rules.entry(words).or_default();
            *total = (total.0 + cost.time, total.1 + cost.rows);
        }
    }

    /// Writes the phases in order, then the rules, slowest first.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(totals) = self.totals() else {
            return Ok(());
        };
        let milliseconds = |time: &Duration| time.as_secs_f64() * 1000.0;
        writeln!(out, "{:>10}  phase", "ms")?;
        for (phase, time) in &totals.phases {
            writeln!(out, "{:>10.3}  {}", milliseconds(time), phase.words())?;
        }
        let mut rules: Vec<_> = totals.rules.iter().collect();
        rules.sort_by_key(|&(_, cost)| Reverse(cost));
        writeln!(out, "\n{:>10}  {:>10}  rule", "ms", "rows")?;
        for (rule, (time, rows)) in rules {
            writeln!(
                out,
                "{:>10.3}  {rows:>10}  {}",
                milliseconds(time),
                escape(rule)
            )?;
        }
        writeln!(out)
    }

    fn totals(&self) -> Option<MutexGuard<'_, Totals>> {
        self.0.as_ref().map(lock)
    }
}

impl Phase {
    fn words(self) -> &'static str {
        match self {
            Self::Find => "find inputs",
            Self::LoadRules => "load configuration and rules",
            Self::Read => "read",
            Self::Lower => "parse and lower to facts",
            Self::Evaluate => "evaluate rules",
            Self::Report => "report",
        }
    }
}
