//! A checked program: the syntax tree, and what the checker found out about each node.

use std::ops::Range;

use shadelog_facts::{Access, InputError, Space, Stage, Suppression, Symbol};
use shadelog_flow::Behaviors;

use super::assumptions::Assumed;
use super::builtins::Effect;
use super::constants::{ValueId, Values};
use super::misfit::Misfit;
use super::types::{TypeId, Types};
use crate::arena::{Arena, Id};
use crate::span::{SourceMap, Span};
use crate::syntax::ast::*;

#[derive(Default)]
pub(crate) struct Program {
    pub ast: Ast,
    pub sources: SourceMap,
    pub types: Types,
    pub values: Values,
    pub exprs: Arena<Expr, ExprInfo>,
    pub stmts: Arena<Stmt, StmtInfo>,
    pub vars: Arena<Var, VarInfo>,
    pub functions: Arena<Function, FunctionInfo>,
    /// The root module's declarations, and those of other modules that they need.
    pub decls: Vec<Declared>,
    /// Every declaration at module scope, with its whole text.
    pub items: Vec<(Decl, Span)>,
    /// The text of the imports and directives that precede a module's declarations.
    pub heads: Vec<Span>,
    /// Each declaration, with each one that it names.
    pub references: Vec<(Decl, Decl)>,
    /// Each place that names a declaration at module scope, in code or in an import.
    pub mentions: Vec<(Span, Decl)>,
    /// Each place that names a module, with the offset at which that starts.
    pub module_mentions: Vec<(Span, u32)>,
    /// The declarations that a `const_assert` at module scope names.
    pub asserted: Vec<Decl>,
    pub gaps: super::holes::Gaps,
    /// The declarations that the root module re-exports.
    pub exported: rustc_hash::FxHashSet<Decl>,
    /// The names that occur in text that a flag has turned off.
    pub mentioned: rustc_hash::FxHashSet<Symbol>,
    /// Each attribute, with what it stands on.
    pub attributes: Vec<(Id<Attribute>, Holder)>,
    pub filters: Vec<Filter>,
    /// Each built-in call within a filter, with the innermost one.
    pub filtered: Vec<(ExprId, Id<Attribute>)>,
    /// The root of each store and pointer argument, in the order of the text.
    pub assigned: Vec<VarId>,
    pub suppressions: Vec<Suppression>,
    /// The condition of each `// shadelog: assume(…)`, and all their parts.
    pub assumptions: Vec<Id<Assumed>>,
    pub assumed: Arena<Assumed>,
    /// Each type that is written, with what it names.
    pub specifiers: Vec<(ExprId, TypeId)>,
    /// Each written array or buffer type that has an integer for its length, with that length.
    pub lengths: Vec<(ExprId, ExprId)>,
    /// Each argument of a built-in function that is never constant, with the name of its parameter.
    pub named_arguments: Vec<(ExprId, &'static str)>,
    /// The condition of each `const_assert`.
    pub assertions: Vec<ExprId>,
    pub directives: Vec<Directive>,
    /// The declarations that may have lost attributes to text that was skipped.
    pub damaged_heads: rustc_hash::FxHashSet<Decl>,
    /// Whether text was skipped where directives stand.
    pub has_skipped_directive: bool,
    pub misfits: Vec<Misfit>,
    /// The declarations of which some part is unknown.
    pub incomplete: rustc_hash::FxHashSet<Decl>,
    /// The declarations, local ones too, that unknown text may use.
    pub doubted: rustc_hash::FxHashSet<Decl>,
    /// Syntax errors, and names that stand for nothing or for the wrong kind of thing.
    pub errors: Vec<InputError>,
}

impl Program {
    /// The value of a constant integer expression.
    pub fn int(&self, id: ExprId) -> Option<i64> {
        self.values.int(self.exprs[id].value?)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Declared {
    pub decl: Decl,
    pub is_imported: bool,
    /// The type that a struct or an alias declares.
    pub ty: TypeId,
}

/// What an attribute stands on.
#[derive(Clone, Copy)]
pub(crate) enum Holder {
    Var(VarId),
    Function(Id<Function>),
    Field(Id<super::types::Field>),
    Stmt(StmtId),
}

pub(crate) struct Filter {
    pub attribute: Id<Attribute>,
    pub rule: Symbol,
    pub severity: &'static str,
    pub outer: Option<Id<Attribute>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ExprInfo {
    pub meaning: Meaning,
    /// For a reference, the type of what is stored. For a written type, that type.
    pub ty: TypeId,
    pub value: Option<ValueId>,
    pub function: Option<Id<Function>>,
    /// For a reference or a pointer, the memory.
    pub view: Option<View>,
    pub class: Class,
    /// For an abstract constant, the type that its user converts it to.
    pub becomes: Option<TypeId>,
}

impl ExprInfo {
    /// The memory that the expression points into, if it is a pointer.
    pub fn pointer(&self) -> Option<View> {
        self.view.filter(|_| self.class == Class::Runtime)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Meaning {
    /// A type, a word, or text that is not part of the program.
    #[default]
    NotAValue,
    /// A value whose syntax says all.
    Plain,
    Var(VarId),
    Call(Id<Function>),
    Builtin(Symbol, Effect),
    Construct,
    /// An unknown name, a call of one, or text that does not parse.
    Unknown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Class {
    /// A value that is not known until the shader runs.
    #[default]
    Runtime,
    Const,
    /// A value that is fixed when the pipeline is made.
    Override,
    /// A reference that is not read as it stands.
    Reference,
    /// A reference to which the load rule applies.
    Loaded,
}

#[derive(Clone, Copy)]
pub(crate) struct View {
    /// A `var` or a pointer parameter.
    pub root: VarId,
    /// Whether the view is of all of the root.
    pub is_whole: bool,
    /// Whether the root is reached through a `let`.
    pub is_aliased: bool,
    /// Whether the view starts from a call of `bufferView`, and not from a name.
    pub is_call: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct VarInfo {
    pub is_checked: bool,
    pub ty: TypeId,
    pub value: Option<ValueId>,
    pub function: Option<Id<Function>>,
    /// Where a `var` lives, or a pointer parameter points.
    pub memory: Option<(Space, Access)>,
    /// What the name refers to, for a `var` or a pointer.
    pub view: Option<View>,
    pub hides: Option<VarId>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct FunctionInfo {
    pub result: Option<TypeId>,
    pub stage: Option<Stage>,
}

#[derive(Clone, Default)]
pub(crate) struct StmtInfo {
    /// `None` if the statement is not part of the program.
    pub function: Option<Id<Function>>,
    pub behaviors: Behaviors,
    /// For a jump, its loop or switch.
    pub target: Option<StmtId>,
    /// For a loop or a skipped statement, its stretch of [`Program::assigned`].
    pub assigned: Range<u32>,
}
