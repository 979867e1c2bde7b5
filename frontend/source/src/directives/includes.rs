//! `#include`, and the `#import` that pastes a file in once.

use std::ops::Range;
use std::path::Path;

use rustc_hash::FxHashSet;
use shadelog_facts::{HOLE, InputError, Location};

use super::lines::{Directive, Verb, target};
use super::reader::{Reader, fault};
use super::{MOST_INCLUDED_MIB, MOST_INCLUDES, MOST_NESTED, Refusal};
use crate::contents::{declared_names, words};
use crate::{Builder, Extent, Mapped, Skipped, holes};

/// A text's file and its offset there: a file may hold several strings.
type Identity = (String, usize);

#[derive(Default)]
pub(super) struct Includes {
    /// The texts being read, each included by the one before.
    open: Vec<Identity>,
    /// The texts that are not to be read again.
    sealed: FxHashSet<Identity>,
    /// What the texts that were pasted at module scope have declared.
    pasted: FxHashSet<(Identity, String)>,
    count: usize,
    bytes: usize,
}

impl Includes {
    pub fn seal(&mut self, text: &Mapped) {
        self.sealed.insert(identity(text));
    }
}

fn identity(text: &Mapped) -> Identity {
    let Location { source, span, .. } = text.locate(0..0);
    (source.name.clone(), span.start)
}

