//! Gives places in rule files the form that places in shaders have.

use std::sync::{Arc, OnceLock};

use shadelog_datalog::{Diagnostic, Span};
use shadelog_facts::{InputError, Location, Source};

/// The sources of a program. Each is copied only when something points into it.
pub struct Places<'a>(Vec<(shadelog_datalog::Source<'a>, OnceLock<Arc<Source>>)>);

impl<'a> Places<'a> {
    /// Takes the sources in the order that they were compiled.
    pub fn new(sources: impl IntoIterator<Item = shadelog_datalog::Source<'a>>) -> Self {
        Self(
            sources
                .into_iter()
                .map(|source| (source, OnceLock::new()))
                .collect(),
        )
    }

    /// The place that `span` covers.
    pub fn locate(&self, span: Span) -> Location {
        let (file, shared) = &self.0[span.file as usize];
        let source = shared.get_or_init(|| Source::written(file.name, file.text));
        Location {
            source: Arc::clone(source),
            span: span.range(),
            entity: None,
        }
    }

    /// `diagnostic` as a fault of its file.
    pub fn error(&self, diagnostic: Diagnostic) -> InputError {
        let note = |(span, message)| (message, self.locate(span));
        InputError {
            message: diagnostic.message,
            help: diagnostic.help,
            location: Some(self.locate(diagnostic.span)),
            notes: diagnostic.related.into_iter().map(note).collect(),
            meant: None,
        }
    }
}
