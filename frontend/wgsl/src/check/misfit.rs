//! What the checker could not make fit. Each becomes facts, which the rules turn into findings.

use shadelog_facts::{Counted, Purpose, SwizzleFault};

use super::constants::Failed;
use super::types::{Field, TypeId};
use crate::arena::Id;
use crate::syntax::ast::{ExprId, Function, StmtId, VarId};

pub(crate) enum Misfit {
    /// An expression or a written type does not convert to what its place asks for.
    Mismatch {
        value: ExprId,
        purpose: Purpose,
        by: Asker,
        wanted: Wanted,
    },
    /// No overload of an operator, a constructor or a built-in function fits.
    Overload {
        user: Asker,
        name: String,
        nearest: Nearest,
    },
    /// A list is too long or too short.
    Count {
        at: Asker,
        name: String,
        counted: Counted,
        given: usize,
        wanted: (usize, usize),
    },
    Evaluation(ExprId, Box<Failed>),
    /// A call stands for a value, but its function returns none.
    Valueless(ExprId),
    /// A constructor of a type that has none.
    Unconstructible(ExprId),
    Swizzle(ExprId, SwizzleFault),
    /// A word such as `read` names a declaration.
    HiddenWord(ExprId),
    /// A name is declared again in the same scope.
    Redeclared(VarId, VarId),
}

/// What asks for a type.
#[derive(Clone, Copy)]
pub(crate) enum Asker {
    Expr(ExprId),
    Stmt(StmtId),
    Var(VarId),
    Function(Id<Function>),
    Field(Id<Field>),
}

#[derive(Clone)]
pub(crate) enum Wanted {
    Type(TypeId),
    /// Words such as "a pointer".
    Words(String),
}

impl From<&str> for Wanted {
    fn from(words: &str) -> Self {
        Self::Words(words.to_owned())
    }
}

/// The overload that is closest to some arguments.
pub(crate) struct Nearest {
    pub template: Option<Wanted>,
    pub parameters: Vec<(&'static str, Wanted)>,
    pub fit: Fit,
}

/// What keeps an overload from fitting.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    /// It takes this many arguments.
    Count(usize),
    Template,
    /// The argument at this position.
    Argument(usize),
}
