//! A checked and planned program, held flat so that a stored one loads without work.

mod constructors;
mod data;
mod inputs;
mod packed;
mod pool;
mod shelf;
mod view;

use std::borrow::Cow;

pub use constructors::Constructor;
pub(crate) use data::*;
pub use data::{ArgumentKind, Direction, Primitive, RelationId, RuleId};
pub(crate) use inputs::Inputs;
pub use packed::{pack_image, unpack_image};
pub(crate) use pool::{List, Pool, Text, pools, records};
pub(crate) use shelf::Shelf;
pub use view::{Annotation, Argument, Column, Directive, Relation, Rule, Type, Variable};

use crate::demand::Extent;
use crate::plan::Code;
use crate::{Layer, Source, Span, Symbols};

/// Rule files that have passed every check, ready to run in a [`Database`](crate::Database).
#[derive(Clone, Default)]
pub struct Program {
    /// The sources, then every string that is not a part of them.
    pub(crate) text: Cow<'static, str>,
    pub(crate) symbols: Symbols,
    pub(crate) data: Data,
    pub(crate) code: Code,
}

/// The symbols and terms of a [`Database`](crate::Database).
pub struct Interned {
    pub(crate) symbols: Symbols,
    pub(crate) terms: Vec<u32>,
}

impl Program {
    /// Every relation, in order of declaration.
    pub fn relations(&self) -> impl Iterator<Item = Relation<'_>> {
        let all = (0..).zip(self.data.relations.iter());
        all.filter(|(_, relation)| relation.extent != Extent::Keys)
            .map(|(id, _)| self.relation(RelationId(id)))
    }

    /// A number above every [`RelationId::index`]. Not all below it are of declared relations.
    pub fn relation_bound(&self) -> usize {
        self.data.relations.len()
    }

    /// The relation with this id.
    pub fn relation(&self, id: RelationId) -> Relation<'_> {
        Relation::new(self, id)
    }

    /// The relation that a user most likely means by `name`: their own, else a public one, else
    /// a private one.
    pub fn relation_named(&self, name: &str) -> Option<Relation<'_>> {
        self.relations()
            .filter(|relation| relation.name() == name && relation.layer() != Layer::Query)
            .min_by_key(|relation| (relation.layer() != Layer::User, !relation.is_public()))
    }

    /// The relation that holds the answers to the source of layer [`Layer::Query`].
    pub fn query(&self) -> Option<Relation<'_>> {
        self.relations()
            .last()
            .filter(|relation| relation.layer() == Layer::Query)
    }

    /// Every rule. One with several heads or with disjunctions counts once for each alternative.
    pub fn rules(&self) -> impl Iterator<Item = Rule<'_>> {
        self.relations().flat_map(Relation::rules)
    }

    /// The rule with this id.
    pub fn rule(&self, id: RuleId) -> Rule<'_> {
        Rule::new(self, id)
    }

    /// The primitive types, then every declared one.
    pub fn types(&self) -> impl Iterator<Item = Type<'_>> {
        (0..self.data.types.len() as u32).map(|id| Type::new(self, TypeId(id)))
    }

    /// The `.input`, `.output` and `.printsize` directives, one for each relation that they name.
    pub fn directives(&self) -> impl Iterator<Item = Directive<'_>> {
        self.data
            .directives
            .iter()
            .map(|data| Directive::new(self, data))
    }

    /// The files that this was compiled from.
    pub fn sources(&self) -> impl ExactSizeIterator<Item = Source<'_>> {
        (0..self.data.files.len() as u32).map(|file| self.source(file))
    }

    /// The file that [`Span::file`] refers to.
    pub fn source(&self, file: u32) -> Source<'_> {
        let file = &self.data.files[file];
        Source {
            name: self.str(file.name),
            text: self.str(file.text),
            layer: file.layer,
        }
    }

    /// The symbols that it mentions. Those that types list with `@[values]` come first.
    pub fn symbols(&self) -> &Symbols {
        &self.symbols
    }

    /// Takes in the symbols and terms of a database, whose rows can then be given to later ones.
    pub fn adopt(&mut self, Interned { symbols, terms }: Interned) {
        self.symbols = symbols;
        *self.data.terms.edit() = terms;
    }

    /// The text at `span`.
    pub fn text(&self, span: Span) -> &str {
        &self.source(span.file).text[span.range()]
    }

    /// For each relation, by [`RelationId::index`], whether computing and proving `goals` may
    /// read it.
    pub fn reads(&self, goals: impl IntoIterator<Item = RelationId>) -> Vec<bool> {
        let mut read = vec![false; self.data.relations.len()];
        let mut pending: Vec<_> = goals.into_iter().collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut read[id.index()], true) {
                let others = &self.data.relation_ids[self.data.relations[id.0].reads];
                pending.extend(others.iter().filter(|other| !read[other.index()]));
            }
        }
        read
    }

    /// The two parts that [`Program::from_image`] takes, for a machine of the same byte order.
    pub fn into_image(mut self) -> (Vec<u8>, String) {
        for symbol in std::mem::take(&mut self.symbols).texts() {
            let text = self.add_text(symbol);
            self.data.symbols.add([text]);
        }
        let mut words = Vec::new();
        self.data.write(&mut words);
        self.code.write(&mut words);
        (words, self.text.into_owned())
    }

    /// Borrows a stored program. `words` must be aligned to four bytes.
    pub fn from_image(mut words: &'static [u8], text: &'static str) -> Option<Self> {
        let (data, code) = (Data::read(&mut words)?, Code::read(&mut words)?);
        let mut symbols = Symbols::with_capacity(data.symbols.len() + 200);
        for symbol in data.symbols.iter() {
            symbols.intern(text.get(symbol.range())?);
        }
        Some(Self {
            text: Cow::Borrowed(text),
            symbols,
            data,
            code,
        })
    }

    pub(crate) fn str(&self, text: Text) -> &str {
        &self.text[text.range()]
    }

    pub(crate) fn add_text(&mut self, text: &str) -> Text {
        let start = self.text.len();
        self.text.to_mut().push_str(text);
        Text::new(start..self.text.len())
    }

    /// Copies the text at `span`, so that a run which reads only names loads no page of a source.
    pub(crate) fn copy_text(&mut self, span: Span) -> Text {
        let (file, start) = (
            self.data.files[span.file].text.range().start,
            self.text.len(),
        );
        let text = self.text.to_mut();
        text.extend_from_within(file + span.start as usize..file + span.end as usize);
        Text::new(start..text.len())
    }
}
