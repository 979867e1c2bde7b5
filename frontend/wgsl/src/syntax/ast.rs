//! The syntax tree: flat arenas of small `Copy` nodes, shared by all the modules of a program.

use shadelog_facts::{Breach, Keyword, Symbol};

use super::operator::{BinaryOp, UnaryOp};
use crate::arena::{Arena, Id, List, Position};
use crate::fault::Fault;
use crate::span::Span;

/// Everything that has been parsed.
#[derive(Default)]
pub(crate) struct Ast {
    pub exprs: Arena<Expr>,
    pub stmts: Arena<Stmt>,
    pub vars: Arena<Var>,
    pub functions: Arena<Function>,
    pub structs: Arena<Struct>,
    pub members: Arena<Member>,
    pub aliases: Arena<Alias>,
    pub attributes: Arena<Attribute>,
    pub cases: Arena<Case>,
    pub idents: Arena<Ident>,
    pub paths: Arena<Path>,
    /// The ids in every [`List`].
    pub listed: Vec<u32>,
    pub tokens: usize,
    /// What stands where the specification has no place for it. An attribute holds the span of each.
    pub breaches: Vec<(Breach, Id<Attribute>)>,
    /// The last statement of each block with `@if` that has joined the block around it.
    pub flag_block_ends: rustc_hash::FxHashSet<StmtId>,
    /// The declarations that are marked `public` or `private`.
    pub visibilities: rustc_hash::FxHashMap<Decl, Visibility>,
}

impl Ast {
    pub fn visibility(&self, decl: Decl) -> Visibility {
        self.visibilities.get(&decl).copied().unwrap_or_default()
    }

    pub fn items<T>(&self, list: List<T>) -> impl DoubleEndedIterator<Item = Id<T>> + Clone {
        list.positions().map(|position| self.item(position))
    }

    /// The id at one of a list's [`List::positions`].
    pub fn item<T>(&self, position: Position<T>) -> Id<T> {
        Id::new(self.listed[position.0 as usize] as usize)
    }

    pub fn nth<T>(&self, list: List<T>, n: usize) -> Option<Id<T>> {
        list.positions().nth(n).map(|position| self.item(position))
    }

    /// The statements of a block. Any other statement has none.
    pub fn statements(&self, block: StmtId) -> List<Stmt> {
        match self.stmts[block].kind {
            StmtKind::Block(statements) => statements,
            _ => List::EMPTY,
        }
    }

    /// A block's statements before its `continuing`, and that statement with its block.
    pub fn continuing(&self, body: StmtId) -> (List<Stmt>, Option<(StmtId, StmtId)>) {
        let statements = self.statements(body);
        match self
            .items(statements)
            .next_back()
            .map(|last| (last, self.stmts[last].kind))
        {
            Some((last, StmtKind::Continuing(block))) => {
                (statements.without_last(), Some((last, block)))
            }
            _ => (statements, None),
        }
    }

    /// The part of a statement that a finding underlines: of a compound one, what precedes its body.
    pub fn header(&self, id: StmtId) -> Span {
        let Stmt { kind, span, .. } = self.stmts[id];
        let end = match kind {
            StmtKind::Block(_) => span.start + 1,
            StmtKind::If { then: body, .. }
            | StmtKind::Loop { body }
            | StmtKind::For { body, .. }
            | StmtKind::Continuing(body) => self.stmts[body].span.start,
            StmtKind::Switch { .. } => span.start + "switch".len() as u32,
            _ => span.end,
        };
        Span::new(span.start, end)
    }
}

pub(crate) type ExprId = Id<Expr>;
pub(crate) type StmtId = Id<Stmt>;
pub(crate) type VarId = Id<Var>;

#[derive(Clone, Copy)]
pub(crate) struct Ident {
    pub name: Symbol,
    pub span: Span,
}

/// An expression. Types are expressions too, as in the specification's grammar.
#[derive(Clone, Copy)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    /// Without the parentheses around the expression.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum ExprKind {
    /// A number, to be read from the text.
    Number,
    Bool(bool),
    /// A string.
    Text,
    /// Text that does not parse.
    Unknown,
    Name(Symbol),
    /// A name with a module path, a template list or both.
    Path(Id<Path>),
    Call(ExprId, List<Expr>),
    Unary(UnaryOp, ExprId),
    Binary(Binary),
    Index(ExprId, ExprId),
    Member(ExprId, Symbol),
}

