//! Takes a change to a preprocessed text back to the file, where that can be done faithfully.

use std::ops::Range;
use std::sync::Arc;

use shadelog_facts::{Location, Patch, Splice};

use crate::mapped::{Fit, Mapped, Piece};

/// How a string of a host language spells its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quoting {
    /// The byte that ends it.
    pub quote: u8,
    pub is_raw: bool,
    /// Whether its lines are those of the file.
    pub has_lines: bool,
    /// Whether it is a format string, which doubles braces.
    pub is_format: bool,
}

impl Quoting {
    /// That of a file which its host reads as a string.
    pub const NONE: Self = Self {
        quote: 0,
        is_raw: true,
        has_lines: true,
        is_format: false,
    };

    /// That of the string that holds the bytes `content` of `file`.
    pub fn of(file: &str, content: Range<usize>, is_raw: bool) -> Self {
        let text = &file[content.clone()];
        let is_own = |at| !text[..at].trim_end_matches('\r').ends_with('\\');
        Self {
            quote: file.as_bytes().get(content.end).copied().unwrap_or(0),
            is_raw,
            has_lines: memchr::memchr_iter(b'\n', text.as_bytes()).any(is_own),
            is_format: false,
        }
    }

    /// `text` as such a string has to hold it.
    fn spell(self, text: &str) -> Option<String> {
        let is_flattened = self.is_raw && !self.has_lines;
        // Only a comment can hold one of these, and each language has its own way with them.
        if text.contains(['\\', '"', '\'', '`', '$', '\r'])
            || text.contains("</")
            || (is_flattened && text.contains("//"))
        {
            return None;
        }
        let text = match self.has_lines {
            true => text.to_owned(),
            false if is_flattened => text.replace('\n', " "),
            false => text.replace('\n', "\\n").replace('\t', "\\t"),
        };
        Some(match self.is_format {
            true => text.replace('{', "{{").replace('}', "}}"),
            false => text,
        })
    }
}

/// Bytes of a file that stand together, and the piece that says how they are written.
struct Stretch<'m> {
    like: &'m Piece,
    span: Range<usize>,
}

impl Mapped {
    /// `made`, which changes this text, as changes to a file. There are none within a macro or a
    /// hole, or across a directive.
    pub(crate) fn rewrite(&self, made: Splice) -> Option<Vec<Splice>> {
        if self.crosses_directive(&made.at.span) {
            return None;
        }
        let mut typed = Vec::new();
        for Splice {
            at,
            parts,
            drops_comment,
        } in made.narrowed()
        {
            let stretches = match at.span.is_empty() {
                true => vec![self.point(at.span.start)?],
                false if !self.pieces_in(&at.span).iter().any(Piece::is_typed) => return None,
                false => self.typed(&at.span)?,
            };
            let quoting = stretches.first()?.like.quoting;
            let parts = parts.into_iter().map(|part| self.spell(part, quoting));
            let mut parts = parts.collect::<Option<Vec<_>>>()?;
            for stretch in stretches {
                // Another shader has the same string in a hole of its own.
                if stretch.like.quoting.is_some() && stretch.like.strand.site.is_some() {
                    return None;
                }
                typed.push(Splice {
                    at: stretch.place(),
                    parts: std::mem::take(&mut parts),
                    drops_comment,
                });
            }
        }
        Some(typed)
    }

    /// Whether nothing comes before the file that this was made for, as a prelude or a program would.
    pub(crate) fn starts_in_file(&self) -> bool {
        let is_prelude = |it: &Piece| it.strand.site.as_ref().is_some_and(|at| at.span.is_empty());
        !(self.pieces.iter()).any(|piece| piece.quoting.is_some() || is_prelude(piece))
    }

    fn crosses_directive(&self, range: &Range<usize>) -> bool {
        self.pieces_in(range).windows(2).any(|pair| {
            let file = &pair[0].strand.file;
            let between = file.text.get(pair[0].span.end..pair[1].span.start);
            let is_next = Arc::ptr_eq(file, &pair[1].strand.file)
                && pair[0].quoting.is_some() == pair[1].quoting.is_some()
                && pair.iter().all(|piece| !piece.is_repeated);
            is_next && between.is_some_and(|between| between.contains('#'))
        })
    }

