//! Finds the flags under which shaders resolve, and sets of flags that take their branches.

use std::collections::BTreeMap;
use std::sync::Arc;

use shadelog_source::{Needs, Value, contents};

use super::Plan;
use super::plan::Reason;
use super::probe::{Prober, Shader, Trial};
use crate::diagnostic::Diagnostic;
use crate::project::Defines;
use crate::project::assembly::{is_macro_like, occurrences};

/// How many changes of flags are made for one shader, and how many are tried for each.
const MOST_STEPS: usize = 12;
const MOST_TRIES: usize = 16;
/// Each set costs every later run an analysis of the shaders that it bears on.
const MOST_SETS: usize = 8;

/// Sets the flags that shaders do not resolve without: for all shaders, unless that harms one.
pub(super) fn resolve(prober: &Prober, plan: &mut Plan) {
    let mut before = prober.all(plan, &Defines::new());
    for (nth, shader) in prober.shaders.iter().enumerate() {
        if before[nth].problems.is_empty() || prober.is_spent() {
            continue;
        }
        let (mut left, mut changes) = repair(prober, shader, plan, Defines::new());
        // The flags that other shaders need may be what is in the way.
        let needed = plan.defines.keys().filter(|name| !is_value(plan, name));
        let afresh: Defines = needed
            .map(|name| (name.clone(), Value::Bool(false)))
            .collect();
        if left > 0 && !afresh.is_empty() {
            let second = repair(prober, shader, plan, afresh);
            if second.0 < left {
                (left, changes) = second;
            }
        }
        if left >= before[nth].problems.len() {
            continue;
        }
        let after = prober.all(plan, &changes);
        let mut others = after
            .iter()
            .zip(&before)
            .enumerate()
            .filter(|&(other, _)| other != nth);
        if others.any(|(_, (after, before))| after.is_worse_than(before)) {
            plan.file_defines.insert(shader.file.clone(), changes);
            before[nth] = Arc::clone(&after[nth]);
        } else {
            plan.reasons
                .extend(changes.keys().map(|name| (name.clone(), Reason::Needed)));
            plan.defines.extend(changes);
            before = after;
        }
    }
}

/// The fewest problems that `shader` is left with by going on from `changes`, and with which changes.
fn repair(prober: &Prober, shader: &Shader, plan: &Plan, mut changes: Defines) -> (usize, Defines) {
    let attempt = |changes: &Defines| prober.trial(shader, plan.defines_of(&shader.file, changes));
    let start = attempt(&Defines::new());
    // Unset flags draw no error from directives, so a guess at them must bring none.
    let count_of = |trial: &Trial| {
        let mut errors = trial.problems.iter().filter(|it| it.is_refusal());
        let is_old = |one: &Diagnostic| start.problems.iter().any(|old| old.key() == one.key());
        let is_fair = !trial.has_directives || errors.all(is_old);
        if is_fair {
            trial.problems.len()
        } else {
            usize::MAX
        }
    };
    let mut trial = attempt(&changes);
    let mut best = (count_of(&trial), changes.clone());
    let mut seen = vec![changes.clone()];
    for _ in 0..MOST_STEPS {
        let Some(first) = trial.problems.first() else {
            break;
        };
        // A flag that mends one problem may bring in code that needs another.
        let mut sideways: Option<(Defines, Arc<Trial>)> = None;
        let mut forward: Option<(Defines, Arc<Trial>)> = None;
        for remedy in remedies(
            prober,
            &trial,
            &plan.defines_of(&shader.file, &changes),
            plan,
        ) {
            let next: Defines = changes.clone().into_iter().chain(remedy).collect();
            if seen.contains(&next) {
                continue;
            }
            let then = attempt(&next);
            let count = then.problems.len();
            // Branches that exclude each other may declare the same names, so the best one is taken.
            let fewest = forward.as_ref().map_or(&trial, |it| &it.1).problems.len();
            if count < fewest && !then.is_worse_than(&trial) {
                forward = Some((next, then));
                if count == 0 {
                    break;
                }
                continue;
            }
            let is_mended = then.problems.iter().all(|other| other.key() != first.key());
            let rank = |it: &Trial| (count_of(it), it.problems.len());
            if is_mended
                && sideways
                    .as_ref()
                    .is_none_or(|(_, it)| rank(&then) < rank(it))
            {
                sideways = Some((next, then));
            }
        }
        let Some(step) = forward.or(sideways) else {
            break;
        };
        (changes, trial) = step;
        seen.push(changes.clone());
        if count_of(&trial) < best.0 {
            best = (count_of(&trial), changes.clone());
        }
    }
    let (count, mut changes) = best;
    for name in Vec::from_iter(changes.keys().cloned()) {
        let mut fewer = changes.clone();
        fewer.remove(&name);
        if count_of(&attempt(&fewer)) <= count {
            changes = fewer;
        }
    }
    (count, changes)
}

