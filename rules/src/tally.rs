//! A relation whose rows the closing line counts, out of those of another.

use shadelog_datalog::{Annotation, Diagnostic, Program, Relation, Type};

use crate::template::{self, Piece};

/// A relation with an `@[tally("…", of = all, with = lint)]`.
#[derive(Clone, Copy)]
pub struct Tally<'p> {
    /// The first column has the nodes that count.
    pub counted: Relation<'p>,
    /// The first column has all that could.
    pub among: Relation<'p>,
    /// The lint that it is kept with.
    pub lint: Relation<'p>,
}

impl<'p> Tally<'p> {
    /// `relation` as a tally, if it is one.
    pub fn of(program: &'p Program, relation: Relation<'p>) -> Option<Self> {
        let annotation = relation.annotation("tally")?;
        Some(Self {
            counted: relation,
            among: named(program, annotation, "of")?,
            lint: named(program, annotation, "with")
                .filter(|it| it.annotation("lint").is_some())?,
        })
    }

    pub(crate) fn new([counted, among, lint]: [Relation<'p>; 3]) -> Self {
        Self {
            counted,
            among,
            lint,
        }
    }

    /// Its words, for [`sentence`].
    pub fn text(self) -> &'p str {
        let text = self
            .counted
            .annotation("tally")
            .and_then(|it| it.argument(""));
        text.map_or("", |it| it.text)
    }
}

/// The relation that the argument `key` names: that of its own file, or else of its own layer.
fn named<'p>(program: &'p Program, annotation: Annotation, key: &str) -> Option<Relation<'p>> {
    let (name, file) = (annotation.argument(key)?.text, annotation.span().file);
    let layer = program.source(file).layer;
    let find = |is_seen: &dyn Fn(Relation) -> bool| {
        let mut all = program.relations();
        all.find(|&it| is_seen(it) && it.name() == name)
    };
    find(&|it| it.span().file == file)
        .or_else(|| find(&|it| it.layer() == layer))
        .or_else(|| find(&|it| it.is_public()))
}

/// `text` with numbers for `{n}` and `{total}`. `{total:file}` gives "1 file" or "2 files".
pub fn sentence(text: &str, n: usize, total: usize) -> String {
    template::fill(text, |placeholder, sentence| {
        let (name, noun) = placeholder.split_once(':').unwrap_or((placeholder, ""));
        let number = if name == "n" { n } else { total };
        *sentence += &match (noun, number) {
            ("", _) => number.to_string(),
            (_, 1) => format!("1 {noun}"),
            _ => format!("{number} {noun}s"),
        };
    })
}

/// The mistake in the `@[tally]` of `relation`, if it has one and that has any.
pub fn check(program: &Program, relation: Relation, node: Type) -> Option<Diagnostic> {
    let annotation = relation.annotation("tally")?;
    let has_nodes = |it: Relation| it.columns().next().is_some_and(|it| it.of.is_within(node));
    let is_known = |piece| match piece {
        Piece::Placeholder(text) => matches!(text.split(':').next(), Some("n" | "total")),
        other => !matches!(other, Piece::Unclosed),
    };
    let message = match Tally::of(program, relation).filter(|it| !it.text().is_empty()) {
        None => "expected `@[tally(\"…\", of = RELATION, with = LINT)]`",
        Some(it) if !has_nodes(it.counted) || !has_nodes(it.among) => {
            "the first column of both relations of a tally must be a `Node`"
        }
        Some(it) if !template::pieces(it.text()).all(is_known) => {
            "a tally has only `{n}` and `{total}`"
        }
        Some(_) => return None,
    };
    Some(Diagnostic::error(annotation.span(), message))
}
