//! Takes what a front end says of preprocessed texts back to the files.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use shadelog_facts::{
    Change, Edit, Facts, Fragment, HOLE, InputError, Location, Mention, Module, Node, Origin,
    Splice, Suppression, Target, TooLarge, abridge,
};

use crate::directives::JOINT;
use crate::tokens::Tokens;
use crate::{Mapped, Shader};

/// The maps of all the texts that one module was made from.
pub struct Maps {
    shaders: Vec<Arc<Shader>>,
    spellings: OnceLock<FxHashMap<String, String>>,
}

impl Maps {
    /// The maps of `shaders`.
    pub fn new(mut shaders: Vec<Arc<Shader>>) -> Self {
        shaders.retain(|shader| !shader.text.is_file());
        let spellings = OnceLock::new();
        Self { shaders, spellings }
    }

    /// `module`, with all its places and words as they were typed.
    pub fn module(self, mut module: Module) -> Module {
        if self.shaders.is_empty() {
            return module;
        }
        module.errors = self.errors(module.errors);
        let each = module.suppressions.into_iter();
        module.suppressions = each.flat_map(|one| self.suppression(one)).collect();
        module.origin = Box::new(Typed {
            made: module.origin,
            maps: self,
        });
        module
    }

    /// `errors`, with their places and words as they were typed.
    pub fn errors(&self, errors: Vec<InputError>) -> Vec<InputError> {
        let note = |(note, at)| (self.respell(note), self.locate(at));
        let each = errors.into_iter().map(|error| InputError {
            message: self.respell(error.message),
            help: error.help.map(|help| self.respell(help)),
            location: error.location.map(|at| self.locate(at)),
            notes: error.notes.into_iter().map(note).collect(),
            meant: error.meant.and_then(|edit| self.name(*edit)),
        });
        each.collect()
    }

    /// `made`, which writes a name, where that is typed.
    fn name(&self, made: Edit) -> Option<Box<Edit>> {
        let typed = self.rewrite(Splice::new(made.at, made.text.clone()))?;
        let [Splice { at, .. }] = typed.try_into().ok()?;
        (!made.text.contains([HOLE, JOINT])).then(|| Box::new(Edit { at, ..made }))
    }

    fn rewrite(&self, made: Splice) -> Option<Vec<Splice>> {
        match self.map_of(&made.at) {
            Some(text) => text.rewrite(made),
            None => Some(vec![made]),
        }
    }

    fn map_of(&self, place: &Location) -> Option<&Mapped> {
        let mut texts = self.shaders.iter().map(|shader| &shader.text);
        texts.find(|text| Arc::ptr_eq(text.source(), &place.source))
    }

    fn locate(&self, place: Location) -> Location {
        match self.map_of(&place) {
            Some(text) => text.locate(place.span),
            None => place,
        }
    }

    /// One request may cover stretches of several files.
    fn suppression(&self, made: Suppression) -> Vec<Suppression> {
        let Some(text) = self.map_of(&made.range) else {
            return vec![made];
        };
        // A name that a macro supplies is typed nowhere, and only its text matters.
        let lint = Some(self.locate(made.lint.clone()));
        let lint = lint.filter(|typed| typed.text() == made.lint.text());
        let each = text.stretches(made.range.span).into_iter();
        each.map(|range| Suppression {
            lint: lint.as_ref().unwrap_or(&made.lint).clone(),
            severity: made.severity,
            range,
        })
        .collect()
    }

    /// `words` with what was typed in place of the identifiers that were made up.
    fn respell(&self, words: String) -> String {
        if !words.contains([HOLE, JOINT]) {
            return words;
        }
        let spellings = self.spellings.get_or_init(|| {
            let mut all = FxHashMap::default();
            for Shader { text, remarks } in self.shaders.iter().map(Arc::as_ref) {
                all.extend(remarks.spellings.iter().cloned());
                for (range, typed) in text.holes() {
                    let typed = || abridge(typed.text().lines().next().unwrap_or_default(), 40);
                    all.entry(text.text()[range].to_owned())
                        .or_insert_with(typed);
                }
            }
            all
        });
        let typed = |made: &str| spellings.get(made).cloned();
        let words = words.replace(&format!("package::m{JOINT}"), &format!("m{JOINT}"));
        let each = Tokens::all(&words).map(|token| {
            // A stand-in may be only part of a word, as in `${n}u`.
            let parts = token.text.split(HOLE).enumerate();
            let parts = parts.map(|(index, part)| match index % 2 {
                0 => part.to_owned(),
                _ => typed(&format!("{HOLE}{part}{HOLE}")).unwrap_or_else(|| part.to_owned()),
            });
            typed(token.text).unwrap_or_else(|| parts.collect())
        });
        each.collect()
    }
}

struct Typed {
    made: Box<dyn Origin>,
    maps: Maps,
}

impl Typed {
    /// The top of a module may be in an included file, or under a flag. Then `change` goes to the
    /// top of the file of `node`, and not where it is `typed`.
    fn above_directives(
        &self,
        node: Node,
        change: &Change,
        typed: Option<Vec<Splice>>,
    ) -> Option<Vec<Splice>> {
        let (made, mut top) = (self.made.locate(node)?, self.locate(node)?);
        let is_first = |it: &Vec<Splice>| {
            let at = &it[0].at;
            at.source.name == top.source.name && !has_directive(&at.source.text[..at.span.start])
        };
        if typed.as_ref().is_some_and(is_first)
            || !self.maps.map_of(&made).is_some_and(Mapped::starts_in_file)
        {
            return typed;
        }
        top.span = 0..0;
        Some(vec![Splice::new(top, self.spell(&change.code)? + "\n")])
    }
}

fn has_directive(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with('#'))
}

impl Origin for Typed {
    fn model(&self, facts: &mut Facts) -> Result<(), TooLarge> {
        self.made.model(facts)
    }

    fn value(&self, node: Node) -> Option<String> {
        self.made.value(node)
    }

    fn mentions(&self) -> Vec<Mention> {
        let typed = |made: Mention| Mention {
            at: self.maps.locate(made.at),
            of: made.of,
            declared: made.declared.map(|at| self.maps.locate(at)),
        };
        self.made.mentions().into_iter().map(typed).collect()
    }

    fn locate(&self, node: Node) -> Option<Location> {
        Some(self.maps.locate(self.made.locate(node)?))
    }

    fn extent(&self, node: Node) -> Option<Location> {
        Some(self.maps.locate(self.made.extent(node)?))
    }

    fn rewrite(&self, change: &Change) -> Option<Vec<Splice>> {
        let is_made_up =
            |it: &Fragment| matches!(it, Fragment::Text(text) if text.contains([HOLE, JOINT]));
        let made = (!change.code.iter().any(is_made_up)).then(|| self.made.rewrite(change))??;
        let typed: Option<Vec<_>> = made.into_iter().map(|it| self.maps.rewrite(it)).collect();
        let typed = typed.map(|it| it.concat());
        match change.target {
            Target::Top(node) => self.above_directives(node, change, typed),
            _ => typed,
        }
    }

    fn spell(&self, code: &[Fragment]) -> Option<String> {
        Some(self.maps.respell(self.made.spell(code)?))
    }

    fn describe(&self, node: Node) -> Option<String> {
        Some(self.maps.respell(self.made.describe(node)?))
    }
}
