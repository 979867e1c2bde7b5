//! Writes a [`Mapped`] text, piece by piece.

use std::ops::Range;
use std::sync::Arc;

use shadelog_facts::Source;

use crate::mapped::{Fit, Mapped, Piece};

/// A text under way. All that goes in is tied to a range of another mapped text.
#[derive(Default)]
pub struct Builder {
    text: String,
    pieces: Vec<Piece>,
}

impl Builder {
    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds the bytes `range` of `from`, which keep their places.
    pub fn copy(&mut self, from: &Mapped, range: Range<usize>) {
        self.copy_as(from, range, false);
    }

    /// The same, as an argument of a macro.
    pub(crate) fn argument(&mut self, from: &Mapped, range: Range<usize>) {
        self.copy_as(from, range, true);
    }

    fn copy_as(&mut self, from: &Mapped, range: Range<usize>, is_expanded: bool) {
        for piece in from.pieces_in(&range) {
            let share = piece.range.start.max(range.start)..piece.range.end.min(range.end);
            let text = from.text().get(share).unwrap_or_default();
            self.push(text, piece, piece.span_of(&range), piece.fit, is_expanded);
        }
    }

    /// Adds all of `from`.
    pub fn append(&mut self, from: &Mapped) {
        self.copy(from, 0..from.text().len());
    }

    /// Adds `text` in place of the bytes `range` of `from`, which may be none.
    pub fn replace(&mut self, from: &Mapped, range: Range<usize>, text: &str) {
        self.stand_for(from, range, text, Fit::Replaced, true);
    }

    /// Adds `text`, which the bytes `range` of `from` are an escape for.
    pub(crate) fn escape(&mut self, from: &Mapped, range: Range<usize>, text: &str) {
        self.stand_for(from, range, text, Fit::Replaced, false);
    }

    /// Adds `stand_in` for the hole at the bytes `range` of `from`.
    pub fn hole(&mut self, from: &Mapped, range: Range<usize>, stand_in: &str) {
        self.stand_for(from, range, stand_in, Fit::Hole, true);
    }

    /// The finished text. It takes the name of `owner`, and if it is empty, its place too.
    pub fn finish(mut self, owner: &Mapped) -> Mapped {
        if self.pieces.is_empty() {
            let first = &owner.pieces[0];
            self.pieces.push(Piece {
                range: 0..0,
                span: first.span.start..first.span.start,
                ..first.clone()
            });
        }
        Mapped {
            source: Source::written(&owner.source.name, self.text),
            pieces: self.pieces.into(),
        }
    }

    fn stand_for(
        &mut self,
        from: &Mapped,
        range: Range<usize>,
        text: &str,
        fit: Fit,
        is_expanded: bool,
    ) {
        let pieces = from.pieces_in(&range);
        let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
        let mut span = first.span_of(&range);
        if Arc::ptr_eq(&first.strand, &last.strand) {
            span.end = span.end.max(last.span_of(&range).end);
        }
        self.push(text, first, span, fit, is_expanded);
    }

    /// Adds `text` for the bytes `span` of the file that `like` is from.
    fn push(&mut self, text: &str, like: &Piece, span: Range<usize>, fit: Fit, is_expanded: bool) {
        if text.is_empty() {
            return;
        }
        let is_expanded = is_expanded || like.is_expanded;
        let start = self.text.len();
        self.text.push_str(text);
        let end = self.text.len();
        if let Some(last) = self.pieces.last_mut()
            && (last.fit, last.is_expanded) == (fit, is_expanded)
            && Arc::ptr_eq(&last.strand, &like.strand)
            && match fit {
                Fit::Exact => last.span.end == span.start,
                Fit::Replaced => last.span == span,
                Fit::Hole => false,
            }
        {
            (last.range.end, last.span.end) = (end, span.end);
            return;
        }
        self.pieces.push(Piece {
            range: start..end,
            span,
            fit,
            is_expanded,
            ..like.clone()
        });
    }
}
