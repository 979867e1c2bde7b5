//! Which forms of module a relation applies to.

use std::fmt;
use std::sync::PoisonError;

use rustc_hash::FxHashMap;
use shadelog_datalog::{Relation, RelationId, Rule, Symbol};
use shadelog_facts::Format;

use crate::{Analysis, Lint, Rules};

/// A set of formats. It shows as their names, such as `WGSL, naga IR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Formats(u8);

impl Formats {
    const NONE: Self = Self(0);
    const ALL: Self = Self((1 << Format::ALL.len()) - 1);

    fn of(formats: impl IntoIterator<Item = Format>) -> Self {
        let bit = |format| Format::ALL.iter().position(|&it| it == format);
        let bits = formats.into_iter().filter_map(bit);
        Self(bits.fold(0, |all, bit| all | 1 << bit))
    }

    /// What `@[formats]` says of `relation`.
    pub fn declared(relation: Relation) -> Option<Self> {
        let words = relation.annotation("formats")?.arguments();
        Some(Self::of(words.filter_map(|it| Format::from_word(it.text))))
    }

    /// Whether `format` is one of these.
    pub fn contains(self, format: Format) -> bool {
        self.0 & Self::of([format]).0 != 0
    }
}

impl fmt::Display for Formats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let members = Format::ALL.iter().filter(|&&it| self.contains(it));
        f.write_str(&Vec::from_iter(members.map(|&it| title(it))).join(", "))
    }
}

/// What people call `format`.
pub fn title(format: Format) -> &'static str {
    match format {
        Format::Wgsl => "WGSL",
        Format::Naga => "naga IR",
        Format::Spirv => "SPIR-V",
    }
}

impl Rules {
    /// The formats that `relation` declares, or else those for which it has a rule whose atoms all apply.
    pub fn formats(&self, relation: Relation) -> Formats {
        let mut answers = self.formats.lock().unwrap_or_else(PoisonError::into_inner);
        *answers
            .entry(relation.id())
            .or_insert_with(|| self.infer(relation))
    }

    fn infer(&self, relation: Relation) -> Formats {
        let (mut known, mut derived) = (FxHashMap::default(), Vec::new());
        let mut pending = vec![relation.id()];
        while let Some(id) = pending.pop() {
            known.entry(id).or_insert_with(|| {
                let relation = self.program().relation(id);
                given(relation).unwrap_or_else(|| {
                    pending.extend(relation.rules().flat_map(Rule::premises));
                    derived.push(relation);
                    Formats::NONE
                })
            });
        }
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for relation in derived.iter().rev() {
                if known[&relation.id()] != Formats::ALL {
                    let rules = relation.rules().map(|rule| self.of_rule(rule, &known).0);
                    let formats = Formats(rules.fold(0, |all, more| all | more));
                    has_grown |= known.insert(relation.id(), formats) != Some(formats);
                }
            }
        }
        // What is empty for every format is so for another reason.
        Some(known[&relation.id()])
            .filter(|&it| it != Formats::NONE)
            .unwrap_or(Formats::ALL)
    }

    /// A relation that the rules of `relation` name, and that does not apply to `format`.
    pub fn obstacle<'r>(&'r self, relation: Relation<'r>, format: Format) -> Option<Relation<'r>> {
        let premises = relation.rules().flat_map(Rule::premises);
        premises
            .map(|id| self.program().relation(id))
            .find(|&it| it.id() != relation.id() && !self.formats(it).contains(format))
    }

    fn of_rule(&self, rule: Rule, known: &FxHashMap<RelationId, Formats>) -> Formats {
        let named = rule.constants_given(self.id_of(shadelog_facts::Relation::ModuleFormat));
        let text = |cell| self.program().symbols().text(Symbol(cell));
        let named = named.map(|cell| Formats::of(Format::from_word(text(cell))));
        let all = rule.premises().map(|id| known[&id]).chain(named);
        Formats(all.fold(Formats::ALL.0, |common, more| common & more.0))
    }
}

impl Analysis<'_> {
    /// Whether `lint` may run here: it declares no formats, or that of the module among them.
    pub(crate) fn is_meant_for(&self, lint: Lint) -> bool {
        Formats::declared(lint.relation()).is_none_or(|formats| {
            let id = self.rules.id_of(shadelog_facts::Relation::ModuleFormat);
            let words = self.database.rows(id).map(|row| self.symbol(row[0]));
            words
                .filter_map(Format::from_word)
                .all(|it| formats.contains(it))
        })
    }
}

/// The formats of `relation`, unless its rules decide them.
fn given(relation: Relation) -> Option<Formats> {
    let has_own_rows = relation.has_facts() || relation.rules().next().is_none();
    Formats::declared(relation).or(has_own_rows.then_some(Formats::ALL))
}
