//! Changes to a module's text: as a rule asks for them, and as they apply to a file.

use std::ops::Range;

use crate::{Location, Node};

/// A way to mend a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// What it does, in a few words.
    pub title: String,
    /// Whether it keeps the meaning.
    pub safety: Safety,
    /// How many other kinds of fix its lint prefers.
    pub rank: usize,
    /// In order, apart from each other, and all in one file.
    pub edits: Vec<Edit>,
}

/// How far a fix can be trusted, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It keeps the meaning, and every comment.
    Safe,
    /// Somebody should read it.
    Unsafe,
}

/// New text for a stretch of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The stretch, which is empty for an insertion.
    pub at: Location,
    /// What is to stand there.
    pub text: String,
}

/// What a rule asks to be written, in terms of nodes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    /// Where.
    pub target: Target,
    /// What. A deletion has nothing.
    pub code: Vec<Fragment>,
}

/// The place of a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The text of some nodes.
    Text(Nodes),
    /// The name that a node declares, calls or selects.
    Name(Node),
    /// Directly before a node.
    Before(Node),
    /// Directly after it.
    After(Node),
    /// Where directives stand, in the file of a node.
    Top(Node),
}

/// The text from the start of one node to the end of another, or of the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Nodes {
    /// Where it starts.
    pub first: Node,
    /// Where it ends.
    pub last: Node,
}

/// A stretch of the code that a rule writes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fragment {
    /// Its own words.
    Text(String),
    /// What the author wrote.
    Quote(Nodes),
}

/// New text for a stretch of old, with the parts that it takes from the old told apart.
#[derive(Clone, Debug)]
pub struct Splice {
    /// The stretch.
    pub at: Location,
    /// What is to stand there.
    pub parts: Vec<Patch>,
    /// Whether a comment is lost.
    pub drops_comment: bool,
}

/// A part of a [`Splice`].
#[derive(Clone, Debug)]
pub enum Patch {
    /// New text, whose lines end with LF.
    New(String),
    /// A copy of old text.
    Old(Location),
}

impl Safety {
    /// Its name in reports.
    pub fn word(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsafe => "unsafe",
        }
    }
}

impl From<Node> for Nodes {
    fn from(node: Node) -> Self {
        Self {
            first: node,
            last: node,
        }
    }
}

impl Fix {
    /// The fix that makes all of `splices`, unless they clash, span files or change nothing.
    pub fn new(title: String, safety: Safety, rank: usize, splices: Vec<Splice>) -> Option<Self> {
        let drops_comment = splices.iter().any(|splice| splice.drops_comment);
        let narrowed = splices.into_iter().flat_map(Splice::narrowed);
        let mut all: Vec<_> = narrowed.map(Splice::into_edit).collect();
        all.retain(|edit| edit.at.text() != edit.text);
        all.sort_by_key(|edit| (edit.at.span.start, edit.at.span.end));
        let mut edits: Vec<Edit> = Vec::new();
        for edit in all {
            match edits.last_mut() {
                Some(last) if last.at.source.name != edit.at.source.name => return None,
                Some(last) if last.at.span.end >= edit.at.span.start => {
                    let overlaps = last.at.span.end > edit.at.span.start;
                    if overlaps && !(last.text.is_empty() && edit.text.is_empty()) {
                        return None;
                    }
                    last.at.span.end = last.at.span.end.max(edit.at.span.end);
                    last.text += &edit.text;
                }
                _ => edits.push(edit),
            }
        }
        (!edits.is_empty()).then_some(Self {
            title,
            safety: if drops_comment {
                Safety::Unsafe
            } else {
                safety
            },
            rank,
            edits,
        })
    }

    /// The name of the file that it changes.
    pub fn file(&self) -> &str {
        &self.edits[0].at.source.name
    }
}

impl Splice {
    /// `text` in place of what stands `at` a place.
    pub fn new(at: Location, text: impl Into<String>) -> Self {
        Self {
            at,
            parts: vec![Patch::New(text.into())],
            drops_comment: false,
        }
    }

    /// The same change, made around the old text that can stay where it is.
    pub fn narrowed(self) -> Vec<Self> {
        let gap = |span: Range<usize>, parts: Vec<Patch>| Self {
            at: Location {
                span,
                ..self.at.clone()
            },
            parts,
            drops_comment: self.drops_comment,
        };
        let (mut rest, mut parts, mut gaps) = (self.at.span.clone(), Vec::new(), Vec::new());
        for part in self.parts {
            match part {
                Patch::Old(old)
                    if old.source.name == self.at.source.name
                        && rest.start <= old.span.start
                        && old.span.end <= rest.end =>
                {
                    gaps.push(gap(rest.start..old.span.start, std::mem::take(&mut parts)));
                    rest.start = old.span.end;
                }
                other => parts.push(other),
            }
        }
        gaps.push(gap(rest, parts));
        gaps.retain(|gap| !(gap.at.span.is_empty() && gap.parts.is_empty()));
        gaps
    }

    fn into_edit(self) -> Edit {
        let mut text = String::new();
        for part in &self.parts {
            match part {
                Patch::New(new) if new.contains('\n') => {
                    text += &new.replace('\n', line_end(&self.at));
                }
                Patch::New(new) => text += new,
                Patch::Old(old) => text += old.text(),
            }
        }
        Edit { at: self.at, text }
    }
}

/// How lines end near a place.
fn line_end(at: &Location) -> &'static str {
    /// Keeps the work for one edit from growing with a file that is all one line.
    const NEAR: usize = 4096;
    let (bytes, start) = (at.source.text.as_bytes(), at.span.start);
    let after = start..bytes.len().min(start + NEAR);
    let mut near = after.chain((start.saturating_sub(NEAR)..start).rev());
    match near.find(|&at| matches!(bytes[at], b'\n' | b'\r')) {
        Some(at) if bytes[at..].starts_with(b"\r\n") || bytes[..=at].ends_with(b"\r\n") => "\r\n",
        Some(at) if bytes[at] == b'\r' => "\r",
        _ => "\n",
    }
}
