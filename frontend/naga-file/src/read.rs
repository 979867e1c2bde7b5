//! From text to a module, with nothing dropped in silence.

use naga::diagnostic_filter::DiagnosticFilterNode;
use naga::{Arena, Handle, Module, Span, UniqueArena};
use serde::{Deserialize, Deserializer};

use crate::survey::Survey;
use crate::{Encoding, FileError, Ir, MAX_NESTING, is_module, nesting, with_stack};

/// A `switch` in JSON takes five brackets for each level of blocks.
const MAX_BRACKETS: usize = 5 * MAX_NESTING + 32;

impl Ir {
    /// Reads a module.
    pub fn read(text: &str, encoding: Encoding) -> Result<Self, FileError> {
        let survey = Survey::of(text, MAX_BRACKETS);
        if let Some(offset) = survey.too_deep {
            return Err(FileError::too_deep().at(offset));
        }
        with_stack(survey.deepest, || {
            let mut unknown = None;
            let file = match encoding {
                Encoding::Ron => from_ron(text, survey.deepest, &mut unknown),
                Encoding::Json => from_json(text, &mut unknown),
            };
            // An unknown field comes first in the text, and may be why another is missing.
            let file = match (file, unknown) {
                (Err(fault), _) if !fault.is_mismatch => Err(fault),
                (_, Some(field)) => Err(Fault::unknown_field(&field)),
                (file, None) => file,
            };
            let module = file.map_err(|fault| fault.explain(text))?.into_module()?;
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
#[serde(rename = "Module")]
struct File {
    types: Vec<naga::Type>,
    special_types: naga::SpecialTypes,
    constants: Arena<naga::Constant>,
    overrides: Arena<naga::Override>,
    global_variables: Arena<naga::GlobalVariable>,
    global_expressions: Arena<naga::Expression>,
    functions: Arena<naga::Function>,
    entry_points: Vec<naga::EntryPoint>,
    diagnostic_filters: Arena<DiagnosticFilterNode>,
    diagnostic_filter_leaf: Option<Handle<DiagnosticFilterNode>>,
    doc_comments: Option<Box<naga::DocComments>>,
}

impl File {
    /// Reads the file, and notes the path of the first field that naga does not have.
    fn read<'de, D: Deserializer<'de>>(
        input: D,
        unknown: &mut Option<String>,
    ) -> Result<Self, D::Error> {
        serde_ignored::deserialize(input, |path| {
            unknown.get_or_insert_with(|| path.to_string());
        })
    }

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

fn from_ron(text: &str, brackets: usize, unknown: &mut Option<String>) -> Result<File, Fault> {
    // RON counts up to three levels for a bracket.
    let options = ron::Options::default().with_recursion_limit(3 * brackets + 32);
    let file = ron::Deserializer::from_str_with_options(text, &options).and_then(|mut input| {
        let file = File::read(&mut input, unknown).and_then(|file| input.end().map(|()| file));
        file.map_err(|error| input.span_error(error))
    });
    file.map_err(|ron::error::SpannedError { code, span }| {
        let line = line_start(text, span.end.line);
        let column = text[line..]
            .char_indices()
            .nth(span.end.col.saturating_sub(1));
        Fault {
            is_mismatch: matches!(
                code,
                ron::Error::NoSuchEnumVariant { .. }
                    | ron::Error::NoSuchStructField { .. }
                    | ron::Error::MissingStructField { .. }
            ),
            detail: code.to_string(),
            offset: Some(column.map_or(text.len(), |(offset, _)| line + offset)),
        }
    })
}

fn from_json(text: &str, unknown: &mut Option<String>) -> Result<File, Fault> {
    let mut input = serde_json::Deserializer::from_str(text);
    input.disable_recursion_limit();
    let file = File::read(&mut input, unknown).and_then(|file| input.end().map(|()| file));
    file.map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        let offset = line_start(text, error.line()) + error.column().saturating_sub(1);
        Fault {
            is_mismatch: error.is_data(),
            detail: error.to_string().trim_end_matches(&place).to_owned(),
            offset: Some(text.floor_char_boundary(offset)),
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
    /// Whether the text is surely well-formed, and only not what naga 31 writes.
    is_mismatch: bool,
    detail: String,
    offset: Option<usize>,
}

impl Fault {
    fn unknown_field(path: &str) -> Self {
        Self {
            is_mismatch: true,
            detail: format!("unknown field `{}`", path.replace(".?", "")),
            offset: None,
        }
    }

    fn explain(mut self, text: &str) -> FileError {
        // The parsers quote the input, and list every variant that they know.
        if let Some((end, _)) = self.detail.char_indices().nth(160) {
            self.detail.replace_range(end.., "…");
        }
        let (problem, help) = if !is_module(text) {
            (
                "not a naga module",
                "shadelog reads a `naga::Module` of naga 31, as serde writes it",
            )
        } else if Survey::of(text, usize::MAX).open > 0 && !self.is_mismatch {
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
        FileError {
            offset: self.offset,
            ..FileError::new(format!("{problem}: {}", self.detail), Some(help))
        }
    }
}