#[derive(Clone, Copy)]
pub(crate) struct Binary {
    pub op: BinaryOp,
    pub parenthesized: bool,
    pub left: ExprId,
    pub right: ExprId,
    /// Where the right operand starts, its parentheses included.
    pub right_start: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Path {
    pub segments: List<Ident>,
    pub template: List<Expr>,
}

#[derive(Clone, Copy)]
pub(crate) struct Attribute {
    pub name: Symbol,
    pub arguments: List<Expr>,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) struct Stmt {
    pub kind: StmtKind,
    pub attributes: List<Attribute>,
    /// Without the attributes.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum StmtKind {
    Block(List<Stmt>),
    Declare(VarId),
    /// With an operator but no value, an increment or a decrement.
    Assign {
        target: ExprId,
        op: Option<BinaryOp>,
        value: Option<ExprId>,
    },
    Phony(ExprId),
    Call(ExprId),
    If {
        condition: ExprId,
        then: StmtId,
        otherwise: Option<StmtId>,
    },
    Switch {
        selector: ExprId,
        attributes: List<Attribute>,
        cases: List<Case>,
    },
    Loop {
        body: StmtId,
    },
    /// A `for` loop, or a `while` loop with only a condition.
    For {
        header: ForHeader,
        body: StmtId,
        is_while: bool,
    },
    Continuing(StmtId),
    Break,
    BreakIf(ExprId),
    Continue,
    Return(Option<ExprId>),
    Discard,
    ConstAssert(ExprId),
    /// Text that does not parse, or that means nothing where it stands.
    Unknown,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct ForHeader {
    pub init: Option<StmtId>,
    pub condition: Option<ExprId>,
    pub update: Option<StmtId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Case {
    pub attributes: List<Attribute>,
    /// Without `default`.
    pub selectors: List<Expr>,
    /// How often `default` is among them.
    pub defaults: u32,
    pub body: StmtId,
}

/// A `var`, `let`, `const`, `override` or parameter.
#[derive(Clone, Copy)]
pub(crate) struct Var {
    pub keyword: Keyword,
    pub ident: Ident,
    pub attributes: List<Attribute>,
    /// The address space and access mode.
    pub template: List<Expr>,
    pub ty: Option<ExprId>,
    pub init: Option<ExprId>,
}

#[derive(Clone, Copy)]
pub(crate) struct Function {
    pub ident: Ident,
    pub attributes: List<Attribute>,
    pub parameters: List<Var>,
    pub result_attributes: List<Attribute>,
    pub result: Option<ExprId>,
    /// The text of its parameters and result, if that does not parse.
    pub skipped_head: Option<Span>,
    pub body: StmtId,
}

#[derive(Clone, Copy)]
pub(crate) struct Struct {
    pub ident: Ident,
    pub members: List<Member>,
}

#[derive(Clone, Copy)]
pub(crate) struct Member {
    pub ident: Ident,
    pub attributes: List<Attribute>,
    pub ty: ExprId,
}

#[derive(Clone, Copy)]
pub(crate) struct Alias {
    pub ident: Ident,
    pub ty: ExprId,
}

/// A named declaration at module scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Decl {
    Var(VarId),
    Function(Id<Function>),
    Struct(Id<Struct>),
    Alias(Id<Alias>),
}

impl Decl {
    pub fn ident(self, ast: &Ast) -> Ident {
        match self {
            Self::Var(id) => ast.vars[id].ident,
            Self::Function(id) => ast.functions[id].ident,
            Self::Struct(id) => ast.structs[id].ident,
            Self::Alias(id) => ast.aliases[id].ident,
        }
    }
}

/// Something at module scope.
#[derive(Clone)]
pub(crate) enum Item {
    Decl(Decl),
    Import(Import),
    Diagnostic(Id<Attribute>),
    Directive(Directive),
    ConstAssert(ExprId),
    /// Text that does not parse.
    Skipped,
}

/// One name in an `enable` or a `requires` directive.
#[derive(Clone, Copy)]
pub(crate) struct Directive {
    pub is_enable: bool,
    /// It has that name, and the name's span.
    pub attribute: Id<Attribute>,
}

/// One name that an `import` binds, or one wildcard.
#[derive(Clone)]
pub(crate) struct Import {
    pub path: Vec<Ident>,
    /// `None` for a wildcard.
    pub name: Option<Ident>,
    pub visibility: Visibility,
    /// Whether it is `public`, or has the `@publish` that wesl-rs had before that.
    pub is_exported: bool,
    /// Whether it stands under an `@if`.
    pub is_conditional: bool,
}

impl Import {
    pub fn new(path: Vec<Ident>, name: Option<Ident>) -> Self {
        Self {
            path,
            name,
            visibility: Visibility::Package,
            is_exported: false,
            is_conditional: false,
        }
    }
}

/// Which modules may use a declaration.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Visibility {
    Private,
    #[default]
    Package,
    Public,
}

/// One parsed file, after conditional translation.
#[derive(Default)]
pub(crate) struct Unit {
    /// Each item, with its attributes if it is a declaration, and its whole text.
    pub items: Vec<(Item, List<Attribute>, Span)>,
    /// The text that flags have turned off.
    pub disabled: Vec<Span>,
    /// The imports in that text.
    pub disabled_imports: Vec<Import>,
    /// The `// shadelog:` comments.
    pub comments: Vec<Span>,
    pub holes: super::holes::Holes,
    /// The errors that the parser has gone on after.
    pub faults: Vec<Fault>,
}
