//! From text to a module, with nothing dropped in silence.

use naga::diagnostic_filter::DiagnosticFilterNode;
use naga::{Arena, Handle, Module, Span, UniqueArena};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::survey::Survey;
use crate::{
    BRACKETS_PER_BLOCK, Encoding, FileError, Ir, MAX_NESTING, is_module, nesting, with_stack,
};

const MAX_BRACKETS: usize = BRACKETS_PER_BLOCK * MAX_NESTING + 32;

impl Ir {
    /// Reads a module.
    pub fn read(text: &str, encoding: Encoding) -> Result<Self, FileError> {
        let survey = Survey::of(text, MAX_BRACKETS);
        if let Some(offset) = survey.too_deep {
            return Err(FileError::too_deep().at(offset));
        }
        with_stack(survey.deepest, || {
            let file = match encoding {
                Encoding::Ron => from_ron(text, survey.deepest),
                Encoding::Json => from_json(text),
            };
            let module = file
                .map_err(|fault| fault.explain(text, &survey))?
                .into_module()?;
            let nesting = nesting(&module);
            if nesting > MAX_NESTING {
                return Err(FileError::too_deep());
            }
            Ok(Self { module, nesting })
        })
    }
}

/// A [`Module`] whose types are a list. naga reads them as a set, which drops a repeated entry and
/// so shifts every later handle.
#[derive(Deserialize)]
#[serde(rename = "Module", deny_unknown_fields)]
struct File {
    #[serde(deserialize_with = "strict")]
    types: Vec<naga::Type>,
    #[serde(deserialize_with = "strict")]
    special_types: naga::SpecialTypes,
    #[serde(deserialize_with = "strict")]
    constants: Arena<naga::Constant>,
    #[serde(deserialize_with = "strict")]
    overrides: Arena<naga::Override>,
    #[serde(deserialize_with = "strict")]
    global_variables: Arena<naga::GlobalVariable>,
    #[serde(deserialize_with = "strict")]
    global_expressions: Arena<naga::Expression>,
    #[serde(deserialize_with = "strict")]
    functions: Arena<naga::Function>,
    #[serde(deserialize_with = "strict")]
    entry_points: Vec<naga::EntryPoint>,
    #[serde(deserialize_with = "strict")]
    diagnostic_filters: Arena<DiagnosticFilterNode>,
    diagnostic_filter_leaf: Option<Handle<DiagnosticFilterNode>>,
    doc_comments: Option<Box<naga::DocComments>>,
}

impl File {
    fn into_module(self) -> Result<Module, FileError> {
        let mut types = UniqueArena::new();
        for (index, ty) in self.types.into_iter().enumerate() {
            let first = types.insert(ty, Span::UNDEFINED).index();
            if first != index {
                return Err(FileError::new(
                    format!(
                        "`types` has a repeated entry: `types[{index}]` is a duplicate of `types[{first}]`"
                    ),
                    Some(
                        "naga keeps types in a set: it would drop the entry, and every later handle would name the wrong type",
                    ),
                ));
            }
        }
        Ok(Module {
            types,
            special_types: self.special_types,
            constants: self.constants,
            overrides: self.overrides,
            global_variables: self.global_variables,
            global_expressions: self.global_expressions,
            functions: self.functions,
            entry_points: self.entry_points,
            diagnostic_filters: self.diagnostic_filters,
            diagnostic_filter_leaf: self.diagnostic_filter_leaf,
            doc_comments: self.doc_comments,
        })
    }
}

/// Refuses a field that naga does not have, and would pass over. It may be why another is missing,
/// so it is the error even where there is another.
fn strict<'de, D: Deserializer<'de>, T: Deserialize<'de>>(input: D) -> Result<T, D::Error> {
    let mut unknown = None;
    let value = serde_ignored::deserialize(input, |path| {
        unknown.get_or_insert_with(|| path.to_string().replace(".?", ""));
    });
    let Some(path) = unknown else { return value };
    let (within, field) = path.rsplit_once('.').unwrap_or(("", &path));
    let within = if within.is_empty() {
        String::new()
    } else {
        format!(", in entry {within}")
    };
    Err(D::Error::custom(format!(
        "unknown field `{field}` before this place{within}"
    )))
}

fn from_ron(text: &str, brackets: usize) -> Result<File, Fault> {
    // RON counts up to three levels for a bracket.
    let options = ron::Options::default().with_recursion_limit(3 * brackets + 32);
    let file = ron::Deserializer::from_str_with_options(text, &options).and_then(|mut input| {
        let file = File::deserialize(&mut input).and_then(|file| input.end().map(|()| file));
        file.map_err(|error| input.span_error(error))
    });
    file.map_err(|ron::error::SpannedError { code, span }| {
        let line = line_start(text, span.end.line);
        let column = text[line..]
            .char_indices()
            .nth(span.end.col.saturating_sub(1));
        Fault {
            detail: code.to_string(),
            offset: column.map_or(text.len(), |(offset, _)| line + offset),
        }
    })
}

fn from_json(text: &str) -> Result<File, Fault> {
    let mut input = serde_json::Deserializer::from_str(text);
    input.disable_recursion_limit();
    let file = File::deserialize(&mut input).and_then(|file| input.end().map(|()| file));
    file.map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let offset = line_start(text, error.line()) + error.column().saturating_sub(1);
        Fault {
            detail: error.to_string().trim_end_matches(&place).to_owned(),
            offset: text.floor_char_boundary(offset),
        }
    })
}

fn line_start(text: &str, line: usize) -> usize {
    text.split_inclusive('\n')
        .take(line.saturating_sub(1))
        .map(str::len)
        .sum()
}

/// What stopped a parser.
struct Fault {
    detail: String,
    offset: usize,
}

impl Fault {
    fn explain(mut self, text: &str, survey: &Survey) -> FileError {
        // The parsers quote the input, and list every variant that they know.
        if let Some((end, _)) = self.detail.char_indices().nth(160) {
            self.detail.replace_range(end.., "…");
        }
        let (problem, help) = if !is_module(text) {
            (
                "not a naga module",
                "shadelog reads a `naga::Module` of naga 31, as serde writes it",
            )
        } else if survey.open > 0 {
            (
                "the naga module is cut short, or lacks a closing bracket",
                "write the file again",
            )
        } else {
            (
                "not a naga 31 module; it may come from another naga version",
                "the serde form of naga's IR changes with each version: write the module with naga 31",
            )
        };
        FileError::new(format!("{problem}: {}", self.detail), Some(help)).at(self.offset)
    }
}
