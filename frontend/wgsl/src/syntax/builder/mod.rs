//! Builds the tree for the parser, and leaves out what `@if` turns off.

mod items;

use shadelog_facts::{Breach, Symbol};

use super::ast::*;
use super::conditions::{Chain, Conditions};
use super::operator::BinaryOp;
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;

/// Where a list starts on the builder's stack.
#[derive(Clone, Copy)]
pub(crate) struct Mark(u32);

pub(crate) struct Builder<'a> {
    pub ast: &'a mut Ast,
    pub conditions: Conditions<'a>,
    pub items: Vec<(Item, List<Attribute>, Span)>,
    pub disabled_imports: Vec<Import>,
    /// The symbol of the word `diagnostic`.
    diagnostic: Symbol,
    stack: Vec<u32>,
    /// For the file and each open module-scope block: its conditions, and its items so far.
    blocks: Vec<(Chain, usize)>,
    /// The modules that the `import` being parsed has entered.
    prefix: Vec<Ident>,
    /// Whether the item being parsed has been pushed by itself, and not by a block within it.
    is_single: bool,
    /// Whether a declaration has come, after which no directive may.
    is_past_directives: bool,
    /// The `public` or `private` before the item being parsed.
    visibility: Option<(Visibility, Span)>,
}

impl<'a> Builder<'a> {
    pub fn new(ast: &'a mut Ast, conditions: Conditions<'a>, diagnostic: Symbol) -> Self {
        let (items, stack, blocks, prefix) = Default::default();
        Self {
            ast,
            conditions,
            items,
            disabled_imports: Vec::new(),
            diagnostic,
            stack,
            blocks,
            prefix,
            is_single: false,
            is_past_directives: false,
            visibility: None,
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.stack.len() as u32)
    }

    /// Adds to the newest list.
    pub fn more<T>(&mut self, id: Id<T>) {
        self.stack.push(id.index() as u32);
    }

    pub fn list<T>(&mut self, mark: Mark) -> List<T> {
        let start = self.ast.listed.len();
        self.ast
            .listed
            .extend_from_slice(&self.stack[mark.0 as usize..]);
        self.discard_list(mark);
        List::new(start, self.ast.listed.len())
    }

    fn discard_list(&mut self, Mark(start): Mark) {
        self.stack.truncate(start as usize);
    }

    /// The list from `mark` on, without what is turned off. `parts` gives attributes and last span.
    fn enabled<T>(
        &mut self,
        mark: Mark,
        parts: impl Fn(&Ast, Id<T>) -> (List<Attribute>, Span),
    ) -> List<T> {
        let (mut chain, start) = (Chain::default(), self.ast.listed.len());
        for &id in &self.stack[mark.0 as usize..] {
            let (attributes, last) = parts(self.ast, Id::new(id as usize));
            if self
                .conditions
                .keeps(self.ast, &mut chain, attributes, last.end)
            {
                self.ast.listed.push(id);
            }
        }
        self.discard_list(mark);
        List::new(start, self.ast.listed.len())
    }

    pub fn attribute(&mut self, name: Symbol, arguments: List<Expr>, span: Span) -> Id<Attribute> {
        self.ast.attributes.push(Attribute {
            name,
            arguments,
            span,
        })
    }

    /// Notes the attributes of something that takes none but WESL's.
    fn refuse(&mut self, attributes: List<Attribute>) {
        for position in attributes.positions() {
            let id = self.ast.item(position);
            let Attribute { name, span, .. } = self.ast.attributes[id];
            if !self.conditions.names.contains(&name)
                && !self.conditions.text(span).starts_with("@!")
            {
                self.ast.breaches.push((Breach::Attribute, id));
            }
        }
    }

    // ---- Statements ----

    pub fn stmt(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.ast.stmts.push(Stmt {
            kind,
            attributes: List::EMPTY,
            span,
        })
    }

    fn decorate(&mut self, attributes: List<Attribute>, stmt: StmtId) -> StmtId {
        self.ast.stmts[stmt].attributes = attributes;
        stmt
    }

    /// A `;` by itself after the statements from `mark` on. Nothing may follow those that end a loop.
    pub fn empty_statement(&mut self, mark: Mark, span: Span) {
        let last = self.stack[mark.0 as usize..].last();
        let last = last.map(|&id| self.ast.stmts[Id::new(id as usize)].kind);
        if matches!(last, Some(StmtKind::Continuing(_) | StmtKind::BreakIf(_))) {
            let semicolon = self.attribute(self.diagnostic, List::EMPTY, span);
            self.ast.breaches.push((Breach::Semicolon, semicolon));
        }
    }

