//! naga_oil's imports, which are rewritten as WESL's.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{InputError, Location, Source};

use super::{Environment, MOST_NESTED, Refusal};
use crate::contents::declared_names;
use crate::shader::Remarks;
use crate::tokens::{Kind, Token, Tokens};
use crate::{Builder, Extent, Mapped, Skipped, holes};

/// The names that `#import` has bound.
#[derive(Default)]
pub(super) struct Imports(FxHashMap<String, Vec<Import>>);

struct Import {
    /// Of a module, or of an item.
    path: String,
    place: Location,
}

/// Stands for what a module's name may hold and an identifier may not.
pub(crate) const JOINT: char = '·';

impl Imports {
    /// Takes in the `#import` whose verb is followed by `rest`.
    pub fn read(&mut self, from: &Mapped, rest: Range<usize>) -> Result<(), InputError> {
        let fault = |at, message: &str| Err(InputError::new(message).at(from.locate(at)));
        let text = from.text();
        let mut tokens = Tokens::new(text, rest.clone());
        let (mut prefixes, mut is_item_list) = (Vec::<String>::new(), false);
        while let Some(token) = tokens.next_solid() {
            match token.text {
                "," | ";" => continue,
                "}" if prefixes.pop().is_some() => continue,
                _ if token.kind == Kind::Word || token.text == "\"" => {}
                other => {
                    return fault(token.range(), &format!("unexpected `{other}` in an import"));
                }
            }
            let written = path(token, &mut tokens);
            let prefix = prefixes.last().map_or("", String::as_str);
            let path = [prefix, &text[written.clone()]].concat();
            if prefixes.len() >= MOST_NESTED || path.len() > 1024 {
                return fault(written, "this import's path is too long");
            }
            if path.ends_with("::") && tokens.eat("{") {
                prefixes.push(path);
                continue;
            }
            let name = match tokens.eat("as").then(|| tokens.next_solid()) {
                Some(Some(name)) if name.kind == Kind::Word => name.text,
                Some(_) => return fault(written, "expected a name after `as`"),
                None => path.rsplit("::").next().unwrap_or_default(),
            };
            // The older form is `#import module item, item`.
            let next = tokens.clone().next_solid();
            if prefixes.is_empty() && next.is_some_and(|next| next.kind == Kind::Word) {
                prefixes.push(path + "::");
                is_item_list = true;
                continue;
            }
            let known = self.0.entry(name.to_owned()).or_default();
            if known.len() < 2 && known.iter().all(|other| other.path != path) {
                let place = from.locate(written);
                known.push(Import { path, place });
            }
        }
        if prefixes.len() > is_item_list.into() {
            return fault(rest, "this import has no closing `}`");
        }
        Ok(())
    }

    /// `text` with WESL's imports for the names that it uses, and WESL's paths for naga_oil's.
    pub fn link(
        &self,
        text: &Mapped,
        environment: &dyn Environment,
        remarks: &mut Remarks,
    ) -> Result<Mapped, Refusal> {
        let mut linker = Linker {
            text,
            environment,
            remarks,
            packages: FxHashMap::default(),
        };
        let declared: FxHashSet<_> = declared_names(text.text()).collect();
        let (mut body, mut copied) = (Builder::default(), 0);
        let mut used = BTreeMap::new();
        let mut tokens = Tokens::all(text.text());
        let mut before = ["", ""];
        while let Some(token) = tokens.next_solid() {
            let earlier = before;
            before = [earlier[1], token.text];
            if (token.kind != Kind::Word && token.text != "\"") || matches!(earlier[1], "." | "@") {
                continue;
            }
            let range = path(token, &mut tokens);
            let written = &text.text()[range.clone()];
            let (first, others) = written.split_at(written.find("::").unwrap_or(written.len()));
            let mut next = tokens.clone().solid().map(|next| next.text);
            let replacement = match (first, next.next()) {
                ("virtual" | "override", Some("fn")) => String::new(),
                _ if earlier == ["override", "fn"] => linker.overriding(written, range.clone()),
                _ if others.is_empty() => {
                    if self.0.contains_key(first) && !declared.contains(first) {
                        used.entry(first).or_insert(range);
                    }
                    continue;
                }
                _ => {
                    let (path, place) = match self.only(first, text.locate(range.clone()))? {
                        Some(import) => (import.path.clone() + others, import.place.clone()),
                        None => (written.to_owned(), text.locate(range.clone())),
                    };
                    (linker.item(&path, place)).unwrap_or_else(|| holes::stand_in(written))
                }
            };
            body.copy(text, copied..range.start);
            body.replace(text, range.clone(), &replacement);
            copied = range.end;
        }
        body.copy(text, copied..text.text().len());

        let mut out = Builder::default();
        for (name, range) in used {
            let import = self.only(name, text.locate(range.clone()))?;
            let Some(Import { path, place }) = import.filter(|import| import.path.contains("::"))
            else {
                continue;
            };
            // A local may be named as a module is.
            if linker.module(path, place).is_some() {
                continue;
            }
            match linker.item(path, place.clone()) {
                Some(item) => {
                    let line = format!("import {item} as {name};\n");
                    out.replace(&Mapped::of(&place.source), place.span.clone(), &line);
                }
                None => _ = linker.remarks.absent.insert(name.to_owned()),
            }
        }
        out.append(&body.finish(text));
        Ok(out.finish(text))
    }