impl Reader<'_> {
    pub fn has_included(&self) -> bool {
        self.includes.bytes > 0
    }

    pub fn include(
        &mut self,
        from: &Mapped,
        directive: &Directive,
        out: &mut Builder,
    ) -> Result<(), Refusal> {
        let (at, is_import) = (directive.whole.clone(), directive.verb == Verb::Import);
        let site = from.locate(at.clone());
        self.includes.count += 1;
        if self.includes.count > MOST_INCLUDES {
            let message = format!("the shader includes or imports more than {MOST_INCLUDES} times");
            return Err(fault(from, at, message));
        }
        let named = target(from.text(), directive.rest.clone());
        let name = named.map(|range| &from.text()[range]);
        let module = name.filter(|_| is_import);
        let module = module.and_then(|name| self.environment.module(&site.source, name));
        let text = match (name, module) {
            (None, _) if !is_import => {
                return self.unknown_text(from, at, "its name is not a plain path", out);
            }
            (Some(name), _) if name.contains(HOLE) => {
                return self.unknown_text(from, at, "the host fills in its name", out);
            }
            (Some(name), Some(module)) if is_pasted(from.text(), name, &module.text) => {
                Mapped::of(&module)
            }
            (Some(name), None) if !name.contains("::") && !is_qualifier(from.text(), name) => {
                let found = self.environment.include(&site.source, name);
                match found.map_err(|refusal| placed(refusal, &site))? {
                    Some(text) => text,
                    None if self.is_string || Path::new(name).extension().is_none() => {
                        let why = format!("no file or string is named `{name}`");
                        return self.unknown_text(from, at, &why, out);
                    }
                    None => return Err(fault(from, at, format!("there is no file `{name}`"))),
                }
            }
            _ => {
                if let Some(name) = name.filter(|name| self.may_be_pasted(from, &site, name)) {
                    let why = format!("no file is the module `{name}`");
                    return self.unknown_text(from, at, &why, out);
                }
                let imports = self.imports.get_or_insert_default();
                return Ok(imports.read(from, directive.rest.clone())?);
            }
        };
        if is_import {
            self.includes.seal(from);
        }
        if !self.includes.sealed.contains(&identity(&text)) {
            if is_import {
                self.includes.seal(&text);
            }
            self.paste(&text.borrowed(&site), site, out)?;
        }
        Ok(())
    }

    /// Whether `name` is an absent module that is imported for its bare names, as Bevy once allowed.
    fn may_be_pasted(&self, from: &Mapped, site: &Location, name: &str) -> bool {
        let is_absent = |name| self.environment.module(&site.source, name).is_none();
        name.split_once("::").is_some_and(|(package, module)| {
            let text = from.text();
            let is_used = |(at, _): (usize, &str)| {
                let is_whole = words(&text[at..]).next() == Some((0, module));
                is_whole
                    && !text[..at].ends_with(|c: char| c.is_alphanumeric() || "_:.".contains(c))
                    && text[at + module.len()..].starts_with(['(', '.', ',', ')', ';', '>', '['])
            };
            !module.contains("::")
                && !package.contains('"')
                && !text.contains("::{")
                && !is_qualifier(text, name)
                && is_absent(name)
                && is_absent(package)
                && !text.match_indices(module).any(is_used)
        })
    }

    fn paste(&mut self, text: &Mapped, site: Location, out: &mut Builder) -> Result<(), Refusal> {
        let (includes, own) = (&mut self.includes, identity(text));
        includes.bytes += text.text().len();
        // A guard ends a cycle at its second turn.
        let excess = if includes.open.iter().filter(|open| **open == own).count() > 1 {
            Some(format!(
                "`{}` includes itself, in a cycle that no guard ends",
                own.0
            ))
        } else if includes.open.len() >= MOST_NESTED {
            Some(format!(
                "includes are nested more than {MOST_NESTED} levels deep"
            ))
        } else if includes.bytes > MOST_INCLUDED_MIB << 20 {
            Some(format!(
                "the shader includes more than {MOST_INCLUDED_MIB} MiB"
            ))
        } else {
            None
        };
        if let Some(message) = excess {
            return Err(InputError::new(message).at(site).into());
        }
        includes.open.push(own.clone());
        let (mut inner, is_module_scope) = (Builder::default(), self.braces == 0);
        self.read(text, &mut inner)?;
        self.includes.open.pop();
        // The same declarations twice are never meant: many hosts include a file only once.
        let names = declared_names(inner.text()).filter(|_| is_module_scope);
        let news = names.map(|name| self.includes.pasted.insert((own.clone(), name.to_owned())));
        if news.reduce(|a, b| a | b).unwrap_or(true) {
            let end = text.text().len();
            inner.replace(text, end..end, "\n");
            out.append(&inner.finish(text));
        }
        Ok(())
    }

    /// Leaves a hole for an include that only the host can answer.
    pub fn unknown_text(
        &mut self,
        from: &Mapped,
        at: Range<usize>,
        why: &str,
        out: &mut Builder,
    ) -> Result<(), Refusal> {
        let reason = format!("what depends on this line is not analysed: {why}");
        let skipped = Skipped::new(Extent::Part, from.locate(at.clone()), reason);
        self.remarks.skipped.push(skipped);
        self.remarks.is_open = true;
        if self.braces > 0 {
            out.hole(from, at, &holes::stand_in("include"));
        }
        Ok(())
    }
}

/// Whether `text` uses the module `name` before a `::`.
fn is_qualifier(text: &str, name: &str) -> bool {
    let last = name.rsplit("::").next().unwrap_or(name);
    let mut uses = text
        .match_indices(last)
        .map(|(at, _)| &text[at + last.len()..]);
    uses.any(|rest| rest.trim_start_matches('"').starts_with("::"))
}

/// Whether `text` uses the names of `module` bare, as it could before naga_oil had paths.
pub fn is_pasted(text: &str, name: &str, module: &str) -> bool {
    if is_qualifier(text, name) || text.contains("::{") {
        return false;
    }
    let mut theirs: FxHashSet<_> = declared_names(module).collect();
    declared_names(text).for_each(|own| _ = theirs.remove(own));
    // One that is named in a path is imported on its own.
    let uses: Vec<_> = words(text)
        .filter(|(_, word)| theirs.contains(word))
        .collect();
    !uses.is_empty() && uses.iter().all(|&(at, _)| !text[..at].ends_with("::"))
}

fn placed(refusal: Refusal, site: &Location) -> Refusal {
    match refusal {
        Refusal::Fault(error) if error.location.is_none() => error.at(site.clone()).into(),
        other => other,
    }
}
