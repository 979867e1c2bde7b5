//! Texts, and places in them.

use std::ops::Range;
use std::sync::Arc;

/// The letter on both sides of a stand-in: the name that shader text has in place of a hole. Two
/// with nothing between them, at the end of a text, stand for whatever its host may join to it.
pub const HOLE: char = 'ǂ';

/// A text that findings point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    /// The file's name, as the user gave it.
    pub name: String,
    /// The text, without a byte-order mark.
    pub text: String,
    /// Who wrote the text.
    pub kind: SourceKind,
}

/// Who wrote a [`Source`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// The user: its lines and columns are those of the file.
    Written,
    /// A front end, to show a module that has no text: its lines mean nothing elsewhere.
    Listing,
}

impl Source {
    /// The text of a user's file.
    pub fn written(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            kind: SourceKind::Written,
        })
    }

    /// A listing of the module in the file `name`.
    pub fn listing(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            name: name.into(),
            text: text.into(),
            kind: SourceKind::Listing,
        })
    }
}

/// A place in a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The text.
    pub source: Arc<Source>,
    /// The bytes of the text, on character boundaries.
    pub span: Range<usize>,
    /// The item of naga IR, the SPIR-V id or the linked symbol that is meant.
    pub entity: Option<String>,
}

impl Location {
    /// The text at this place.
    pub fn text(&self) -> &str {
        &self.source.text[self.span.clone()]
    }
}

/// A place in the source that a module was compiled from, as its compiler recorded it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompiledFrom {
    /// The name of the file.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// Whether the file is another than that of the entry point, and so may serve other shaders too.
    pub is_included: bool,
    /// The stretch of that line, if the module holds the text or the file was found.
    pub text: Option<Location>,
}

/// The first `length` characters of `text`, and `…` for any others.
pub fn abridge(text: &str, length: usize) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => [&text[..end], "…"].concat(),
        None => text.to_owned(),
    }
}
