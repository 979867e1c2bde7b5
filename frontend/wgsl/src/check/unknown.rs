//! Text that has no known meaning, such as a statement that does not parse. It may use or declare any
//! name that it holds, and nothing that rests on what it does is reported.

use shadelog_facts::Symbol;

use super::Checker;
use super::modules::ModuleId;
use super::names::{Entry, Local, Resolved};
use crate::span::Span;
use crate::syntax::ast::Decl;
use crate::syntax::{self, Mention};

impl Checker<'_> {
    /// Notes that not all of the current declaration is known.
    pub(super) fn mark_incomplete(&mut self) {
        self.out.incomplete.extend(self.cx.decl);
    }

    /// Notes whether `decl`, whose text is `whole`, touches any of the text that the parser dropped,
    /// whose starts and ends are both in order.
    pub(super) fn assess(&mut self, decl: Decl, whole: Span, dropped: &[Span]) {
        let head_end = match decl {
            Decl::Function(id) => {
                self.out.ast.stmts[self.out.ast.functions[id].body]
                    .span
                    .start
            }
            _ => whole.end,
        };
        let later = &dropped[dropped.partition_point(|span| span.end <= whole.start)..];
        for span in later.iter().take_while(|span| span.start < whole.end) {
            self.out.incomplete.insert(decl);
            // It may have lost the attribute that makes it an entry point.
            self.out
                .doubted
                .extend((span.start < head_end).then_some(decl));
        }
    }

    /// Takes in a statement or an expression that was skipped.
    pub(super) fn skipped(&mut self, span: Span) {
        self.mark_incomplete();
        if self.has_hole(span) {
            self.skipped_hole();
        }
        for Mention { name, is_declared } in self.mentions(span) {
            let is_known = self.doubt(name) && !is_declared;
            if !is_known && self.cx.function.is_some() {
                self.locals.declare(name, Local::Unknown);
            }
        }
    }

    /// Takes in what was skipped at the module scope of `module`, once its other names are entered.
    pub(super) fn skipped_items(&mut self, module: ModuleId, span: Span) {
        let outer = std::mem::replace(&mut self.cx, super::Context::new(module, None));
        for Mention { name, is_declared } in self.mentions(span) {
            if !self.doubt(name) || is_declared {
                self.scope
                    .entry((module, name))
                    .or_insert(Entry::Known(Resolved::Unknown));
            }
        }
        self.cx = outer;
    }

    /// Whether only skipped text may declare `name` in `module`.
    pub(super) fn is_skipped(&self, module: ModuleId, name: Symbol) -> bool {
        matches!(
            self.scope.get(&(module, name)),
            Some(Entry::Known(Resolved::Unknown))
        )
    }

    /// Counts each name in text that was left unchecked as used.
    pub(super) fn doubt_names(&mut self, span: Span) {
        // Types within types would each be read again.
        if self.cx.expression_depth < 4 {
            for mention in self.mentions(span) {
                self.doubt(mention.name);
            }
        }
    }

    fn mentions(&mut self, span: Span) -> Vec<Mention> {
        syntax::mentions(self.out.sources.text(span), self.facts)
    }

    /// Notes that what `name` stands for may be used or assigned here. Returns whether it stands for
    /// anything.
    pub(super) fn doubt(&mut self, name: Symbol) -> bool {
        let decl = match (self.local(name), self.scope.get(&(self.cx.module, name))) {
            (Some(Local::Var(var)), _) => {
                self.out
                    .assigned
                    .extend(self.out.vars[var].view.map(|view| view.root));
                Decl::Var(var)
            }
            (None, Some(&Entry::Decl(_, decl))) => decl,
            (None, None) => return self.predeclared(name).is_some(),
            _ => return true,
        };
        self.out.doubted.insert(decl);
        true
    }
}
