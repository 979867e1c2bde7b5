//! The preprocessors: C's directives, naga_oil's, and imports by path and by name.
//!
//! They share one reader, as their conditions agree and projects mix them.

mod condition;
mod includes;
mod lines;
mod macros;
mod markers;
mod oil;
mod reader;

use std::sync::Arc;

pub(crate) use condition::Condition;
pub use includes::is_pasted;
pub(crate) use lines::{Line, Verb, lines, target};
pub(crate) use oil::JOINT;
use shadelog_facts::{InputError, Source};

use self::reader::Reader;
use crate::contents::items;
use crate::{Builder, Mapped, Shader, Skipped, Value};

/// How deep conditions, parentheses, macros and includes may each nest.
pub(crate) const MOST_NESTED: usize = 100;
/// How many tokens the macros of one shader may make.
const MOST_TOKENS: usize = 1_000_000;
/// How often one shader may include, and how many mebibytes in all.
const MOST_INCLUDES: usize = 10_000;
const MOST_INCLUDED_MIB: usize = 16;

/// The project around a shader.
pub trait Environment {
    /// The value of the define `name`.
    fn define(&self, name: &str) -> Option<Value>;

    /// The defines whose values are shader text, which replace their names.
    fn texts(&self) -> Vec<(String, Value)>;

    /// The text that the file `from` includes as `name`, if there is one. The error says why what
    /// is there cannot be read.
    fn include(&self, from: &Source, name: &str) -> Result<Option<Mapped>, Refusal>;

    /// The file that `from` knows by `path`, as it stands.
    fn original(&self, from: &Source, path: &str) -> Option<Arc<Source>>;

    /// The file nearest to `from` whose `#define_import_path` is `name`.
    fn module(&self, from: &Source, name: &str) -> Option<Arc<Source>>;
}

/// Why a shader has no text to analyse.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// It is wrong.
    Fault(Box<InputError>),
    /// It is beyond us.
    Skipped(Box<Skipped>),
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self::Fault(error.into())
    }
}

impl From<Skipped> for Refusal {
    fn from(skipped: Skipped) -> Self {
        Self::Skipped(skipped.into())
    }
}

/// What surrounds one text.
#[derive(Clone, Copy, Default)]
pub struct Setting<'a> {
    /// The texts that the host puts before it.
    pub preludes: &'a [Mapped],
    /// Whether it is a string of a host language, whose includes the host may answer.
    pub is_string: bool,
}

/// `text` with its directives carried out. One that needs nothing done is not copied.
pub fn preprocess(
    text: &Mapped,
    setting: Setting,
    environment: &dyn Environment,
) -> Result<Shader, Refusal> {
    let texts = environment.texts();
    if setting.preludes.is_empty() && texts.is_empty() && !may_have_directives(text.text()) {
        return Ok(Shader::new(text.clone(), Default::default()));
    }
    let mut reader = Reader::new(text, setting, texts, environment);
    let mut out = Builder::default();
    for prelude in setting.preludes {
        reader.read(&prelude.borrowed(&text.locate(0..0)), &mut out)?;
        out.replace(text, 0..0, "\n");
    }
    let start = out.text().len();
    reader.read(text, &mut out)?;
    let is_joined = start > 0 || reader.has_included();
    let out = out.finish(text);
    let (out, remarks) = reader.finish(if is_joined { hoist(&out) } else { out })?;
    Ok(Shader::new(out, remarks))
}

/// Whether `text` has a `#` that is in no line comment.
fn may_have_directives(text: &str) -> bool {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('#') {
        let line = before.rsplit(['\n', '\r']).next().unwrap_or(before);
        if !line.contains("//") || line.contains("*/") {
            return true;
        }
        rest = after.trim_start_matches(|c| !matches!(c, '\n' | '\r'));
    }
    false
}

/// `text` with its imports first and its directives next, as a host that joins files sees to.
fn hoist(text: &Mapped) -> Mapped {
    let mut first = items(text.text());
    first.retain(|item| {
        matches!(
            item.keyword,
            "import" | "enable" | "requires" | "diagnostic"
        )
    });
    let mut out = Builder::default();
    for imports in [true, false] {
        for item in first
            .iter()
            .filter(|item| (item.keyword == "import") == imports)
        {
            out.copy(text, item.range.clone());
            out.replace(text, item.range.end - 1..item.range.end, "\n");
        }
    }
    let mut copied = 0;
    for item in &first {
        out.copy(text, copied..item.range.start);
        copied = item.range.end;
    }
    out.copy(text, copied..text.text().len());
    out.finish(text)
}