    /// A statement of a block or of a `for` header. Only one that holds others takes attributes.
    pub fn statement(&mut self, attributes: List<Attribute>, stmt: StmtId) -> StmtId {
        use StmtKind::*;
        if !matches!(
            self.ast.stmts[stmt].kind,
            Block(_) | If { .. } | Switch { .. } | Loop { .. } | For { .. } | Unknown
        ) {
            self.refuse(attributes);
        }
        self.decorate(attributes, stmt)
    }

    pub fn case(&mut self, case: Case) -> Id<Case> {
        self.refuse(case.attributes);
        self.ast.cases.push(case)
    }

    /// The body of a function or a statement, which could not do without it.
    pub fn body(&mut self, attributes: List<Attribute>, block: StmtId) -> StmtId {
        self.conditions.forbid(self.ast, attributes, "a body");
        self.decorate(attributes, block)
    }

    /// The first or last part of a `for` header, unless it is turned off.
    pub fn header_part(&mut self, attributes: List<Attribute>, stmt: StmtId) -> Option<StmtId> {
        let (chain, end) = (&mut Chain::default(), self.ast.stmts[stmt].span.end);
        let stays = self.conditions.keeps(self.ast, chain, attributes, end);
        stays.then(|| self.statement(attributes, stmt))
    }

    pub fn block(&mut self, statements: Mark, span: Span) -> StmtId {
        let parts = |ast: &Ast, id| (ast.stmts[id].attributes, ast.stmts[id].span);
        let statements = self.enabled(statements, parts);
        let statements = self.flattened(statements, span);
        self.stmt(StmtKind::Block(statements), span)
    }

    /// The braces of `@if(FLAG) { … }` open no scope, as in wesl-rs, so its statements join the
    /// block at `span`.
    fn flattened(&mut self, statements: List<Stmt>, span: Span) -> List<Stmt> {
        let (ast, names) = (&*self.ast, self.conditions.names);
        let contents = |id: StmtId| {
            let Stmt {
                kind, attributes, ..
            } = &ast.stmts[id];
            let conditional = attributes.len() == 1
                && ast
                    .items(*attributes)
                    .all(|a| names.contains(&ast.attributes[a].name));
            match kind {
                StmtKind::Block(inner) if conditional => Some(*inner),
                _ => None,
            }
        };
        if ast.items(statements).all(|id| contents(id).is_none()) {
            return statements;
        }
        // Each level copies the statements of those within it.
        if ast.listed.len() > 2 * limits::TOKENS {
            let message = "blocks with `@if` are nested too deeply";
            self.conditions
                .faults
                .push(Fault::new(span, message).fatal());
            return List::EMPTY;
        }
        let (mark, mut ends) = (self.mark(), Vec::new());
        for id in ast.items(statements) {
            match contents(id) {
                Some(inner) => {
                    self.stack
                        .extend(ast.items(inner).map(|id| id.index() as u32));
                    ends.extend(ast.items(inner).last());
                }
                None => self.stack.push(id.index() as u32),
            }
        }
        self.ast.flag_block_ends.extend(ends);
        self.list(mark)
    }

    pub fn switch(
        &mut self,
        selector: ExprId,
        attributes: List<Attribute>,
        cases: Mark,
    ) -> StmtKind {
        self.conditions.forbid(self.ast, attributes, "a body");
        let cases = self.enabled(cases, |ast, id: Id<Case>| {
            (ast.cases[id].attributes, ast.stmts[ast.cases[id].body].span)
        });
        StmtKind::Switch {
            selector,
            attributes,
            cases,
        }
    }

    // ---- Expressions ----

    #[inline]
    pub fn expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.ast.exprs.push(Expr { kind, span })
    }

    pub fn parenthesize(&mut self, inner: ExprId) -> ExprId {
        if let ExprKind::Binary(binary) = &mut self.ast.exprs[inner].kind {
            binary.parenthesized = true;
        }
        inner
    }

    /// Appends `op right` to `left`, below each operator on its right edge that binds less tightly.
    pub fn binary(&mut self, left: ExprId, op: BinaryOp, right: ExprId, l: u32, r: Span) -> ExprId {
        if let ExprKind::Binary(outer) = self.ast.exprs[left].kind
            && !outer.parenthesized
            && outer.op.precedence() < op.precedence()
        {
            let right = self.binary(outer.right, op, right, outer.right_start, r);
            let kind = ExprKind::Binary(Binary { right, ..outer });
            self.ast.exprs[left] = Expr {
                kind,
                span: Span::new(l, r.end),
            };
            return left;
        }
        let binary = Binary {
            op,
            parenthesized: false,
            left,
            right,
            right_start: r.start,
        };
        self.expr(ExprKind::Binary(binary), Span::new(l, r.end))
    }
}
