//! Our diagnostics in the protocol's terms: URIs, and columns in UTF-16 code units.

use std::collections::HashMap;
use std::ops::Range;

use lsp_types::{DiagnosticRelatedInformation, DiagnosticSeverity, NumberOrString, Position, Url};
use shadelog_driver::diagnostic::{Diagnostic, Note, Place, Severity};
use shadelog_driver::text::{LineIndex, Lines};

pub struct Converter<'a> {
    /// The URIs of open documents by name, as the editor spells them.
    open: HashMap<&'a str, &'a Url>,
    lines: Lines,
}

impl<'a> Converter<'a> {
    pub fn new(open: HashMap<&'a str, &'a Url>) -> Self {
        let lines = Lines::default();
        Self { open, lines }
    }

    /// `found`, with the document that it belongs to.
    pub fn diagnostic(&mut self, found: &Diagnostic) -> Option<(Url, lsp_types::Diagnostic)> {
        let location = self.location(&found.place)?;
        let related = |note: &Note| {
            let location = self.location(&note.place)?;
            let message = note.message.clone();
            Some(DiagnosticRelatedInformation { location, message })
        };
        let converted = lsp_types::Diagnostic {
            range: location.range,
            severity: Some(match found.severity {
                Severity::Error => DiagnosticSeverity::ERROR,
                Severity::Warning => DiagnosticSeverity::WARNING,
                Severity::Info => DiagnosticSeverity::INFORMATION,
            }),
            code: Some(NumberOrString::String(found.rule.clone())),
            source: Some("shadelog".to_owned()),
            message: found.headline_and_help(),
            related_information: Some(found.notes.iter().filter_map(related).collect()),
            ..lsp_types::Diagnostic::default()
        };
        Some((location.uri, converted))
    }

    fn location(&mut self, place: &Place) -> Option<lsp_types::Location> {
        let file = place.file()?;
        let uri = match self.open.get(file) {
            Some(&uri) => uri.clone(),
            None => Url::from_file_path(std::path::absolute(file).ok()?).ok()?,
        };
        let at = place.location();
        let range = at.map(|at| range(self.lines.index(&at.source), &at.span));
        Some(lsp_types::Location::new(uri, range.unwrap_or_default()))
    }
}

pub fn range(index: &LineIndex, span: &Range<usize>) -> lsp_types::Range {
    let position = |at| Position::new(index.line(at) as u32, index.utf16_column(at) as u32);
    lsp_types::Range::new(position(span.start), position(span.end))
}
