//! A rule file as it was written.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::operator::Operator;
use crate::program::Direction;
use crate::{Diagnostic, Span, limits};

#[derive(Default)]
pub struct File<'s> {
    pub items: Vec<Item<'s>>,
    /// Doc comments and annotations, by the offset of the token that they stand before.
    pub preambles: FxHashMap<u32, Preamble<'s>>,
    /// Names whose declarations may have been lost to a syntax error.
    pub damaged: Vec<&'s str>,
}

pub enum Item<'s> {
    Relation(Declaration<'s>),
    Type(TypeDeclaration<'s>),
    Rule(Rule<'s>),
    Directive(Directive<'s>),
    Query(Term<'s>),
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub struct Declaration<'s> {
    pub start: u32,
    pub names: Vec<Name<'s>>,
    /// The name and the type of each.
    pub columns: Vec<(Name<'s>, Name<'s>)>,
    pub qualifiers: Vec<Name<'s>>,
}

pub struct TypeDeclaration<'s> {
    pub start: u32,
    pub name: Name<'s>,
    pub definition: Definition<'s>,
}

pub enum Definition<'s> {
    Subtype(Name<'s>),
    /// An alias is a union of one.
    Union(Vec<Name<'s>>),
}

pub struct Rule<'s> {
    pub span: Span,
    pub heads: Vec<Atom<'s>>,
    pub body: Option<Term<'s>>,
}

pub struct Directive<'s> {
    pub start: u32,
    pub direction: Direction,
    pub names: Vec<Name<'s>>,
    pub parameters: Vec<Term<'s>>,
}

#[derive(Default)]
pub struct Preamble<'s> {
    pub doc: Vec<&'s str>,
    pub annotations: Vec<Annotation<'s>>,
}

pub struct Annotation<'s> {
    pub key: Name<'s>,
    pub span: Span,
    /// `None` unless it has the form `key` or `key(arguments)`.
    pub arguments: Option<Vec<Term<'s>>>,
}

/// A name applied to arguments: a relation's or a function's, as its place decides.
pub struct Atom<'s> {
    pub name: Name<'s>,
    pub arguments: Vec<Term<'s>>,
    pub span: Span,
}

/// A value or a condition. Only the checker tells them apart, as it can say more than the parser.
pub struct Term<'s> {
    pub kind: Kind<'s>,
    pub span: Span,
    depth: u32,
}

pub enum Kind<'s> {
    Variable(&'s str),
    Wildcard,
    Number(i64),
    String(Cow<'s, str>),
    Bool(bool),
    Atom(Atom<'s>),
    Operation(Operator, Vec<Term<'s>>),
    /// `>` and `>=` arrive with their sides swapped.
    Comparison(Operator, Box<[Term<'s>; 2]>),
    Not(Box<Term<'s>>),
    And(Vec<Term<'s>>),
    Or(Vec<Term<'s>>),
    /// The body, then the target if there is one.
    Aggregate(Operator, Vec<Term<'s>>),
}

impl<'s> Term<'s> {
    /// Bounds the depth here, so that every later pass may recurse.
    pub fn new(span: Span, kind: Kind<'s>) -> Result<Self, Box<Diagnostic>> {
        let mut term = Self {
            kind,
            span,
            depth: 0,
        };
        term.depth = term
            .children()
            .iter()
            .map(|child| child.depth + 1)
            .max()
            .unwrap_or(0);
        if term.depth > limits::NESTING {
            let message = format!("this is nested more than {} deep", limits::NESTING);
            return Err(Diagnostic::error(span, message).into());
        }
        Ok(term)
    }

    pub fn children(&self) -> &[Term<'s>] {
        match &self.kind {
            Kind::Atom(atom) => &atom.arguments,
            Kind::Comparison(_, sides) => &sides[..],
            Kind::Not(term) => std::slice::from_ref(term),
            Kind::Operation(_, terms)
            | Kind::And(terms)
            | Kind::Or(terms)
            | Kind::Aggregate(_, terms) => terms,
            _ => &[],
        }
    }

    /// Visits each use of a variable, inside aggregates too if `deep`.
    pub fn variables(&self, deep: bool, visit: &mut impl FnMut(Name<'s>)) {
        let children = match &self.kind {
            &Kind::Variable(text) => {
                return visit(Name {
                    text,
                    span: self.span,
                });
            }
            Kind::Aggregate(..) if !deep => return,
            // The second argument names a type.
            Kind::Atom(atom) if atom.name.text == "as" => atom.arguments.get(..1).unwrap_or(&[]),
            _ => self.children(),
        };
        children
            .iter()
            .for_each(|child| child.variables(deep, visit));
    }

    /// The two sides of `name = value`.
    pub fn setting(&self) -> Option<(&'s str, &Term<'s>)> {
        match &self.kind {
            Kind::Comparison(Operator::Equal, sides) => match sides[0].kind {
                Kind::Variable(name) => Some((name, &sides[1])),
                _ => None,
            },
            _ => None,
        }
    }
}
