//! Shaders in the strings of other languages.

mod escapes;
mod expression;
mod language;
mod lex;
mod names;
mod shape;
mod tokens;
mod values;

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shadelog_facts::{HOLE, Source};

use crate::{Builder, Extent, Mapped, Skipped, templates};
use expression::Expression;
pub use language::{Language, SKIPPED_FOLDERS, may_hold_shader};
use names::{Declaration, Names};
use tokens::{Kind, Tokens};
use values::{MOST_FILLED, Value, Values, with_holes};

/// What a host file holds.
#[derive(Debug, Default)]
pub struct Found {
    /// The modules to analyse. A string that is filled into one of them is not also among them.
    pub shaders: Vec<Mapped>,
    /// The WGSL strings that have a name, by which another may `#include` them.
    pub chunks: Vec<(String, Mapped)>,
    /// The WGSL strings that are not analysed.
    pub skipped: Vec<Skipped>,
}

/// An expression that makes a string, and that is not part of a larger one.
struct Site {
    value: Value,
    /// The name that it is given, as a token.
    target: Option<usize>,
    /// Whether WebGPU is handed the expression itself.
    is_compiled: bool,
    start: usize,
}

/// The shaders in the strings of `source`.
pub fn extract(language: Language, source: &Arc<Source>) -> Found {
    let (text, mut found) = (&*source.text, Found::default());
    if !may_hold_shader(text.as_bytes()) || language::is_bundle(&source.name, text) {
        return found;
    }
    let (file, tokens) = (Mapped::of(source), lex::lex(language, text));
    let names = Names::new(&tokens);
    let mut values = Values::new(&file, &tokens, &names);
    let (sites, compiled) = sites(&tokens, &names, &mut values);
    let (mut verdicts, placeholders) = (Vec::new(), placeholders(&tokens));
    for site in sites {
        let binding = site.target.and_then(|target| names.binding(target));
        let constant = site
            .target
            .filter(|_| binding.is_some_and(|it| it.is_constant));
        let is_compiled = site.is_compiled || constant.is_some_and(|it| compiled.contains(&it));
        let is_unused = binding.is_some_and(|binding| binding.uses == 0 && !binding.is_exported)
            && !site
                .target
                .is_some_and(|it| values.constants.contains_key(&it));
        let Value { text, traits } = &site.value;
        if !(traits.is_tagged || is_compiled || may_hold_shader(text.text().as_bytes())) {
            continue;
        }
        let is_tagged = traits.is_tagged || is_compiled;
        let replaced = placeholders.iter().filter(|_| !is_compiled);
        let text = &replaced.fold(text.clone(), |text, needle| with_holes(&text, needle));
        let text = match templates::expand_as(text, Extent::Part) {
            Ok(text) => text,
            Err(skipped) => {
                let is_wgsl = is_tagged
                    || shape::of(text.text()).has_entry_point && !text.text().contains('`');
                verdicts.extend(is_wgsl.then_some((site, Err(skipped))));
                continue;
            }
        };
        let shape = shape::of(text.text());
        if !shape.has_code || !is_tagged && !shape.is_wgsl {
            continue;
        }
        found
            .chunks
            .extend(chunk_name(&site, &tokens, source).map(|name| (name.to_owned(), text.clone())));
        let verdict = match shape
            .flaw
            .filter(|_| !is_compiled || text.holes().next().is_some())
        {
            Some(_) if !is_tagged && !shape.has_entry_point => continue,
            Some(flaw) => {
                let reason = format!("this WGSL string is not analysed, as {}", flaw.reason);
                Err(Skipped::new(Extent::Part, text.locate(flaw.at), reason))
            }
            None if traits.is_changed => Ok(open_ended(&text, "changed")),
            None if is_compiled || is_unused && shape.has_entry_point => Ok(text),
            None => Ok(open_ended(&text, "")),
        };
        verdicts.push((site, verdict));
    }
    let analysed = verdicts.iter().filter(|(_, verdict)| verdict.is_ok());
    let covered = filled_into(analysed.map(|(site, _)| &site.value), &values);
    for (site, verdict) in verdicts {
        match verdict {
            _ if site.target.is_some_and(|target| covered.contains(&target)) => {}
            Ok(shader) => found.shaders.push(shader),
            Err(skipped) => found.skipped.push(skipped),
        }
    }
    found.skipped.extend(values.cut_short.map(|hole| {
        let reason = format!(
            "constants are not filled in from here on, as they have come to more than {} MB",
            MOST_FILLED >> 20
        );
        Skipped::new(Extent::Part, file.locate(hole), reason)
    }));
    found
}