    /// The import of `name`, which is used at `place`. Two are a fault only where they are used.
    fn only(&self, name: &str, place: Location) -> Result<Option<&Import>, InputError> {
        match self.0.get(name).map_or(&[][..], Vec::as_slice) {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            several => {
                let note = |one: &Import| (format!("it may be `{}`", one.path), one.place.clone());
                Err(InputError {
                    notes: several.iter().map(note).collect(),
                    ..InputError::new(format!("`{name}` is imported from two modules")).at(place)
                })
            }
        }
    }
}

struct Linker<'a> {
    text: &'a Mapped,
    environment: &'a dyn Environment,
    remarks: &'a mut Remarks,
    /// For each module that was sought, the identifier that it goes by, if it was found.
    packages: FxHashMap<String, Option<String>>,
}

impl Linker<'_> {
    fn module(&self, name: &str, place: &Location) -> Option<Arc<Source>> {
        match name.strip_prefix('"') {
            Some(quoted) => self
                .environment
                .original(&place.source, quoted.strip_suffix('"')?),
            None => self.environment.module(&place.source, name),
        }
    }

    /// WESL's path for the item `path`, or `None` if its module is absent.
    fn item(&mut self, path: &str, place: Location) -> Option<String> {
        let (module, item) = path.rsplit_once("::")?;
        if !self.packages.contains_key(module) {
            let identifier = self.module(module, &place).map(|file| {
                let identifier = self.identifier(module);
                self.remarks.modules.push((identifier.clone(), file));
                identifier
            });
            if identifier.is_none() {
                let reason = format!(
                    "what depends on the module `{module}` is not analysed: no file has that name"
                );
                let help = "list the folder that holds it under [packages] in shadelog.toml";
                let skipped = Skipped::new(Extent::Part, place, reason);
                self.remarks.skipped.push(skipped.with_help(help));
            }
            self.packages.insert(module.to_owned(), identifier);
        }
        let identifier = self.packages[module].as_ref()?;
        Some(format!("package::{identifier}::{item}"))
    }

    /// A name of its own for the function that overrides `written`.
    fn overriding(&mut self, written: &str, range: Range<usize>) -> String {
        let reason = format!("calls of `{written}` are analysed without this override");
        let skipped = Skipped::new(Extent::Part, self.text.locate(range), reason);
        self.remarks.skipped.push(skipped);
        let identifier = self.identifier(written);
        self.remarks
            .dormant
            .extend([written.to_owned(), identifier.clone()]);
        identifier
    }

    fn identifier(&mut self, path: &str) -> String {
        let fitted = |c: char| if c.is_ascii_alphanumeric() { c } else { JOINT };
        let identifier: String = ['m', JOINT]
            .into_iter()
            .chain(path.chars().map(fitted))
            .collect();
        let spelling = (identifier.clone(), path.to_owned());
        self.remarks.spellings.push(spelling);
        identifier
    }
}

/// Reads a path that starts with `first`, a word or a quote. It may end with `::`.
fn path(first: Token, tokens: &mut Tokens) -> Range<usize> {
    if first.text == "\"" {
        let rest = tokens.rest();
        let close = rest
            .find(['"', '\n'])
            .filter(|&at| rest[at..].starts_with('"'));
        tokens.at += close.map_or(0, |at| at + 1);
    }
    while tokens.rest().starts_with("::") {
        tokens.at += 2;
        let word = tokens.clone().next().filter(|next| next.kind == Kind::Word);
        tokens.at += word.map_or(0, |word| word.text.len());
    }
    first.start..tokens.at
}
