//! Our diagnostics in the protocol's terms: URIs, and columns in UTF-16 code units.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString, Position,
    PublishDiagnosticsParams, Url, VersionedTextDocumentIdentifier,
};
use shadelog_driver::diagnostic::{Diagnostic, Place, Severity};
use shadelog_driver::text::{LineIndex, Lines};

pub struct Converter<'a> {
    /// The open documents by name. Their URIs are spelt as the editor spells them.
    open: &'a HashMap<String, VersionedTextDocumentIdentifier>,
    pub lines: Lines,
}

impl<'a> Converter<'a> {
    pub fn new(open: &'a HashMap<String, VersionedTextDocumentIdentifier>) -> Self {
        let lines = Lines::default();
        Self { open, lines }
    }

    /// The news that `found` is all that there is to say of `file`.
    pub fn publication(
        &mut self,
        file: &str,
        found: &[Diagnostic],
    ) -> Option<PublishDiagnosticsParams> {
        Some(PublishDiagnosticsParams {
            uri: self.uri(file)?,
            diagnostics: found.iter().filter_map(|it| self.diagnostic(it)).collect(),
            version: self.open.get(file).map(|document| document.version),
        })
    }

    pub fn diagnostic(&mut self, found: &Diagnostic) -> Option<lsp_types::Diagnostic> {
        let location = self.location(&found.place)?;
        let related = |(place, words): (_, Cow<str>)| {
            let (location, message) = (self.location(place)?, words.into_owned());
            Some(DiagnosticRelatedInformation { location, message })
        };
        Some(lsp_types::Diagnostic {
            range: location.range,
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(found.rule.clone())),
            source: Some("shadelog".to_owned()),
            message: found.headline_and_help(),
            related_information: Some(found.chain().filter_map(related).collect()),
            tags: (found.lint.as_ref())
                .filter(|lint| lint.marks_unnecessary)
                .map(|_| vec![DiagnosticTag::UNNECESSARY]),
            ..lsp_types::Diagnostic::default()
        })
    }

    pub fn location(&mut self, place: &Place) -> Option<lsp_types::Location> {
        let uri = self.uri(place.file()?)?;
        let at = place.location();
        let range = at.map(|at| range(self.lines.index(&at.source), &at.span));
        let line = place
            .compiled_from()
            .map(|from| Position::new(from.line as u32 - 1, 0));
        let range = range.or(line.map(|start| lsp_types::Range::new(start, start)));
        Some(lsp_types::Location::new(uri, range.unwrap_or_default()))
    }

    fn uri(&self, file: &str) -> Option<Url> {
        match self.open.get(file) {
            Some(document) => Some(document.uri.clone()),
            None => Url::from_file_path(std::path::absolute(file).ok()?).ok(),
        }
    }
}

/// What diagnostics call the document at `uri`.
pub fn name(uri: &Url) -> String {
    match uri.to_file_path() {
        Ok(path) if uri.scheme() == "file" => path.to_string_lossy().into_owned(),
        _ => uri.to_string(),
    }
}

pub fn range(index: &LineIndex, span: &Range<usize>) -> lsp_types::Range {
    let position = |at| Position::new(index.line(at) as u32, index.utf16_column(at) as u32);
    lsp_types::Range::new(position(span.start), position(span.end))
}

pub fn offset(index: &LineIndex, position: Position) -> usize {
    index.utf16_offset(position.line as usize, position.character as usize)
}