/// The changes to `defines` that would take a branch which may mend a problem, the likeliest first.
fn remedies(prober: &Prober, trial: &Trial, defines: &Defines, plan: &Plan) -> Vec<Defines> {
    /// A branch this near to a problem, in bytes, may bear on it.
    const NEAR: usize = 2000;
    let mut ranked = Vec::new();
    for (order, problem) in trial.problems.iter().take(3).enumerate() {
        let mut names = names_in(problem);
        names.extend(macros_behind(&names, problem, trial));
        for source in &trial.texts {
            let place = problem
                .place
                .location()
                .filter(|at| at.source.name == source.name);
            for branch in prober.branches(source).iter() {
                let text = &source.text[branch.range.clone()];
                let changes = changes_for(&branch.needs, defines);
                if changes.is_empty() || changes.keys().any(|name| is_value(plan, name)) {
                    continue;
                }
                let gap = place.map_or(usize::MAX, |at| {
                    let ends = [branch.range.start, branch.range.end];
                    ends.map(|end| end.abs_diff(at.span.start))
                        .into_iter()
                        .min()
                        .unwrap_or(0)
                });
                if names.iter().any(|name| declares(text, name)) {
                    ranked.push(((false, order, changes.len(), gap), changes));
                } else if gap < NEAR {
                    ranked.push(((true, order, gap, changes.len()), changes));
                }
            }
        }
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let mut distinct = Vec::new();
    for (_, changes) in ranked {
        if distinct.len() < MOST_TRIES && !distinct.contains(&changes) {
            distinct.push(changes);
        }
    }
    distinct
}

/// The identifiers that a message quotes.
fn names_in(problem: &Diagnostic) -> Vec<&str> {
    let quotes = problem.message.split('`').skip(1).step_by(2);
    let unindexed = quotes.flat_map(|quote| quote.split('[').next());
    unindexed
        .filter_map(|quote| Some(contents::words(quote).last()?.1))
        .collect()
}

/// The macros on the line of `problem`, and on the lines that declare its `names`.
fn macros_behind<'a>(names: &[&str], problem: &'a Diagnostic, trial: &'a Trial) -> Vec<&'a str> {
    let own = problem.place.location().and_then(|at| {
        let text = &at.source.text;
        let start = text[..at.span.start].rfind('\n').map_or(0, |end| end + 1);
        text[start..].lines().next()
    });
    let lines = trial.texts.iter().flat_map(|source| source.text.lines());
    let declaring = lines.filter(|line| names.iter().any(|name| declares(line, name)));
    let words = own.into_iter().chain(declaring).flat_map(contents::words);
    words
        .map(|(_, word)| word)
        .filter(|word| is_macro_like(word))
        .collect()
}

/// Whether `text` seems to declare or import `name`, in any scope.
fn declares(text: &str, name: &str) -> bool {
    const BEFORE: [&str; 12] = [
        "let", "var", "const", "fn", "struct", "alias", "override", "define", "as", ">", "::", "{",
    ];
    occurrences(text, name).any(|at| {
        let before = text[..at].trim_end();
        BEFORE.iter().any(|word| before.ends_with(word))
            || text[at + name.len()..].trim_start().starts_with(':')
            || text.trim_start().starts_with("import")
    })
}

fn is_value(plan: &Plan, name: &str) -> bool {
    plan.reasons
        .get(name)
        .is_some_and(|reason| !matches!(reason, Reason::Needed))
}

/// Those of `needs` that `defines` do not meet.
fn changes_for(needs: &Needs, defines: &Defines) -> Defines {
    let is_met = |(name, wanted): &&(String, Value)| match (wanted, defines.get(name)) {
        (Value::Bool(on), given) => given.is_some_and(Value::is_on) == *on,
        (wanted, given) => given == Some(wanted),
    };
    needs.iter().filter(|need| !is_met(need)).cloned().collect()
}

/// What some branches need.
struct Goal {
    needs: Needs,
    branches: usize,
    /// How often a shader has not borne it.
    failures: usize,
}

/// Adds flag sets until every branch is taken, or no more can be without an error.
pub(super) fn cover(prober: &Prober, plan: &mut Plan) {
    let base = prober.all(plan, &Defines::new());
    let texts = base.iter().flat_map(|trial| &trial.texts);
    let texts: BTreeMap<_, _> = texts.map(|text| (&text.name, text)).collect();
    let macros: Vec<_> = texts
        .values()
        .flat_map(|it| contents::flags_set(&it.text))
        .collect();
    let (mut goals, mut total) = (Vec::<Goal>::new(), 0);
    for source in texts.values() {
        let file = prober.workspace.files.locate(source.name.as_ref());
        let defines = plan.defines_of(&file, &Defines::new());
        for branch in prober.branches(source).iter() {
            let changes = changes_for(&branch.needs, &defines);
            // Some flags are the shaders' own to set.
            if changes
                .keys()
                .any(|name| is_value(plan, name) || macros.contains(&&**name))
            {
                continue;
            }
            total += 1;
            match goals.iter_mut().find(|goal| goal.needs == branch.needs) {
                _ if changes.is_empty() => {}
                Some(goal) => goal.branches += 1,
                None => goals.push(Goal {
                    needs: branch.needs.clone(),
                    branches: 1,
                    failures: 0,
                }),
            }
        }
    }
    for _ in 0..MOST_SETS {
        let Some(set) = next_set(prober, plan, &base, &mut goals) else {
            break;
        };
        let mut defines = plan.defines.clone();
        defines.extend(set.clone());
        goals.retain(|goal| !changes_for(&goal.needs, &defines).is_empty());
        plan.flag_sets.extend((!set.is_empty()).then_some(set));
    }
    plan.branches = (total, goals.iter().map(|goal| goal.branches).sum());
}

/// A set that meets many of `goals`, and under which no shader is worse than in `base`.
fn next_set(
    prober: &Prober,
    plan: &Plan,
    base: &[Arc<Trial>],
    goals: &mut [Goal],
) -> Option<Defines> {
    const MOST_FAILURES: usize = 3;
    // One that has failed in company gets the first pick, once.
    goals.sort_by_key(|goal| goal.failures != 1);
    let (mut fixed, mut chosen) = (Defines::new(), Vec::new());
    for (nth, goal) in goals.iter().enumerate() {
        let agrees = |(name, value): &(String, Value)| fixed.get(name).is_none_or(|it| it == value);
        if goal.failures < MOST_FAILURES && goal.needs.iter().all(agrees) {
            fixed.extend(goal.needs.iter().cloned());
            chosen.push(nth);
        }
    }
    let (tried, set_of) = (chosen.clone(), |chosen: &[usize]| -> Defines {
        let each = chosen
            .iter()
            .flat_map(|&nth| changes_for(&goals[nth].needs, &plan.defines));
        each.collect()
    });
    loop {
        let trials = prober.all(plan, &set_of(&chosen));
        let mut is_borne = true;
        for ((shader, base), trial) in prober.shaders.iter().zip(base).zip(trials) {
            if prober.is_spent() {
                return None;
            }
            let bears = |chosen: &[usize]| {
                let defines = plan.defines_of(&shader.file, &set_of(chosen));
                !prober.trial(shader, defines).is_worse_than(base)
            };
            if trial.is_worse_than(base) {
                let mut kept = Vec::new();
                keep_borne(&mut kept, &chosen, &bears);
                (chosen, is_borne) = (kept, false);
            }
        }
        if is_borne {
            break;
        }
    }
    let set = set_of(&chosen);
    for &nth in tried.iter().filter(|nth| !chosen.contains(nth)) {
        goals[nth].failures += 1;
    }
    (!tried.is_empty()).then_some(set)
}

/// Adds to `kept` as many of `more` as a shader `bears`, by halves.
fn keep_borne(kept: &mut Vec<usize>, more: &[usize], bears: &dyn Fn(&[usize]) -> bool) {
    let length = kept.len();
    kept.extend(more);
    if !bears(kept) {
        kept.truncate(length);
        if more.len() > 1 {
            let (first, second) = more.split_at(more.len() / 2);
            keep_borne(kept, first, bears);
            keep_borne(kept, second, bears);
        }
    }
}
