//! Places in the text of a module and of the modules that it imports.

use std::sync::Arc;

use shadelog_facts::{InputError, Location, Source};

/// A range of bytes, counted through all the texts of a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }
}

/// The texts, each with the offset at which it starts.
#[derive(Default)]
pub(crate) struct SourceMap(Vec<(u32, Arc<Source>)>);

impl SourceMap {
    /// Adds a text and returns its span, or `None` if the offsets would overflow.
    pub fn add(&mut self, source: &Arc<Source>) -> Option<Span> {
        // The gap keeps the end of one text apart from the start of the next.
        let start = self
            .0
            .last()
            .map_or(0, |(start, last)| *start as usize + last.text.len() + 1);
        let end = u32::try_from(start + source.text.len())
            .ok()
            .filter(|&end| end < u32::MAX)?;
        self.0.push((start as u32, source.clone()));
        Some(Span::new(start as u32, end))
    }

    fn find(&self, span: Span) -> (&Arc<Source>, std::ops::Range<usize>) {
        let (base, source) = &self.0[self.0.partition_point(|(base, _)| *base <= span.start) - 1];
        (
            source,
            (span.start - base) as usize..(span.end - base) as usize,
        )
    }

    pub fn text(&self, span: Span) -> &str {
        let (source, range) = self.find(span);
        &source.text[range]
    }

    pub fn locate(&self, span: Span) -> Location {
        let (source, span) = self.find(span);
        Location {
            source: source.clone(),
            span,
            entity: None,
        }
    }
}

/// An [`InputError`] whose places are still spans.
#[derive(Debug)]
pub(crate) struct Fault {
    pub span: Span,
    message: String,
    help: Option<String>,
    notes: Vec<(String, Span)>,
}

impl Fault {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: None,
            notes: Vec::new(),
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    pub fn note(mut self, span: Span, note: impl Into<String>) -> Self {
        self.notes.push((note.into(), span));
        self
    }

    /// Suggests the one of `candidates` that `name` is a misspelling of.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        // Any two letters are one edit apart.
        let is_letter = name.chars().nth(1).is_none();
        match shadelog_facts::nearest(name, candidates).filter(|_| !is_letter) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    pub fn locate(self, sources: &SourceMap) -> InputError {
        InputError {
            message: self.message,
            help: self.help,
            location: Some(sources.locate(self.span)),
            notes: self
                .notes
                .into_iter()
                .map(|(note, at)| (note, sources.locate(at)))
                .collect(),
        }
    }
}

/// `text` on one line, and cut to a length that suits a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    // Nested expressions would otherwise each be read to their end.
    const READ: usize = 1000;
    let start = &text[..text.floor_char_boundary(READ)];
    let mut spaced = start
        .split_whitespace()
        .flat_map(|word| word.chars().chain([' ']));
    let mut short: String = spaced.by_ref().take(LONGEST).collect();
    let is_cut = start.len() < text.len() || spaced.any(|c| c != ' ');
    short.truncate(short.trim_end().len());
    if is_cut {
        short.push('…');
    }
    short
}
