//! Finds values for the names that the host supplies: in its programs, or else by trial.

use std::collections::BTreeMap;
use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_source::{Value, contents};

use super::Plan;
use super::plan::Reason;
use super::probe::{Prober, Shader};
use crate::project::Defines;
use crate::project::assembly::{is_macro_like, occurrences};
use crate::project::survey::distance;

/// Gives a value to each `constants::NAME`, without which its shader is refused.
pub(super) fn find_constants(prober: &Prober, plan: &mut Plan) {
    let mut users: BTreeMap<&str, Vec<&Shader>> = BTreeMap::new();
    for shader in &prober.shaders {
        let paths = contents::paths_below(&shader.text.text, "constants");
        paths
            .into_iter()
            .for_each(|name| users.entry(name).or_default().push(shader));
    }
    for (name, mut users) in users {
        users.dedup_by_key(|shader| &shader.file);
        let mut candidates = candidates(prober, users[0], name, plan);
        candidates
            .retain(|(value, _)| !matches!(value, Value::Text(_)) || value.integer().is_some());
        let problems = |(value, _): &(Value, Reason)| {
            let set = Defines::from([(name.to_owned(), value.clone())]);
            let each = users
                .iter()
                .take(4)
                .map(|it| prober.trial(it, plan.defines_of(&it.file, &set)));
            each.map(|trial| trial.problems.len() + trial.misfits)
                .sum::<usize>()
        };
        if let Some((value, reason)) = candidates.into_iter().min_by_key(problems) {
            // As text, it would replace the name wherever that stands.
            let value = value.integer().map_or(value, Value::Int);
            plan.defines.insert(name.to_owned(), value);
            plan.reasons.insert(name.to_owned(), reason);
        }
    }
}

/// Gives a value to each other name that is supplied, if one does no shader harm.
pub(super) fn find_macros(prober: &Prober, plan: &mut Plan) {
    let mut before = prober.all(plan, &Defines::new());
    let mut users = BTreeMap::new();
    for (shader, trial) in prober.shaders.iter().zip(&before) {
        trial
            .supplied
            .iter()
            .for_each(|name| _ = users.entry(name.clone()).or_insert(shader));
    }
    for (name, user) in users {
        for (value, reason) in candidates(prober, user, &name, plan) {
            let set = Defines::from([(name.clone(), value.clone())]);
            if prober.is_spent() {
                return;
            }
            let after = prober.all(plan, &set);
            if !after.iter().zip(&before).any(|(after, before)| {
                after.is_worse_than(before) || after.misfits > before.misfits
            }) {
                plan.defines.insert(name.clone(), value);
                plan.reasons.insert(name, reason);
                before = after;
                break;
            }
        }
    }
}

/// The values worth trying for `name`, the likeliest first.
fn candidates(prober: &Prober, user: &Shader, name: &str, plan: &Plan) -> Vec<(Value, Reason)> {
    const MOST_READ: usize = 3;
    let (workspace, survey) = (prober.workspace, prober.workspace.survey(&user.file));
    let all = survey.hosts(workspace);
    let mut hosts: Vec<_> = all
        .iter()
        .filter(|it| occurrences(&it.text, name).next().is_some())
        .collect();
    hosts.sort_by_cached_key(|host| {
        let file = workspace.files.locate(host.name.as_ref());
        (
            file.file_stem() != user.file.file_stem(),
            distance(&user.file, &file),
        )
    });
    let mut found: Vec<(Value, Reason)> = Vec::new();
    let read = hosts.into_iter().flat_map(|host| {
        let values =
            occurrences(&host.text, name).filter_map(|at| value_at(&host.text, at, name, all));
        values.map(|value| (value, Reason::Read(host.name.clone())))
    });
    for (value, reason) in read {
        if found.iter().all(|(known, _)| *known != value) {
            found.push((value, reason));
        }
        if found.len() == MOST_READ {
            break;
        }
    }
    let has = |parts: &[&str]| {
        name.to_uppercase()
            .split('_')
            .any(|part| parts.contains(&part))
    };
    let is_one_side = has(&["X", "Y", "Z", "M", "N"]);
    let number = match () {
        // Clear of the bindings that are written out, and of each other.
        () if has(&["BINDING"]) => 200 + plan.defines.len() as i64,
        () if has(&["WG", "WORKGROUP", "THREADS", "LANES"]) && !is_one_side => 64,
        () if has(&["GROUP"]) && !has(&["SIZE"]) => 3,
        () => 4,
    };
    let mut guesses = Vec::from([number, 32, 4096].map(Value::Int));
    guesses.push(Value::of("f32"));
    if has(&["TYPE", "T"]) || !is_macro_like(name) {
        guesses.rotate_right(1);
    }
    found.extend(guesses.into_iter().map(|value| (value, Reason::Guessed)));
    found
}

/// The value that a program gives the `name` at the offset `at` of its `text`, as in `"NAME=1"`,
/// `("NAME".into(), 1)`, `replace("NAME", "f32")`, `NAME: u32 = 1` and `#define NAME 1`.
fn value_at(text: &str, at: usize, name: &str, hosts: &[Arc<Source>]) -> Option<Value> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let rest = &text[at + name.len()..text.floor_char_boundary(at + name.len() + 160)];
    let as_text = |rest: &str| {
        let (inner, _) = rest.split_once(QUOTES)?;
        let is_plain = |c: char| c.is_alphanumeric() || "_<>,. -".contains(c);
        (!inner.trim().is_empty() && inner.chars().all(is_plain)).then(|| Value::of(inner))
    };
    if !text[..at].ends_with(QUOTES) {
        return number_after(rest);
    }
    if let Some(value) = rest.strip_prefix('=').and_then(as_text) {
        return Some(value);
    }
    // The next argument, or what is joined on.
    let (_, next) = rest
        .split_once([',', ':', '+'])
        .filter(|(gap, _)| gap.len() < 20)?;
    let next = next.trim_start().trim_start_matches('&');
    if let Some(quoted) = next
        .strip_prefix(QUOTES)
        .filter(|_| text[..at].contains("replace"))
    {
        return as_text(quoted);
    }
    number(next).or_else(|| {
        let expression = next.split([',', ';', '\n']).next()?;
        let (_, constant) = contents::words(expression).find(|(_, word)| is_macro_like(word))?;
        hosts.iter().find_map(|host| {
            let mut uses = occurrences(&host.text, constant);
            uses.find_map(|at| number_after(&host.text[at + constant.len()..]))
        })
    })
}

/// The number in `rest`, which follows the name that a declaration gives it.
fn number_after(rest: &str) -> Option<Value> {
    let line = rest.lines().next()?;
    let typed = line
        .strip_prefix(':')
        .and_then(|it| Some(it.split_once('=')?.1));
    number(typed.unwrap_or(line.trim_start().trim_start_matches(['=', ':'])))
}

/// The number that is all of the expression that `text` starts with.
fn number(text: &str) -> Option<Value> {
    let expression = text.split([',', ';', ')', '}', '/', '\n']).next()?.trim();
    let (digits, suffix) = expression
        .split_once(['u', 'i'])
        .unwrap_or((expression, ""));
    let digits = suffix
        .chars()
        .all(char::is_alphanumeric)
        .then(|| digits.replace('_', ""))?;
    Some(Value::of(&digits)).filter(|value| matches!(value, Value::Int(_) | Value::Float(_)))
}
