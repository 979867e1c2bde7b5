//! A text that is ready for a front end, and what was learnt on the way.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use shadelog_facts::{Location, Source};

use crate::{Mapped, Skipped, Value};

/// A preprocessed text.
#[derive(Debug)]
pub struct Shader {
    /// The text, with no directive left.
    pub text: Mapped,
    /// What the text does not show.
    pub remarks: Remarks,
}

/// What preprocessing has to say beside a text.
#[derive(Debug, Default)]
pub struct Remarks {
    /// Whether there was any directive.
    pub has_directives: bool,
    /// Whether an include went unanswered, so that it may declare any name.
    pub is_open: bool,
    /// The parts that were left out.
    pub skipped: Vec<Skipped>,
    /// The words of the branches that were not taken.
    pub dormant: FxHashSet<String>,
    /// Those of them that such a branch declares, defines or imports.
    pub awaited: FxHashSet<String>,
    /// Whether such a branch includes a file, which may declare anything.
    pub omits_files: bool,
    /// The words of the declarations that such branches use, at any remove.
    pub kept: FxHashSet<String>,
    /// The names that are imported from absent modules.
    pub absent: FxHashSet<String>,
    /// The names that conditions tested and nothing defines, each with its condition.
    pub unset: Vec<(String, Location)>,
    /// The names of the `#{NAME}` that nothing defines, each with its place.
    pub lacking: Vec<(String, Location)>,
    /// What `#define` set. With naga_oil, that holds in the imported modules too.
    pub defines: Vec<(String, Value)>,
    /// The naga_oil modules that are used, each with its identifier below `package::`.
    pub modules: Vec<(String, Arc<Source>)>,
    /// The identifiers that were made up, each with what the author typed.
    pub(crate) spellings: Vec<(String, String)>,
}

impl Shader {
    pub(crate) fn new(text: Mapped, remarks: Remarks) -> Self {
        Self { text, remarks }
    }
}

/// Advice on giving `name` a value.
pub fn how_to_define(name: &str) -> String {
    format!("set it with `--define {name}=VALUE` or under [defines], or run `shadelog init`")
}
