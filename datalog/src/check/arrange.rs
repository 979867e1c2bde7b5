//! Puts arguments in the order of their columns or fields, which they may name.

use super::counted;
use crate::syntax::ast::{Atom, Kind, Term};
use crate::{Column, Constructor, Diagnostic, Relation, Span};

/// An argument for each column or field, or `None` where those that are named leave it out.
pub type Arranged<'a, 's> = Result<Vec<Option<&'a Term<'s>>>, Box<Diagnostic>>;

pub fn columns<'a, 's>(relation: Relation, atom: &'a Atom<'s>) -> Arranged<'a, 's> {
    let owner = || (format!("`{}`", relation.name()), relation.signature());
    arrange(
        relation.columns(),
        "column",
        owner,
        &atom.arguments,
        atom.span,
    )
}

pub fn fields<'a, 's>(
    constructor: Constructor,
    arguments: &'a [Term<'s>],
    span: Span,
) -> Arranged<'a, 's> {
    let name = || {
        constructor
            .name()
            .map_or("this record".into(), |name| format!("`${name}`"))
    };
    arrange(
        constructor.fields(),
        "field",
        || (name(), constructor.signature()),
        arguments,
        span,
    )
}

/// `owner` gives the words for what has the `slots`, and its signature.
fn arrange<'a, 's, 'p>(
    slots: impl ExactSizeIterator<Item = Column<'p>> + Clone,
    noun: &str,
    owner: impl Fn() -> (String, String),
    arguments: &'a [Term<'s>],
    span: Span,
) -> Arranged<'a, 's> {
    let lacks = |span, what: String| {
        let (name, signature) = owner();
        Diagnostic::error(span, format!("{name} has {what}"))
            .help(format!("it is declared as `{signature}`"))
    };
    let placed = arguments.iter().take_while(|term| term.setting().is_none());
    let mut arranged: Vec<_> = placed.map(Some).collect();
    let named = &arguments[arranged.len()..];
    if arranged.len() > slots.len() || (named.is_empty() && arranged.len() < slots.len()) {
        return Err(lacks(
            span,
            format!("{}, not {}", counted(slots.len(), noun), arguments.len()),
        )
        .into());
    }
    arranged.resize(slots.len(), None);
    for argument in named {
        let Kind::Named(name, value) = &argument.kind else {
            return Err(Diagnostic::error(
                argument.span,
                "after a named argument, each needs a name",
            )
            .into());
        };
        let mut names = slots.clone().map(|slot| slot.name);
        let Some(position) = names.clone().position(|known| known == name.text) else {
            let error = lacks(name.span, format!("no {noun} `{}`", name.text));
            return Err(error.suggest(name.text, &mut names).into());
        };
        if let Some(first) = arranged[position].replace(value) {
            let error = Diagnostic::error(
                name.span,
                format!("the {noun} `{}` is given twice", name.text),
            );
            return Err(error.related(first.span, "first here").into());
        }
    }
    Ok(arranged)
}