/// The file's string expressions, and the constants that WebGPU is handed as they are.
fn sites(
    tokens: &Tokens,
    names: &Names,
    values: &mut Values,
) -> (Vec<Site>, FxHashSet<Declaration>) {
    let (mut sites, mut compiled) = (Vec::new(), FxHashSet::default());
    let mut is_read = vec![false; tokens.len()];
    for start in 0..tokens.len() {
        // The name of a macro is no part of its value.
        if is_read[start] || tokens.before(start, 1) == "define" {
            continue;
        }
        let Some((expression, next)) = tokens.sum(start, 0) else {
            continue;
        };
        let (mut is_new, mut has_leaves) = (true, false);
        expression.leaves(&mut |leaf| {
            is_new &= !std::mem::replace(&mut is_read[leaf], true);
            has_leaves = true;
        });
        (tokens.siblings(start).take_while(|&at| at < next)).for_each(|at| is_read[at] = true);
        let is_whole = tokens.ends_at(next);
        let is_compiled = is_whole && is_compiled(tokens, start);
        match expression {
            _ if !is_new || !has_leaves => {}
            Expression::Name(name) if is_compiled => {
                compiled.extend(names.find(tokens.at(name), name))
            }
            Expression::Name(_) => {}
            _ => {
                let value = values.of(&expression);
                let target = names.target(start).filter(|_| is_whole);
                sites.extend(value.traits.is_string.then_some(Site {
                    value,
                    target,
                    is_compiled,
                    start,
                }));
            }
        }
    }
    (sites, compiled)
}

/// The texts in capitals that the file replaces in some string, such as `__SIZE__`.
fn placeholders<'a>(tokens: &Tokens<'a>) -> Vec<&'a str> {
    const MOST: usize = 64;
    let needle = |at: usize| {
        let Kind::Text(literal) = tokens.kind(at) else {
            return None;
        };
        let text = &tokens.text[literal.content.clone()];
        let is_first = tokens.before(at, 1) == "(" && tokens.before(at, 2).starts_with("replace");
        let is_capitals = text.len() > 3
            && text.contains(char::is_uppercase)
            && !text.contains(char::is_lowercase);
        (is_first && is_capitals).then_some(text)
    };
    let mut needles: Vec<_> = (0..tokens.len()).filter_map(needle).collect();
    needles.sort_unstable_by_key(|needle| (std::cmp::Reverse(needle.len()), *needle));
    needles.dedup();
    needles.truncate(MOST);
    needles
}

/// Whether the expression at `start` is the code of a shader module, in any binding of WebGPU.
fn is_compiled(tokens: &Tokens, start: usize) -> bool {
    let before = |count| tokens.before(start, count);
    let is_shorthand = tokens.at(start) == "code"
        && matches!(before(1), "{" | ",")
        && *tokens.kind(start + 1) != Kind::Word;
    let is_code = is_shorthand || before(2) == "code" && matches!(before(1), ":" | "=");
    let call = tokens
        .parents(start)
        .take(2)
        .find(|&open| tokens.at(open) == "(");
    let callee = call.map_or("", |open| tokens.before(open, 1));
    (before(2), before(1)) == ("Wgsl", "(")
        || is_code && matches!(callee, "createShaderModule" | "create_shader_module")
}

/// The name of a constant, a field or a property, or of the file whose default export it is.
fn chunk_name<'a>(site: &Site, tokens: &Tokens<'a>, source: &'a Source) -> Option<&'a str> {
    match (site.target, tokens.before(site.start, 1)) {
        (Some(target), _) => Some(tokens.at(target)),
        (None, ":") if *tokens.kind(site.start.wrapping_sub(2)) == Kind::Word => {
            Some(tokens.before(site.start, 2))
        }
        (None, "default") => source.name.rsplit(['/', '\\']).next()?.split('.').next(),
        _ => None,
    }
}

/// The constants that are filled into `shaders`, at any remove.
fn filled_into<'v>(
    shaders: impl Iterator<Item = &'v Value>,
    values: &Values,
) -> FxHashSet<Declaration> {
    let mut pending: Vec<_> = shaders
        .flat_map(|shader| &shader.traits.filled)
        .copied()
        .collect();
    let mut filled = FxHashSet::default();
    while let Some(constant) = pending.pop() {
        if filled.insert(constant)
            && let Some(Some(value)) = values.constants.get(&constant)
        {
            pending.extend(&value.traits.filled);
        }
    }
    filled
}

/// `text` with a last hole called `name`. One without a name is for whatever the host may join to it.
fn open_ended(text: &Mapped, name: &str) -> Mapped {
    let (mut out, end) = (Builder::default(), text.text().len());
    out.append(text);
    out.replace(text, end..end, "\n");
    out.hole(text, end..end, &format!("{HOLE}{name}{HOLE}"));
    out.finish(text)
}