    /// Where text goes that is to stand at `offset`: with the code that it touches.
    fn point(&self, offset: usize) -> Option<Stretch<'_>> {
        let at = offset..offset;
        let after = &self.pieces_in(&at)[0];
        let before = &self.pieces_in(&(offset.saturating_sub(1)..offset))[0];
        let end = |piece: &Piece| match piece.fit {
            Fit::Exact => Some(piece.span_of(&at).start),
            _ if offset == piece.range.start => Some(piece.span.start),
            _ => (offset == piece.range.end).then_some(piece.span.end),
        };
        let sides = match self.text()[..offset].ends_with(|c: char| !c.is_whitespace()) {
            true => [before, after],
            false => [after, before],
        };
        let like = sides.into_iter().find(|piece| piece.is_typed())?;
        end(like).map(|end| Stretch {
            like,
            span: end..end,
        })
    }

    /// What was typed for `range`, which must take in the whole of any macro.
    fn typed(&self, range: &Range<usize>) -> Option<Vec<Stretch<'_>>> {
        let (pieces, mut stretches) = (self.pieces_in(range), Vec::<Stretch>::new());
        let is_blank = |piece: &Piece| self.text()[piece.range.clone()].trim().is_empty();
        for run in pieces.chunk_by(|a, b| a.is_expanded && b.is_expanded) {
            let like = &run[0];
            if run.iter().any(|piece| piece.fit == Fit::Hole) {
                return None;
            }
            let span = match like {
                _ if like.is_repeated && is_blank(like) => continue,
                _ if like.is_repeated => return None,
                _ if like.is_expanded => self.use_of_macro(run, range)?,
                _ => like.span_of(range),
            };
            match stretches.last_mut() {
                Some(last) if !Arc::ptr_eq(&last.like.strand, &like.strand) => return None,
                Some(last) if last.span.end == span.start => last.span.end = span.end,
                // Only strings are joined, and one that comes from elsewhere fills a hole.
                Some(last) if last.span.end > span.start || like.quoting.is_none() => return None,
                _ => stretches.push(Stretch { like, span }),
            }
        }
        Some(stretches)
    }

    /// The bytes of the file that expand to `run`, if that is all of them and lies within `range`.
    fn use_of_macro(&self, run: &[Piece], range: &Range<usize>) -> Option<Range<usize>> {
        let made = run[0].range.start..run[run.len() - 1].range.end;
        let span = (run.iter().map(|piece| piece.span.clone()))
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        let before = &self.pieces_in(&(made.start.checked_sub(1)?..made.start))[0];
        let after = &self.pieces_in(&(made.end..made.end))[0];
        let is_whole = [before, after].iter().all(|piece| piece.is_typed())
            && (before.span.end, after.span.start) == (span.start, span.end);
        (is_whole && range.start <= made.start && made.end <= range.end).then_some(span)
    }

    /// `part`, as it is to be typed under `quoting`.
    fn spell(&self, part: Patch, quoting: Option<Quoting>) -> Option<Patch> {
        let text = match &part {
            Patch::New(text) => text,
            Patch::Old(old) if !Arc::ptr_eq(&old.source, &self.source) => return None,
            Patch::Old(old) => match &self.typed(&old.span)?[..] {
                [only]
                    if only.like.quoting == quoting
                        && !self.pieces_in(&old.span).iter().any(|it| it.is_repeated) =>
                {
                    return Some(Patch::Old(only.place()));
                }
                _ if self.pieces_in(&old.span).iter().any(|it| it.is_expanded) => return None,
                _ => old.text(),
            },
        };
        let spelt = quoting.map_or_else(|| Some(text.to_owned()), |it| it.spell(text));
        spelt.map(Patch::New)
    }
}

impl Piece {
    /// Whether its author typed it for this place alone, perhaps as an escape.
    fn is_typed(&self) -> bool {
        !(self.is_expanded || self.is_repeated)
    }
}

impl Stretch<'_> {
    fn place(&self) -> Location {
        Location {
            source: Arc::clone(&self.like.strand.file),
            span: self.span.clone(),
            entity: None,
        }
    }
}
