//! Joins the findings of one module under several sets of flags.

use crate::diagnostic::Diagnostic;
use crate::outcome::Failure;
use crate::project::{FlagSet, ProjectHost};

type Found = Result<Vec<Diagnostic>, Failure>;

/// The diagnostics that `analyse` gives under any of `sets`. One that does not arise under all of
/// them names those that it does.
pub fn under_each<'a>(
    sets: &'a [FlagSet],
    analyse: impl FnMut(&'a FlagSet) -> (Found, ProjectHost<'a>),
) -> Vec<Diagnostic> {
    let (runs, run_of_set) = share(sets, analyse);
    join(sets, &run_of_set, runs)
}

/// The results of `analyse`, and for each of `sets` the position of its own. Sets that differ only
/// in flags which the module never asks about share one.
pub fn share<'a, T>(
    sets: &'a [FlagSet],
    mut analyse: impl FnMut(&'a FlagSet) -> (T, ProjectHost<'a>),
) -> (Vec<T>, Vec<usize>) {
    let mut runs: Vec<(T, ProjectHost)> = Vec::new();
    let mut run_of_set = Vec::new();
    for set in sets {
        let same = runs
            .iter()
            .position(|(_, host)| host.agrees_with(&set.defines));
        run_of_set.push(same.unwrap_or_else(|| {
            runs.push(analyse(set));
            runs.len() - 1
        }));
    }
    (runs.into_iter().map(|(run, _)| run).collect(), run_of_set)
}

/// What all the `runs` have found, each thing once.
pub fn join(sets: &[FlagSet], run_of_set: &[usize], runs: Vec<Found>) -> Vec<Diagnostic> {
    let total = runs.len();
    let completed = runs.iter().filter(|found| found.is_ok()).count();
    let each = runs
        .into_iter()
        .map(|found| found.unwrap_or_else(|failure| failure.0));
    if total == 1 {
        return each.flatten().collect();
    }
    let tag = |(run, found): (usize, Vec<_>)| found.into_iter().map(move |one| (one, run));
    let mut tagged: Vec<(Diagnostic, usize)> = each.enumerate().flat_map(tag).collect();
    tagged.sort_by(|(a, _), (b, _)| a.key().cmp(&b.key()));

    let join = |same: &[(Diagnostic, usize)]| {
        let (worst, _) = same.iter().rev().max_by_key(|(one, _)| one.severity)?;
        let mut arising: Vec<_> = same.iter().map(|&(_, run)| run).collect();
        arising.dedup();
        // What one set of flags makes unused, another may need.
        if worst.needs_all_flag_sets() {
            return (arising.len() == completed).then(|| worst.clone());
        }
        let mut joined = worst.clone();
        if arising.len() < total {
            let under = sets.iter().zip(run_of_set);
            let under = under.filter(|(_, run)| arising.contains(run));
            joined.flag_sets = under.map(|(set, _)| set.name.clone()).collect();
        }
        Some(joined)
    };
    let groups = tagged.chunk_by(|(a, _), (b, _)| a.key() == b.key());
    groups.filter_map(join).collect()
}
