//! Declarations of relations, and directives about them.

use super::Checker;
use super::scope::Placed;
use crate::program::{ColumnData, Direction, DirectiveData, List, RelationData, RelationId};
use crate::syntax::ast::{Declaration, Directive, Field, Item};
use crate::{Diagnostic, Span, limits};

impl RelationData {
    pub(crate) fn new(span: Span, columns: List<ColumnData>) -> Self {
        let (name, doc, annotations, public, equivalence) = Default::default();
        let (facts, rules, reads, stratum, triggers) = Default::default();
        Self {
            name,
            span,
            doc,
            columns,
            annotations,
            public,
            equivalence,
            facts,
            rules,
            reads,
            stratum,
            triggers,
            extent: Default::default(),
            modes: List::default(),
            given: Default::default(),
        }
    }
}

impl<'s> Checker<'s> {
    pub(super) fn declare_relations(&mut self, items: &[Placed<'_, 's>]) {
        for placed in items {
            if let Item::Relation(declaration) = self.enter(placed) {
                self.declare_relation(declaration);
            }
        }
        for placed in items {
            if let Item::Directive(directive) = self.enter(placed) {
                self.directive(directive);
            }
        }
    }

    fn declare_relation(&mut self, declaration: &Declaration<'s>) {
        let preamble = self.preamble(declaration.names[0].span.file, declaration.start);
        let Some(columns) = self.columns(&declaration.columns, "column", limits::COLUMNS) else {
            return declaration
                .names
                .iter()
                .for_each(|name| self.relations.damage(name.text));
        };
        let annotations = self.annotations(&preamble);
        let public = self.scope.is_public(preamble.has("public")) || preamble.has("lint");
        let template = RelationData {
            doc: self.doc(&preamble),
            annotations: self.program.data.annotations.add(annotations),
            public: public.into(),
            equivalence: self.is_equivalence(declaration, columns).into(),
            ..RelationData::new(Span::default(), columns)
        };
        for &name in &declaration.names {
            let relation = RelationId(self.program.data.relations.len() as u32);
            let (name, span) = self.scope.qualify(name);
            if !self.relations.declare(
                (name.clone(), span),
                relation.0,
                public,
                &mut self.diagnostics,
            ) {
                continue;
            }
            let name = self.program.add_text(&name);
            self.program.data.relations.add([RelationData {
                name,
                span,
                ..template
            }]);
            for qualifier in &declaration.qualifiers {
                let direction = match qualifier.text {
                    "input" => Direction::Input,
                    "output" => Direction::Output,
                    "printsize" => Direction::PrintSize,
                    "inline" => {
                        self.inline.insert(relation);
                        continue;
                    }
                    _ => continue,
                };
                let parameters = List::default();
                self.program.data.directives.add([DirectiveData {
                    direction,
                    relation,
                    span,
                    parameters,
                }]);
            }
        }
    }

    /// The columns of a relation or the fields of a term, as `noun` says.
    pub(super) fn columns(
        &mut self,
        fields: &[Field<'s>],
        noun: &str,
        limit: usize,
    ) -> Option<List<ColumnData>> {
        if let Some((extra, _)) = fields.get(limit) {
            let owner = match noun {
                "column" => "relation",
                "parameter" => "functor",
                _ => "term",
            };
            self.error(
                extra.span,
                format!("a {owner} may have {limit} {noun}s at most"),
            );
            return None;
        }
        let mut columns = Vec::new();
        for (index, &(name, of)) in fields.iter().enumerate() {
            if fields[..index]
                .iter()
                .any(|(other, _)| other.text == name.text)
            {
                self.error(name.span, format!("two {noun}s are called `{}`", name.text));
            }
            let preamble = self.preamble(name.span.file, name.span.start);
            let (name, doc) = (self.program.copy_text(name.span), self.doc(&preamble));
            let of = self.type_named(of);
            columns.extend(of.map(|of| ColumnData {
                name,
                doc,
                of,
                like: self.like(&preamble, of),
            }));
        }
        (columns.len() == fields.len()).then(|| self.program.data.columns.add(columns))
    }

    fn is_equivalence(&mut self, declaration: &Declaration, columns: List<ColumnData>) -> bool {
        let Some(eqrel) = declaration.qualifier("eqrel") else {
            return false;
        };
        let data = &self.program.data;
        let fits = matches!(&data.columns[columns], [a, b] if self.root(a.of) == self.root(b.of));
        if !fits {
            self.report(Diagnostic::error(
                eqrel.span,
                "an `eqrel` needs two columns of the same type",
            ));
        }
        fits
    }

    fn directive(&mut self, directive: &Directive) {
        self.preamble(directive.names[0].span.file, directive.start);
        for parameter in directive
            .parameters
            .iter()
            .filter(|term| term.setting().is_none())
        {
            self.error(parameter.span, "expected `name = value`");
        }
        let (direction, parameters) = (directive.direction, self.arguments(&directive.parameters));
        for &name in &directive.names {
            if let Some(relation) = self.relation(name) {
                let span = name.span;
                self.program.data.directives.add([DirectiveData {
                    direction,
                    relation,
                    span,
                    parameters,
                }]);
            }
        }
    }
}
