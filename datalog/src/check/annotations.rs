//! Stores doc comments and annotations, and reads the few that the engine itself obeys.

use std::rc::Rc;

use super::Checker;
use crate::program::{AnnotationData, ArgumentData, ArgumentKind, List, Text};
use crate::syntax::ast::{Kind, Preamble, Term};
use crate::{Diagnostic, Level, Span};

impl<'s> Checker<'s> {
    /// Claims what stands before the token at `offset`.
    pub(super) fn preamble(&mut self, file: u32, offset: u32) -> Rc<Preamble<'s>> {
        let Some((preamble, claimed)) = self.preambles.get_mut(&(file, offset)) else {
            return Rc::clone(&self.no_preamble);
        };
        *claimed = true;
        Rc::clone(preamble)
    }

    pub(super) fn doc(&mut self, preamble: &Preamble) -> Text {
        self.program.add_text(&preamble.doc.join("\n"))
    }

    pub(super) fn annotations(&mut self, preamble: &Preamble) -> Vec<AnnotationData> {
        let all = preamble.annotations.iter();
        all.map(|annotation| AnnotationData {
            key: self.program.copy_text(annotation.key.span),
            span: annotation.span,
            readable: annotation.arguments.is_some().into(),
            arguments: self.arguments(annotation.arguments.as_deref().unwrap_or_default()),
            asked: List::default(),
        })
        .collect()
    }

    pub(super) fn arguments(&mut self, terms: &[Term]) -> List<ArgumentData> {
        let program = &mut self.program;
        let store = |term: &Term| {
            let (name, value) = term.setting().unwrap_or(("", term));
            let (kind, text) = match &value.kind {
                Kind::String(text) => (ArgumentKind::String, program.add_text(text)),
                Kind::Variable(word) => (ArgumentKind::Word, program.add_text(word)),
                _ => (ArgumentKind::Other, program.copy_text(value.span)),
            };
            ArgumentData {
                name: program.add_text(name),
                kind,
                text,
                span: term.span,
            }
        };
        let arguments: Vec<_> = terms.iter().map(store).collect();
        self.program.data.arguments.add(arguments)
    }

    pub(super) fn report_stray_annotations(&mut self) {
        // An item that is in error may not have claimed its own.
        if self
            .diagnostics
            .iter()
            .any(|diagnostic| diagnostic.level == Level::Error)
        {
            return;
        }
        // Nor has a component that is never instantiated.
        let in_component = |at: Span| {
            let before = &self.components[..self.components.partition_point(|span| *span < at)];
            before
                .last()
                .is_some_and(|span| span.file == at.file && at.start < span.end)
        };
        let unclaimed = self.preambles.values().filter(|(_, claimed)| !claimed);
        let strays = unclaimed.flat_map(|(preamble, _)| &preamble.annotations);
        for stray in strays.filter(|stray| !in_component(stray.span)) {
            let warning = Diagnostic::warning(stray.span, "this annotation belongs to nothing");
            self.diagnostics
                .push(warning.help("put it before a declaration or the head of a rule"));
        }
    }
}
