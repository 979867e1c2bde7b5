//! Holds the findings after some edits against those before.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::Shift;
use crate::diagnostic::{Diagnostic, NOT_ANALYSED, Severity};

/// What edits have done to the findings.
pub(super) struct Effect {
    /// For each old finding, whether it is still there.
    pub remains: Vec<bool>,
    /// Whether there is a new error or race, or something more that was not analysed.
    pub does_harm: bool,
}

/// Compares the findings `before` and `after` the edits that `shift` the places in `file`. They were
/// made for the old findings at the indices `targets`.
pub(super) fn compare(
    before: &[Diagnostic],
    after: &[Diagnostic],
    (file, shift): (&str, &Shift),
    targets: &FxHashSet<usize>,
) -> Effect {
    let key = |it: &Diagnostic| it.place.location().map(|at| at.span.start);
    let mut by_place: Vec<_> = after.iter().enumerate().collect();
    by_place.sort_by_key(|(_, it)| (it.place.file(), &it.rule, key(it)));
    let at_place_of = |old: &Diagnostic| {
        let span = old.place.location().map_or(0..0, |at| at.span.clone());
        let [start, end] = [span.start, span.end].map(|offset| match old.place.file() {
            Some(name) if name == file => shift.of(offset),
            _ => offset..=offset,
        });
        let rank = |it: &Diagnostic, start: usize| {
            let own = (it.place.file(), &it.rule, key(it).unwrap_or(0));
            own.cmp(&(old.place.file(), &old.rule, start))
        };
        let first = by_place.partition_point(|(_, it)| rank(it, *start.start()).is_lt());
        let last = by_place.partition_point(|(_, it)| rank(it, *start.end()).is_le());
        let near = by_place[first..last].iter().copied();
        near.filter(move |(_, it)| end.contains(&it.place.location().map_or(0, |at| at.span.end)))
    };

    // A message may quote what was edited, so it need not stay the same.
    let (mut remains, mut origins) = (vec![false; before.len()], vec![None; after.len()]);
    for needs_same_message in [true, false] {
        for (old, remains) in before.iter().zip(&mut remains).filter(|(_, it)| !**it) {
            let is_same = |&(index, new): &(usize, &Diagnostic)| {
                origins[index].is_none() && (!needs_same_message || new.message == old.message)
            };
            if let Some((index, _)) = at_place_of(old).find(is_same) {
                (*remains, origins[index]) = (true, Some(old));
            }
        }
    }

    // Another finding may have moved with its code, or to the next of several uses.
    let mut moved: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (index, old) in before.iter().enumerate() {
        if !remains[index] && !targets.contains(&index) {
            let alike = moved.entry((&old.rule, &old.message));
            alike.or_default().push(old);
        }
    }
    let mut harmful = after.iter().zip(origins).filter(|(new, _)| is_harm(new));
    let does_harm = harmful.any(|(new, origin)| {
        let origin = origin.or_else(|| moved.get_mut(&(&new.rule, &new.message))?.pop());
        origin.is_none_or(|old| has_spread(old, new))
    });
    Effect { remains, does_harm }
}

/// A lint that the user has raised to an error may still lead from one fix to the next.
fn is_harm(found: &Diagnostic) -> bool {
    found.rule == NOT_ANALYSED
        || found.lint.as_ref().is_some_and(|it| it.vetoes_fixes)
        || (found.severity == Severity::Error && (found.lint.is_none() || found.fixes.is_empty()))
}

/// Whether `new` arises under a set of flags that `old` did not.
fn has_spread(old: &Diagnostic, new: &Diagnostic) -> bool {
    !old.flag_sets.is_empty()
        && (new.flag_sets.is_empty() || !new.flag_sets.is_subset(&old.flag_sets))
}
