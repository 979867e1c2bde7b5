//! A fact as a user names it, with `_` for any value.

use crate::check::arrange;
use crate::syntax::ast::{Item, Kind, Term};
use crate::terms::NIL;
use crate::{
    Constructor, Database, Diagnostic, Layer, Primitive, Relation, RelationId, Source, Span, Type,
    syntax,
};

/// A relation, with a value for some of its columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// The relation.
    pub relation: RelationId,
    /// For each column, the cell that it must hold.
    pub cells: Vec<Option<u32>>,
}

/// An argument that is written `_`.
pub struct Blank {
    /// The position of its column.
    pub column: usize,
    /// Where it is written.
    pub span: Span,
}

impl Pattern {
    /// Whether `row`, which is of its relation, has its cells.
    pub fn matches(&self, row: &[u32]) -> bool {
        let mut cells = row.iter().zip(&self.cells);
        cells.all(|(&cell, wanted)| wanted.is_none_or(|wanted| wanted == cell))
    }

    /// Reads the likes of `path(1, _)`. The spans of an error are in `text`, as file 0.
    pub fn parse(text: &str, database: &mut Database) -> Result<Self, Box<Diagnostic>> {
        Self::parse_with_blanks(text, database).map(|(pattern, _)| pattern)
    }

    /// The same, for a caller that fills some of the blanks in itself.
    pub fn parse_with_blanks<'p>(
        text: &str,
        database: &mut Database<'p>,
    ) -> Result<(Self, Vec<Blank>), Box<Diagnostic>> {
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
        let arguments = arrange::columns(relation, atom)?;
        let blank = |(column, term): (usize, &Option<&Term>)| {
            let span = term.filter(|it| matches!(it.kind, Kind::Wildcard))?.span;
            Some(Blank { column, span })
        };
        let blanks = arguments.iter().enumerate().filter_map(blank).collect();
        let cell = |(term, column): (Option<&Term>, crate::Column<'p>)| {
            let given = term.filter(|term| !matches!(term.kind, Kind::Wildcard));
            given
                .map(|term| constant(term, column.of, database))
                .transpose()
        };
        let cells = arguments.into_iter().zip(relation.columns()).map(cell);
        let (relation, cells) = (relation.id(), cells.collect::<Result<_, _>>()?);
        Ok((Self { relation, cells }, blanks))
    }
}

/// The cell for `term`, which must be a constant of the type `of`.
fn constant<'p>(
    term: &Term,
    of: Type<'p>,
    database: &mut Database<'p>,
) -> Result<u32, Box<Diagnostic>> {
    let primitive = of.primitive();
    let mismatch = || {
        let expected = match primitive {
            Primitive::Symbol => "a string".into(),
            Primitive::Record => format!("a `{}`", of.name()),
            _ => "a number".into(),
        };
        Diagnostic::error(term.span, format!("expected {expected} or `_`"))
    };
    let named = |name| {
        of.constructors()
            .find(|it: &Constructor| it.name() == name)
            .ok_or_else(mismatch)
    };
    let (constructor, fields) = match &term.kind {
        Kind::Number(numeral) if numeral.can_be(primitive) => {
            return numeral.cell(primitive, term.span);
        }
        Kind::String(text) if primitive == Primitive::Symbol => return Ok(database.intern(text).0),
        Kind::Nil => return Ok(named(None).map(|_| NIL)?),
        Kind::Record(fields) => (named(None)?, fields),
        Kind::Branch(branch) => (named(Some(branch.name.text))?, &branch.arguments),
        _ => return Err(mismatch().into()),
    };
    let mut cells = Vec::new();
    for (field, declared) in arrange::fields(constructor, fields, term.span)?
        .into_iter()
        .zip(constructor.fields())
    {
        let Some(field) = field.filter(|field| !matches!(field.kind, Kind::Wildcard)) else {
            let error = Diagnostic::error(term.span, "a term in a fact needs all of its fields");
            return Err(error
                .help("`query` finds the rows that match a part")
                .into());
        };
        cells.push(constant(field, declared.of, database)?);
    }
    Ok(database
        .intern_term(constructor, &cells)
        .ok_or_else(mismatch)?)
}
