//! Fixes one text, round after round, until nothing is left that can be fixed.
//!
//! A round makes as many fixes at once as do not touch each other. If the result fails its check,
//! they are halved until those at fault are found.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use shadelog_facts::{Edit, Fix, Safety, Source};

use super::check::compare;
use super::edits::{Shift, apply};
use crate::diagnostic::Diagnostic;
use crate::files::read;

/// The rounds for one text, which end fixes that feed each other.
const MOST_ROUNDS: usize = 200;
/// The analyses for one text, and the bytes that those may take in all.
const MOST_TRIALS: usize = 2000;
const MOST_BYTES: usize = 256 << 20;

/// A text with its fixes made.
#[derive(Clone, Debug)]
pub struct Fixed {
    /// The new text.
    pub text: String,
    /// How many findings were fixed.
    pub count: usize,
    /// Whether a limit was reached before all fixes were tried.
    pub is_cut_short: bool,
}

/// Gives all findings that a text bears on. Those that are not to be fixed have no fixes.
pub(super) type Analyse<'a> = &'a mut dyn FnMut(&Arc<Source>) -> Vec<Diagnostic>;

/// A text, and its findings.
pub(super) struct State {
    pub source: Arc<Source>,
    pub found: Vec<Diagnostic>,
}

/// A fix, and the findings that have it.
#[derive(Clone)]
pub(super) struct Candidate<'s> {
    pub fix: &'s Fix,
    pub findings: Vec<usize>,
}

/// What comes of fixes that pass their check.
pub(super) struct Success {
    state: State,
    shift: Shift,
    count: usize,
}

/// The place and the rule of a finding, and the title of a fix of it.
type Attempt = (usize, String, String);

/// `source` with every fix of at `most` this risk that passes its check, unless nothing changes.
pub(super) fn to_fixpoint(source: Arc<Source>, most: Safety, analyse: Analyse) -> Option<Fixed> {
    let found = analyse(&source);
    let mut seen = FxHashSet::from_iter([FxBuildHasher.hash_one(&source.text)]);
    let mut now = State { source, found };
    let mut failed = FxHashSet::<Attempt>::default();
    let (mut count, mut rounds, mut trials, mut bytes) = (0, 0, 0, 0_usize);
    let (mut has_changed, mut is_cut_short) = (false, false);
    while !is_cut_short {
        let round = now.choose(most, &failed);
        if round.is_empty() {
            // What failed may pass, now that other fixes are made.
            match std::mem::take(&mut has_changed) && !failed.is_empty() {
                true => failed.clear(),
                false => break,
            }
            continue;
        }
        let (mut kept, mut best, mut pending) = (Vec::new(), None, vec![&round[..]]);
        while let Some(group) = pending.pop() {
            (trials, bytes) = (trials + 1, bytes + now.source.text.len());
            is_cut_short = rounds == MOST_ROUNDS || trials > MOST_TRIALS || bytes > MOST_BYTES;
            if is_cut_short {
                break;
            }
            let all = [&kept[..], group].concat();
            let is_new =
                |it: &Success| !seen.contains(&FxBuildHasher.hash_one(&it.state.source.text));
            match (now.attempt(&all, analyse).filter(is_new), group) {
                (Some(success), _) => (kept, best) = (all, Some(success)),
                (None, [only]) => {
                    let findings = only.findings.iter().map(|&index| &now.found[index]);
                    failed.extend(findings.map(|finding| attempt(finding, only.fix)));
                }
                (None, _) => {
                    let (first, second) = group.split_at(group.len() / 2);
                    pending.extend([second, first]);
                }
            }
        }
        if let Some(success) = best {
            let moved = |(at, rule, title)| (*success.shift.of(at).end(), rule, title);
            failed = failed.into_iter().map(moved).collect();
            (count, rounds, has_changed) = (count + success.count, rounds + 1, true);
            now = success.state;
            seen.insert(FxBuildHasher.hash_one(&now.source.text));
        }
    }
    (count > 0 || is_cut_short).then(|| Fixed {
        text: now.source.text.clone(),
        count,
        is_cut_short,
    })
}

fn attempt(finding: &Diagnostic, fix: &Fix) -> Attempt {
    let start = finding.place.location().map_or(0, |at| at.span.start);
    (start, finding.rule.clone(), fix.title.clone())
}

impl State {
    /// The fixes to try together. A lint's last resort waits, as another's fix may make it needless.
    fn choose(&self, most: Safety, failed: &FxHashSet<Attempt>) -> Vec<Candidate<'_>> {
        let each = self
            .found
            .iter()
            .enumerate()
            .filter_map(|(index, finding)| {
                let is_open = |fix: &&Fix| {
                    fix.safety <= most
                        && fix.file() == self.source.name
                        && !failed.contains(&attempt(finding, fix))
                };
                Some((index, finding.fixes.iter().find(is_open)?))
            });
        let best: Vec<_> = each.collect();
        let rank = best.iter().map(|(_, fix)| fix.rank).min();
        let (mut round, mut known) = (Vec::<Candidate>::new(), FxHashMap::default());
        let mut taken = BTreeMap::new();
        for (index, fix) in best.into_iter().filter(|(_, fix)| Some(fix.rank) == rank) {
            let edits = Vec::from_iter(fix.edits.iter().map(|it| (&it.at.span, &it.text)));
            if let Some(&same) = known.get(&edits) {
                let same: &mut Candidate = &mut round[same];
                same.findings.push(index);
            } else if !fix.edits.iter().any(|edit| touches(&taken, edit)) {
                taken.extend(fix.edits.iter().map(|edit| (edit.at.span.start, edit)));
                known.insert(edits, round.len());
                let findings = vec![index];
                round.push(Candidate { fix, findings });
            }
        }
        round
    }

    /// Makes `fixes`, if each mends a finding of its own and together they do no harm.
    pub(super) fn attempt(&self, fixes: &[Candidate], analyse: Analyse) -> Option<Success> {
        let mut edits = Vec::from_iter(fixes.iter().flat_map(|it| &it.fix.edits));
        edits.sort_by_key(|edit| edit.at.span.start);
        let text = apply(&self.source.text, edits.iter().copied());
        if text.len() as u64 > read::LIMIT {
            return None;
        }
        let source = Source::written(&self.source.name, text);
        let (found, shift) = (analyse(&source), Shift::new(&edits));
        let targets = fixes.iter().flat_map(|it| it.findings.clone()).collect();
        let effect = compare(&self.found, &found, (&source.name, &shift), &targets);
        let is_gone = |index: &usize| !effect.remains[*index];
        let mends = |it: &Candidate| it.findings.iter().any(is_gone);
        (!effect.does_harm && fixes.iter().all(mends)).then(|| Success {
            state: State { source, found },
            shift,
            count: targets.iter().filter(|index| is_gone(index)).count(),
        })
    }
}

/// Whether `edit` meets one of those `taken`, by their starts. Deletions may stand side by side.
fn touches(taken: &BTreeMap<usize, &Edit>, edit: &Edit) -> bool {
    let span = &edit.at.span;
    let before = taken.range(..=span.end).rev().map(|(_, other)| other);
    let mut near = before.take_while(|other| other.at.span.end >= span.start);
    near.any(|other| {
        let overlaps = other.at.span.end > span.start && other.at.span.start < span.end;
        overlaps || !(other.text.is_empty() && edit.text.is_empty())
    })
}
