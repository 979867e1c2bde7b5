//! A fact as a user names it, with `_` for any value.

use crate::check::counted;
use crate::syntax::ast::{Atom, Item, Kind, Term};
use crate::{Database, Diagnostic, Layer, Primitive, Relation, RelationId, Source, Span, syntax};

/// A relation, with a value for some of its columns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    /// The relation.
    pub relation: RelationId,
    /// For each column, the cell that it must hold.
    pub cells: Vec<Option<u32>>,
}

impl Pattern {
    /// Reads the likes of `path(1, _)`. The spans of an error are in `text`, as file 0.
    pub fn parse(text: &str, database: &mut Database) -> Result<Self, Box<Diagnostic>> {
        let mut errors = Vec::new();
        let file = syntax::parse(
            0,
            Source {
                name: "",
                text,
                layer: Layer::Query,
            },
            &mut errors,
        );
        let Some(Item::Query(Term {
            kind: Kind::Atom(atom),
            ..
        })) = file.items.first()
        else {
            let span = Span {
                file: 0,
                start: 0,
                end: text.len() as u32,
            };
            return Err(errors
                .pop()
                .unwrap_or(Diagnostic::error(
                    span,
                    "expected one fact, such as `path(1, _)`",
                ))
                .into());
        };
        let (program, name) = (database.program(), atom.name);
        let relation = program.relation_named(name.text).ok_or_else(|| {
            let error = Diagnostic::error(name.span, format!("unknown relation `{}`", name.text));
            error.suggest(name.text, program.relations().map(Relation::name))
        })?;
        check_arity(relation, atom).map_or(Ok(()), Err)?;

        let mut cells = Vec::new();
        for (term, column) in atom.arguments.iter().zip(relation.columns()) {
            cells.push(match (&term.kind, column.of.primitive()) {
                (Kind::Wildcard, _) => None,
                (&Kind::Number(number), Primitive::Number) => {
                    Some(narrow(number, term.span)?.cast_unsigned())
                }
                (Kind::String(text), Primitive::Symbol) => Some(database.intern(text).0),
                (_, primitive) => {
                    let expected = if primitive == Primitive::Number {
                        "a number"
                    } else {
                        "a string"
                    };
                    return Err(Diagnostic::error(
                        term.span,
                        format!("expected {expected} or `_`"),
                    )
                    .into());
                }
            });
        }
        Ok(Self {
            relation: relation.id(),
            cells,
        })
    }
}

/// An error, unless `atom` has an argument for each column of `relation`.
pub(crate) fn check_arity(relation: Relation, atom: &Atom) -> Option<Diagnostic> {
    let (name, arity, given) = (
        relation.name(),
        relation.columns().len(),
        atom.arguments.len(),
    );
    (arity != given).then(|| {
        Diagnostic::error(
            atom.span,
            format!("`{name}` has {}, not {given}", counted(arity, "column")),
        )
        .help(format!("it is declared as `{}`", relation.signature()))
    })
}

pub(crate) fn narrow(number: i64, span: Span) -> Result<i32, Box<Diagnostic>> {
    i32::try_from(number).map_err(|_| {
        let error = Diagnostic::error(span, "this number does not fit in 32 bits");
        error
            .help("numbers are signed; write one with the top bit set in hexadecimal")
            .into()
    })
}
