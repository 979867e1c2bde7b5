//! Facts about attributes and directives.

use std::sync::Arc;

use shadelog_facts::{self as facts, DirectiveKind, Fixed, Keyword, Node, Relation, Site};

use super::Writer;
use crate::check::attributes::is_known;
use crate::check::program::{Class, Holder, Meaning};
use crate::span::Span;
use crate::syntax::ast::{Attribute, ExprId, ExprKind, StmtKind};

impl Writer<'_> {
    pub(super) fn attributes(&mut self) {
        let program = self.program;
        for &(id, holder) in &program.attributes {
            let (attribute, node) = (program.ast.attributes[id], self.nodes.attribute(id));
            let on: Node = match holder {
                Holder::Var(id) => self.nodes.var(id).into(),
                Holder::Function(id) => self.nodes.function(id).into(),
                Holder::Field(id) => self.nodes.field(id).into(),
                Holder::Stmt(id) => self.nodes.stmt(id).into(),
            };
            self.facts.attribute(node, on, attribute.name);
            if let Some(site) = self.site(attribute.span, holder) {
                self.facts.attribute_site(node, site);
            }
            if !is_known(self.facts.symbols().text(attribute.name)) {
                self.facts.unknown_attribute(node);
            }
            self.arguments(node, attribute);
        }
    }

    /// `None` where the grammar has no attributes, and the parser has said so.
    fn site(&self, span: Span, holder: Holder) -> Option<Site> {
        let ast = &self.program.ast;
        Some(match holder {
            Holder::Field(_) => Site::Member,
            Holder::Function(id) if span.start > ast.functions[id].ident.span.start => Site::Result,
            Holder::Function(_) => Site::Function,
            Holder::Var(id) => match ast.vars[id].keyword {
                Keyword::Var => Site::Var,
                Keyword::Override => Site::Override,
                Keyword::Const => Site::Const,
                Keyword::Parameter => Site::Parameter,
                Keyword::Let => return None,
            },
            Holder::Stmt(id) => match ast.stmts[id].kind {
                StmtKind::Switch { .. } if span.start > ast.stmts[id].span.start => {
                    Site::SwitchBody
                }
                StmtKind::Block(_)
                | StmtKind::If { .. }
                | StmtKind::Switch { .. }
                | StmtKind::Loop { .. }
                | StmtKind::For { .. } => Site::Statement,
                _ => return None,
            },
        })
    }

    fn arguments(&mut self, node: facts::Attribute, attribute: Attribute) {
        let program = self.program;
        if program.sources.text(attribute.span).ends_with(')') {
            self.facts
                .attribute_arity(node, attribute.arguments.len() as i32);
        }
        for (position, argument) in (0..).zip(program.ast.items(attribute.arguments)) {
            if self.facts.wants(Relation::AttributeArgument) {
                let text = self.facts.symbol(program.text(argument));
                self.facts.attribute_argument(node, position, text);
            }
            if program.exprs[argument].meaning == Meaning::NotAValue {
                if let Some(word) = program.bare_word(attribute, argument) {
                    self.facts.attribute_word(node, position, word);
                } else if !matches!(program.ast.exprs[argument].kind, ExprKind::Unknown) {
                    self.facts.attribute_phrase(node, self.nodes.expr(argument));
                }
            } else {
                self.attribute_operand(node, argument);
            }
        }
    }

    fn attribute_operand(&mut self, node: facts::Attribute, id: ExprId) {
        let operand = self.operand(node, id);
        self.facts.attribute_operand(node, operand, self.fixed(id));
        if let Some(value) = self.program.int(id) {
            let nearest = value.clamp(i32::MIN.into(), i32::MAX.into());
            self.facts.operand_value(operand, nearest as i32);
            if value > nearest {
                self.facts.wide_operand(operand);
            }
        }
    }

    fn fixed(&self, id: ExprId) -> Fixed {
        match self.program.exprs[id].class {
            Class::Const => Fixed::Const,
            Class::Override => Fixed::Override,
            _ => Fixed::Runtime,
        }
    }

    pub(super) fn directives(&mut self) {
        let program = self.program;
        for directive in &program.directives {
            let node = self.nodes.attribute(directive.attribute);
            let kind = match directive.is_enable {
                true => DirectiveKind::Enable,
                false => DirectiveKind::Requires,
            };
            let name = program.ast.attributes[directive.attribute].name;
            self.facts.directive(node, kind, name);
        }
        if program.has_skipped_directive {
            self.facts.skipped_directive(DirectiveKind::Enable);
        }
        // An imported module's filters hold for that module alone.
        let source = |span| program.sources.locate(span).source;
        for filter in &program.filters {
            let span = program.ast.attributes[filter.attribute].span;
            if !program.sources.text(span).starts_with('@')
                && Arc::ptr_eq(&source(span), &source(Span::default()))
            {
                let node = self.nodes.attribute(filter.attribute);
                self.facts
                    .directive(node, DirectiveKind::Diagnostic, filter.rule);
            }
        }
    }

    pub(super) fn filters(&mut self) {
        for filter in &self.program.filters {
            let (node, severity) = (
                self.nodes.attribute(filter.attribute),
                self.facts.symbol(filter.severity),
            );
            self.facts.diagnostic_filter(node, filter.rule, severity);
            if let Some(outer) = filter.outer {
                self.facts.outer_filter(node, self.nodes.attribute(outer));
            }
        }
        for &(call, filter) in &self.program.filtered {
            self.facts
                .innermost_filter(self.nodes.expr(call), self.nodes.attribute(filter));
        }
    }
}
