//! Makes edits, and follows places through them.

use std::ops::{Range, RangeInclusive};

use shadelog_facts::Edit;

/// `text` after `edits`, which are in order and apart from each other.
pub fn apply<'e>(text: &str, edits: impl IntoIterator<Item = &'e Edit>) -> String {
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        out.extend([&text[copied..edit.at.span.start], &edit.text]);
        copied = edit.at.span.end;
    }
    out + &text[copied..]
}

/// For each edit of a text, its bytes before and after.
pub(super) struct Shift(Vec<(Range<usize>, Range<usize>)>);

impl Shift {
    pub fn new(edits: &[&Edit]) -> Self {
        let (mut old_end, mut new_end) = (0, 0);
        let each = edits.iter().map(|edit| {
            let start = new_end + edit.at.span.start - old_end;
            (old_end, new_end) = (edit.at.span.end, start + edit.text.len());
            (edit.at.span.clone(), start..new_end)
        });
        Self(each.collect())
    }

    /// Where the old `offset` may now be. If an edit touches it, that is anywhere in the new text.
    pub fn of(&self, offset: usize) -> RangeInclusive<usize> {
        let (before, rest) = (self.0).split_at(self.0.partition_point(|(old, _)| old.end < offset));
        match &rest[..rest.partition_point(|(old, _)| old.start <= offset)] {
            [] => {
                let moved = |(old, new): &(Range<_>, Range<_>)| offset - old.end + new.end;
                let offset = before.last().map_or(offset, moved);
                offset..=offset
            }
            touching => touching[0].1.start..=touching[touching.len() - 1].1.end,
        }
    }
}
