//! The grammar's actions: they build the tree, and leave out what `@if` turns off.

use shadelog_facts::{Breach, Keyword, Symbol};

use super::ast::*;
use super::conditions::{Chain, Conditions};
use super::errors::stray_word;
use super::operator::BinaryOp;
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;

/// Where a list starts on the builder's stack; or the number of a list of items.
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

/// Longer module paths would make a tree of imports quadratic.
const LONGEST_PATH: usize = 64;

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

    pub fn first<T>(&mut self, id: Id<T>) -> Mark {
        self.more(self.mark(), id)
    }

    pub fn more<T>(&mut self, mark: Mark, id: Id<T>) -> Mark {
        self.stack.push(id.index() as u32);
        mark
    }

    pub fn list<T>(&mut self, mark: Mark) -> List<T> {
        let start = self.ast.listed.len();
        self.ast
            .listed
            .extend_from_slice(&self.stack[mark.0 as usize..]);
        self.discard_list(mark);
        List::new(start, self.ast.listed.len())
    }

    pub fn discard_list(&mut self, Mark(start): Mark) {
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

    pub fn attribute(
        &mut self,
        name: Symbol,
        arguments: List<Expr>,
        l: u32,
        r: u32,
    ) -> Id<Attribute> {
        self.ast.attributes.push(Attribute {
            name,
            arguments,
            span: Span::new(l, r),
        })
    }

    // ---- Module scope ----

    pub fn begin_items(&mut self) -> Mark {
        self.blocks.push((Chain::default(), self.items.len()));
        Mark(self.blocks.len() as u32 - 1)
    }

    pub fn item(&mut self, item: Item) {
        self.items.push((item, List::EMPTY, Span::default()));
        self.is_single = true;
    }

    pub fn end_item(&mut self, block: Mark, attributes: List<Attribute>, l: u32, r: u32) -> Mark {
        let is_single = std::mem::take(&mut self.is_single);
        if is_single {
            self.mark_items(block, attributes);
        }
        if is_single && let Some((item, on_item, span)) = self.items.last_mut() {
            (*on_item, *span) = (attributes, Span::new(l, r));
            match *item {
                Item::Decl(Decl::Var(id)) => self.ast.vars[id].attributes = attributes,
                Item::Decl(Decl::Function(id)) => self.ast.functions[id].attributes = attributes,
                _ => {}
            }
        }
        let (chain, _) = &mut self.blocks[block.0 as usize];
        let stays = self.conditions.keeps(self.ast, chain, attributes, r);
        if stays {
            self.place_item(is_single, attributes, Span::new(l, r));
        }
        let (_, settled) = &mut self.blocks[block.0 as usize];
        if !stays {
            for (item, ..) in self.items.drain(*settled..) {
                if let Item::Import(import) = item {
                    self.disabled_imports.push(import);
                }
            }
        }
        *settled = self.items.len();
        block
    }

    /// Notes what the specification would not let stand as the item at `span` does. Unless it is
    /// single, it is a `;` or a block.
    fn place_item(&mut self, is_single: bool, attributes: List<Attribute>, span: Span) {
        let last = self
            .items
            .last()
            .filter(|_| is_single)
            .map(|(item, ..)| item);
        match last {
            Some(Item::Decl(Decl::Var(_) | Decl::Function(_))) => {
                return self.is_past_directives = true;
            }
            Some(Item::Import(_) | Item::Skipped) => return,
            Some(&(Item::Diagnostic(attribute) | Item::Directive(Directive { attribute, .. }))) => {
                if self.is_past_directives {
                    self.ast.breaches.push((Breach::Directive, attribute));
                }
            }
            None if self.conditions.text(span).ends_with('}') => {
                if attributes.is_empty() {
                    let brace =
                        self.attribute(self.diagnostic, List::EMPTY, span.start, span.start + 1);
                    self.ast.breaches.push((Breach::Braces, brace));
                }
            }
            _ => self.is_past_directives = true,
        }
        self.refuse(attributes);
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

    /// The names after the `enable` or `requires` at `keyword`.
    pub fn directives(&mut self, keyword: Span, names: Mark) {
        let is_enable = self.conditions.text(keyword) == "enable";
        for position in self.list::<Ident>(names).positions() {
            let Ident { name, span } = self.ast.idents[self.ast.item(position)];
            let attribute = self.attribute(name, List::EMPTY, span.start, span.end);
            self.item(Item::Directive(Directive {
                is_enable,
                attribute,
            }));
        }
    }

    /// Gives the items of one statement, of which an `import` may have many, what precedes it.
    fn mark_items(&mut self, block: Mark, attributes: List<Attribute>) {
        let (visibility, word) = self.visibility.take().unwrap_or_default();
        for (item, ..) in &mut self.items[self.blocks[block.0 as usize].1..] {
            match item {
                Item::Decl(decl) if visibility != Visibility::Package => {
                    self.ast.visibilities.insert(*decl, visibility);
                }
                Item::Import(import) => {
                    import.visibility = visibility;
                    import.is_conditional = block.0 > 0;
                    self.conditions.import(self.ast, import, attributes, word);
                }
                _ => {}
            }
        }
    }

    pub fn end_items(&mut self, block: Mark) {
        self.blocks.truncate(block.0 as usize);
    }

    pub fn diagnostic(&mut self, arguments: List<Expr>, l: u32, r: u32) {
        let attribute = self.attribute(self.diagnostic, arguments, l, r);
        self.item(Item::Diagnostic(attribute));
    }

    pub fn visibility(&mut self, word: Ident) {
        let text = self.conditions.text(word.span);
        match text {
            "public" => self.visibility = Some((Visibility::Public, word.span)),
            "private" => self.visibility = Some((Visibility::Private, word.span)),
            _ => self.conditions.faults.push(stray_word(word.span, text)),
        }
    }

    pub fn enter_module(&mut self, module: Ident) {
        self.prefix.push(module);
        if self.prefix.len() == LONGEST_PATH {
            let message = format!("this import has more than {LONGEST_PATH} segments");
            self.conditions
                .faults
                .push(Fault::new(module.span, message));
        }
    }

    pub fn leave_module(&mut self) {
        self.prefix.pop();
    }

    pub fn import(&mut self, last: Ident, alias: Option<Ident>) {
        let path = self
            .prefix
            .iter()
            .take(LONGEST_PATH)
            .copied()
            .chain([last])
            .collect();
        self.item(Item::Import(Import::new(path, alias.or(Some(last)))));
    }

    pub fn import_all(&mut self, l: u32, r: u32) {
        if self.prefix.is_empty() {
            let message = "expected a module before `*`, as in `import package::noise::*;`";
            return (self.conditions.faults).push(Fault::new(Span::new(l, r), message));
        }
        let path = self.prefix.iter().take(LONGEST_PATH).copied().collect();
        self.item(Item::Import(Import::new(path, None)));
    }

    pub fn structure(&mut self, ident: Ident, members: Mark) -> Decl {
        let members = self.enabled(members, |ast, id: Id<Member>| {
            (
                ast.members[id].attributes,
                ast.exprs[ast.members[id].ty].span,
            )
        });
        Decl::Struct(self.ast.structs.push(Struct { ident, members }))
    }

    pub fn function(
        &mut self,
        ident: Ident,
        parameters: Mark,
        result: Option<(List<Attribute>, ExprId)>,
        body: StmtId,
    ) -> Decl {
        let parameters = self.enabled(parameters, |ast, id: VarId| {
            let Var {
                attributes,
                ty,
                ident,
                ..
            } = ast.vars[id];
            (attributes, ty.map_or(ident.span, |ty| ast.exprs[ty].span))
        });
        if let Some((attributes, _)) = result {
            self.conditions.forbid(self.ast, attributes, "a result");
        }
        Decl::Function(self.ast.functions.push(Function {
            ident,
            attributes: List::EMPTY,
            parameters,
            result_attributes: result.map_or(List::EMPTY, |(attributes, _)| attributes),
            result: result.map(|(_, ty)| ty),
            skipped_head: None,
            body,
        }))
    }

    /// A function whose parameters, at `head`, are not known.
    pub fn headless_function(
        &mut self,
        ident: Ident,
        head: Span,
        result: Option<(List<Attribute>, ExprId)>,
        body: StmtId,
    ) -> Decl {
        let decl = self.function(ident, self.mark(), result, body);
        if let Decl::Function(id) = decl {
            self.ast.functions[id].skipped_head = Some(head);
        }
        decl
    }

    pub fn var(
        &mut self,
        keyword: Keyword,
        template: Option<List<Expr>>,
        ident: Ident,
        ty: Option<ExprId>,
        init: Option<ExprId>,
    ) -> VarId {
        let (attributes, template) = (List::EMPTY, template.unwrap_or(List::EMPTY));
        self.ast.vars.push(Var {
            keyword,
            ident,
            attributes,
            template,
            ty,
            init,
        })
    }

    // ---- Statements ----

    pub fn stmt(&mut self, kind: StmtKind, l: u32, r: u32) -> StmtId {
        self.ast.stmts.push(Stmt {
            kind,
            attributes: List::EMPTY,
            span: Span::new(l, r),
        })
    }

    pub fn decorate(&mut self, attributes: List<Attribute>, stmt: StmtId) -> StmtId {
        self.ast.stmts[stmt].attributes = attributes;
        stmt
    }

    /// A `;` by itself after the statements from `mark` on. Nothing may follow those that end a loop.
    pub fn empty_statement(&mut self, mark: Mark, l: u32, r: u32) -> Mark {
        let last = self.stack[mark.0 as usize..].last();
        let last = last.map(|&id| self.ast.stmts[Id::new(id as usize)].kind);
        if matches!(last, Some(StmtKind::Continuing(_) | StmtKind::BreakIf(_))) {
            let semicolon = self.attribute(self.diagnostic, List::EMPTY, l, r);
            self.ast.breaches.push((Breach::Semicolon, semicolon));
        }
        mark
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

    pub fn case(
        &mut self,
        attributes: List<Attribute>,
        (values, defaults): (Mark, u32),
        body: StmtId,
    ) -> Id<Case> {
        self.refuse(attributes);
        let selectors = self.list(values);
        self.ast.cases.push(Case {
            attributes,
            selectors,
            defaults,
            body,
        })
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

    pub fn block(&mut self, statements: Mark, l: u32, r: u32) -> StmtId {
        let parts = |ast: &Ast, id| (ast.stmts[id].attributes, ast.stmts[id].span);
        let statements = self.enabled(statements, parts);
        let statements = self.flattened(statements, Span::new(l, r));
        self.stmt(StmtKind::Block(statements), l, r)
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
        l: u32,
        r: u32,
    ) -> StmtId {
        self.conditions.forbid(self.ast, attributes, "a body");
        let cases = self.enabled(cases, |ast, id: Id<Case>| {
            (ast.cases[id].attributes, ast.stmts[ast.cases[id].body].span)
        });
        self.stmt(
            StmtKind::Switch {
                selector,
                attributes,
                cases,
            },
            l,
            r,
        )
    }

    // ---- Expressions ----

    #[inline]
    pub fn expr(&mut self, kind: ExprKind, l: u32, r: u32) -> ExprId {
        self.ast.exprs.push(Expr {
            kind,
            span: Span::new(l, r),
        })
    }

    pub fn path(&mut self, segments: Mark, template: Option<List<Expr>>, l: u32, r: u32) -> ExprId {
        let path = Path {
            segments: self.list(segments),
            template: template.unwrap_or(List::EMPTY),
        };
        let path = self.ast.paths.push(path);
        self.expr(ExprKind::Path(path), l, r)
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
        self.expr(ExprKind::Binary(binary), l, r.end)
    }
}
