//! A rule file as it was written.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Numeral;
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
    Functor(Functor<'s>),
    Rule(Rule<'s>),
    Directive(Directive<'s>),
    Query(Term<'s>),
    Constants(Constants<'s>),
    Component(Component<'s>),
    Instance(Instance<'s>),
    Override(Name<'s>),
    /// The `}` of a component, until the items before it have been moved in.
    End(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub struct Declaration<'s> {
    pub start: u32,
    pub names: Vec<Name<'s>>,
    pub columns: Vec<Field<'s>>,
    pub qualifiers: Vec<Name<'s>>,
}

impl<'s> Declaration<'s> {
    pub fn qualifier(&self, word: &str) -> Option<&Name<'s>> {
        self.qualifiers.iter().find(|it| it.text == word)
    }
}

/// The name and the type of a column or a field.
pub type Field<'s> = (Name<'s>, Name<'s>);

pub struct TypeDeclaration<'s> {
    pub start: u32,
    pub name: Name<'s>,
    pub definition: Definition<'s>,
}

pub struct Functor<'s> {
    pub start: u32,
    pub name: Name<'s>,
    pub parameters: Vec<Field<'s>>,
    pub result: Name<'s>,
}

pub enum Definition<'s> {
    Subtype(Name<'s>),
    /// An alias is a union of one.
    Union(Vec<Name<'s>>),
    Record(Vec<Field<'s>>),
    Branches(Vec<(Name<'s>, Vec<Field<'s>>)>),
}

/// An `@[const(NAME = value, …)]`.
pub struct Constants<'s> {
    pub span: Span,
    pub settings: Vec<Term<'s>>,
}

pub struct Component<'s> {
    pub span: Span,
    pub signature: Signature<'s>,
    pub bases: Vec<Signature<'s>>,
    pub body: Vec<Item<'s>>,
}

/// A component's name, with its parameters or their arguments.
pub struct Signature<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Name<'s>>,
}

pub struct Instance<'s> {
    pub start: u32,
    pub name: Name<'s>,
    pub of: Signature<'s>,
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

impl Preamble<'_> {
    pub fn has(&self, key: &str) -> bool {
        self.annotations.iter().any(|it| it.key.text == key)
    }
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
    Number(Numeral),
    Nil,
    Record(Vec<Term<'s>>),
    /// `$Name(…)`: a branch of an algebraic type, or a named constant.
    Branch(Atom<'s>),
    /// The argument `name = value`.
    Named(Name<'s>, Box<Term<'s>>),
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
            Kind::Atom(atom) | Kind::Branch(atom) => &atom.arguments,
            Kind::Comparison(_, sides) => &sides[..],
            Kind::Not(term) | Kind::Named(_, term) => std::slice::from_ref(term),
            Kind::Operation(_, terms)
            | Kind::Record(terms)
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

    /// This as an argument, where `name = value` is no comparison.
    pub fn into_argument(self) -> Self {
        let kind = match self.kind {
            Kind::Comparison(Operator::Equal, sides) => match sides[0].kind {
                Kind::Variable(text) => {
                    let [Term { span, .. }, value] = *sides;
                    Kind::Named(Name { text, span }, Box::new(value))
                }
                _ => Kind::Comparison(Operator::Equal, sides),
            },
            other => other,
        };
        Self { kind, ..self }
    }

    /// The two sides of `name = value`.
    pub fn setting(&self) -> Option<(&'s str, &Term<'s>)> {
        match &self.kind {
            Kind::Named(name, value) => Some((name.text, value)),
            _ => None,
        }
    }

    /// Whether this is a record or a branch that leaves a field open, however deep.
    pub fn is_partial(&self) -> bool {
        let is_open = |field: &Term| matches!(field.kind, Kind::Wildcard) || field.is_partial();
        match &self.kind {
            Kind::Record(fields) => fields.iter().any(is_open),
            Kind::Branch(branch) => {
                let mut fields = branch.arguments.iter();
                fields.any(|field| is_open(field) || field.setting().is_some())
            }
            Kind::Named(_, value) => value.is_partial(),
            _ => false,
        }
    }
}
