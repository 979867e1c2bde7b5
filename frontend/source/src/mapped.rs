//! A text, and where each of its bytes was typed.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelog_facts::{Location, Source};

use crate::rewrite::Quoting;

/// A text put together from pieces of files. However many steps made it, each piece leads straight
/// to a file.
#[derive(Clone, Debug)]
pub struct Mapped {
    pub(crate) source: Arc<Source>,
    /// In order, with no gaps. There is one even if the text is empty.
    pub(crate) pieces: Arc<[Piece]>,
}

/// How a stretch of text relates to its place, from the closest to the loosest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The same bytes stand there.
    Exact,
    /// Something else stands there: an escape, a macro or a filled hole.
    Replaced,
    /// A hole stands there, and the text is a stand-in for what nobody knows.
    Hole,
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    /// Its bytes in the mapped text.
    pub range: Range<usize>,
    /// Its bytes in the file.
    pub span: Range<usize>,
    pub strand: Arc<Strand>,
    pub fit: Fit,
    /// How the string that it is typed in spells its text.
    pub quoting: Option<Quoting>,
    /// Whether it comes of a macro or a hole, even as an argument.
    pub is_expanded: bool,
    /// Whether it stands between the strings of a list, and is typed once for all of them.
    pub is_repeated: bool,
}

/// One use of a file. The text between two places of a strand belongs together.
#[derive(Debug)]
pub(crate) struct Strand {
    pub file: Arc<Source>,
    /// The `#include` or hole that brought it in, if it is borrowed.
    pub site: Option<Location>,
}

impl Mapped {
    /// A whole file as it stands. The text is not copied.
    pub fn of(file: &Arc<Source>) -> Self {
        let piece = Piece {
            range: 0..file.text.len(),
            span: 0..file.text.len(),
            strand: Arc::new(Strand {
                file: Arc::clone(file),
                site: None,
            }),
            fit: Fit::Exact,
            quoting: None,
            is_expanded: false,
            is_repeated: false,
        };
        Self {
            source: Arc::clone(file),
            pieces: [piece].into(),
        }
    }

    /// The text for a front end, under the name of the file that it was made for.
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// The same text as something that other shaders may use too, brought in at `site`.
    pub fn borrowed(&self, site: &Location) -> Self {
        let mut strands = FxHashMap::default();
        let lend = |piece: &Piece| {
            let strand = strands.entry(Arc::as_ptr(&piece.strand));
            let strand = strand.or_insert_with(|| {
                Arc::new(Strand {
                    file: Arc::clone(&piece.strand.file),
                    site: Some(site.clone()),
                })
            });
            Piece {
                strand: Arc::clone(strand),
                ..piece.clone()
            }
        };
        Self {
            source: Arc::clone(&self.source),
            pieces: self.pieces.iter().map(lend).collect(),
        }
    }

    /// The same text, with `mark` applied to each piece.
    pub(crate) fn marked(&self, mark: impl Fn(&mut Piece)) -> Self {
        let mut pieces = self.pieces.to_vec();
        pieces.iter_mut().for_each(mark);
        Self {
            source: Arc::clone(&self.source),
            pieces: pieces.into(),
        }
    }

    /// Where the bytes `range` of the text were typed.
    pub fn locate(&self, range: Range<usize>) -> Location {
        let pieces = self.pieces_in(&range);
        let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
        let mut ends = [first, last].map(|piece| piece.place(&range));
        if !Arc::ptr_eq(&first.strand, &last.strand) {
            for (end, piece) in ends.iter_mut().zip([first, last]) {
                if let Some(site) = &piece.strand.site {
                    *end = site.clone();
                }
            }
        }
        match ends {
            [start, end] if Arc::ptr_eq(&start.source, &end.source) => Location {
                span: start.span.start.min(end.span.start)..start.span.end.max(end.span.end),
                ..start
            },
            _ => first.place(&range),
        }
    }

    /// Each stretch of a file that `range` draws on.
    pub fn stretches(&self, range: Range<usize>) -> Vec<Location> {
        let same = |a: &Piece, b: &Piece| Arc::ptr_eq(&a.strand, &b.strand);
        let hull = |run: &[Piece]| {
            let places = run.iter().map(|piece| piece.place(&range));
            places.reduce(|a, b| Location {
                span: a.span.start.min(b.span.start)..a.span.end.max(b.span.end),
                ..a
            })
        };
        let runs = self.pieces_in(&range).chunk_by(same);
        runs.filter_map(hull).collect()
    }

    /// How closely `range` matches its place. If exactly, an edit of one is an edit of the other.
    pub fn fit(&self, range: Range<usize>) -> Fit {
        match self.pieces_in(&range) {
            [only] => only.fit,
            several => (several.iter().map(|piece| piece.fit)).fold(Fit::Replaced, Fit::max),
        }
    }

    /// Whether some of the text was made from the start of `place`.
    pub fn draws_on(&self, place: &Location) -> bool {
        self.pieces_at(place).next().is_some()
    }

    /// Whether `place` is in a text that other shaders may use too.
    pub fn borrows(&self, place: &Location) -> bool {
        self.pieces_at(place)
            .any(|piece| piece.strand.site.is_some())
    }

    fn pieces_at(&self, place: &Location) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().filter(|piece| {
            piece.span.contains(&place.span.start) && piece.strand.file.name == place.source.name
        })
    }

    /// Whether this is a whole file as it stands.
    pub(crate) fn is_file(&self) -> bool {
        Arc::ptr_eq(&self.source, &self.pieces[0].strand.file)
    }

    /// Whether the byte at `offset` comes from a text that other shaders may use too.
    pub fn is_borrowed(&self, offset: usize) -> bool {
        self.pieces_in(&(offset..offset))[0].strand.site.is_some()
    }

    /// The stand-ins for holes, in order, each with the hole as it was typed.
    pub fn holes(&self) -> impl Iterator<Item = (Range<usize>, Location)> {
        let holes = self.pieces.iter().filter(|piece| piece.fit == Fit::Hole);
        holes.map(|hole| (hole.range.clone(), hole.place(&hole.range)))
    }

    /// The pieces that `range` touches: at least one.
    pub(crate) fn pieces_in(&self, range: &Range<usize>) -> &[Piece] {
        let pieces = &self.pieces;
        let first = pieces.partition_point(|piece| piece.range.end <= range.start);
        let first = first.min(pieces.len() - 1);
        let end = pieces.partition_point(|piece| piece.range.start < range.end);
        &pieces[first..end.max(first + 1)]
    }
}

impl Piece {
    /// The bytes of the file that stand for this piece's share of `range`.
    pub fn span_of(&self, range: &Range<usize>) -> Range<usize> {
        let shift = |offset: usize| {
            offset.clamp(self.range.start, self.range.end) - self.range.start + self.span.start
        };
        match self.fit {
            Fit::Exact => shift(range.start)..shift(range.end),
            Fit::Replaced | Fit::Hole => self.span.clone(),
        }
    }

    fn place(&self, range: &Range<usize>) -> Location {
        Location {
            source: Arc::clone(&self.strand.file),
            span: self.span_of(range),
            entity: None,
        }
    }
}
