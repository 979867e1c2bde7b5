//! Declarations of relations, and directives about them.

use super::Checker;
use crate::program::{
    ColumnData, Direction, DirectiveData, List, Primitive, RelationData, RelationId,
};
use crate::syntax::ast::{Declaration, Directive, Item};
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
        }
    }
}

impl<'s> Checker<'s> {
    pub(super) fn declare_relations(&mut self, files: &[Vec<Item<'s>>]) {
        for item in files.iter().flatten() {
            if let Item::Relation(declaration) = item {
                self.declare_relation(declaration);
            }
        }
        for item in files.iter().flatten() {
            if let Item::Directive(directive) = item {
                self.directive(directive);
            }
        }
    }

    fn declare_relation(&mut self, declaration: &Declaration<'s>) {
        let preamble = self.preamble(declaration.names[0].span.file, declaration.start);
        let Some(columns) = self.columns(declaration) else {
            return declaration
                .names
                .iter()
                .for_each(|name| self.relations.damage(name.text));
        };
        let annotations = self.annotations(&preamble);
        let public = preamble
            .annotations
            .iter()
            .any(|a| matches!(a.key.text, "public" | "lint"));
        let template = RelationData {
            doc: self.doc(&preamble),
            annotations: self.program.data.annotations.add(annotations),
            public: public.into(),
            equivalence: self.is_equivalence(declaration, columns).into(),
            ..RelationData::new(Span::default(), columns)
        };
        for &name in &declaration.names {
            let relation = RelationId(self.program.data.relations.len() as u32);
            if !self
                .relations
                .declare(name, relation.0, public, &mut self.diagnostics)
            {
                continue;
            }
            let (span, name) = (name.span, self.program.copy_text(name.span));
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

    fn columns(&mut self, declaration: &Declaration<'s>) -> Option<List<ColumnData>> {
        if let Some((extra, _)) = declaration.columns.get(limits::COLUMNS) {
            self.error(
                extra.span,
                format!("a relation may have {} columns at most", limits::COLUMNS),
            );
            return None;
        }
        let mut columns = Vec::new();
        for (index, &(name, of)) in declaration.columns.iter().enumerate() {
            if declaration.columns[..index]
                .iter()
                .any(|(other, _)| other.text == name.text)
            {
                self.error(name.span, format!("two columns are called `{}`", name.text));
            }
            let preamble = self.preamble(name.span.file, name.span.start);
            let (name, doc) = (self.program.copy_text(name.span), self.doc(&preamble));
            columns.extend(self.type_named(of).map(|of| ColumnData { name, doc, of }));
        }
        (columns.len() == declaration.columns.len()).then(|| self.program.data.columns.add(columns))
    }

    fn is_equivalence(&mut self, declaration: &Declaration, columns: List<ColumnData>) -> bool {
        let Some(eqrel) = declaration
            .qualifiers
            .iter()
            .find(|word| word.text == "eqrel")
        else {
            return false;
        };
        let data = &self.program.data;
        let primitive = |column: &ColumnData| -> Primitive { data.types[column.of.0].primitive };
        let fits = matches!(&data.columns[columns], [a, b] if primitive(a) == primitive(b));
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
