//! Places in the text of a module and of the modules that it imports.

use std::sync::Arc;

use shadelog_facts::{Location, Source};

/// A range of bytes, counted through all the texts of a [`SourceMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    /// The span from the start of either to the end of either.
    pub fn union(self, other: Self) -> Self {
        Self::new(self.start.min(other.start), self.end.max(other.end))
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
