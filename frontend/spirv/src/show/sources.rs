//! From an instruction to its stretch of the GLSL, HLSL or Slang that it was compiled from.

use std::sync::{Arc, OnceLock};

use rspirv::spirv::Op;
use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{CompiledFrom, Location, Source};

use super::records::{Record, Records};
use super::source_text::SourceText;
use crate::code::{Id, Instruction, string};
use crate::read::Spirv;

/// The words of a file's path that are read.
const LONGEST_PATH_WORDS: usize = 256;

/// Finds the files that a module says it was compiled from.
pub trait SourceFiles: Send + Sync {
    /// The file that the module in the file `module` calls `path`.
    fn find(&self, module: &str, path: &str) -> Option<Arc<Source>>;
}

pub struct Sources {
    records: Records,
    /// The file of the first entry point.
    main: Option<Id>,
    /// By the `OpString` of the path: the place among the records' files, and what was made of it.
    files: FxHashMap<Id, (Option<usize>, OnceLock<File>)>,
    /// For each name at file scope, the first file that has it.
    homes: OnceLock<FxHashMap<String, Id>>,
}

struct File {
    name: String,
    text: Option<SourceText>,
}

impl Sources {
    pub fn new(spirv: &Spirv) -> Self {
        let records = Records::new(spirv);
        let texts = records.files.iter().enumerate().rev();
        let held: FxHashMap<_, _> = texts
            .filter(|(_, (_, text))| !text.is_empty())
            .map(|(at, &(id, _))| (id, at))
            .collect();
        let paths = spirv.all(Op::String).map(Instruction::result);
        let files = paths.map(|id| (id, (held.get(&id).copied(), OnceLock::new())));
        let entry = spirv.all(Op::EntryPoint).next().and_then(|it| it.input(1));
        Self {
            main: entry.and_then(|it| Some(records.of(spirv, it)?.file)),
            files: files.collect(),
            records,
            homes: OnceLock::new(),
        }
    }

    pub fn of(&self, spirv: &Spirv, instruction: Instruction) -> Option<CompiledFrom> {
        let name = declared_name(spirv, instruction);
        let recorded = self.records.of(spirv, instruction);
        let is_global = spirv.function_at(instruction.index).is_none();
        // Compilers give a global no line, or that of whatever came last.
        let is_doubtful = |name: &&str| {
            let text = |record: Record| self.file(spirv, record.file)?.text.as_ref();
            is_global
                && !recorded
                    .is_some_and(|it| text(it).is_some_and(|text| text.has_word(it.line, name)))
        };
        let sought =
            (name.as_deref().filter(is_doubtful)).and_then(|it| self.declaration(spirv, it));
        let record = sought
            .or(recorded)
            .or_else(|| self.records.first_use(spirv, instruction))?;
        let file = self.file(spirv, record.file)?;
        let stretch = file.text.as_ref().and_then(|text| {
            let (column, span) = text.stretch(record, name.as_deref())?;
            let location = Location {
                source: text.source.clone(),
                span,
                entity: None,
            };
            Some((column, location))
        });
        let (column, text) = stretch.unzip();
        Some(CompiledFrom {
            file: file.name.clone(),
            is_included: (self.main.and_then(|id| self.file(spirv, id)))
                .is_some_and(|it| it.name != file.name),
            line: record.line as usize,
            column: column.unwrap_or(record.column.max(1) as usize),
            text,
        })
    }

    /// A global is declared where its name first stands at file scope.
    fn declaration(&self, spirv: &Spirv, name: &str) -> Option<Record> {
        let text = |id| self.file(spirv, id)?.text.as_ref();
        let homes = self.homes.get_or_init(|| {
            let (mut homes, mut seen) = (FxHashMap::default(), FxHashSet::default());
            for &(id, _) in self.records.files.iter().filter(|it| seen.insert(it.0)) {
                for name in text(id).into_iter().flat_map(SourceText::names) {
                    homes.entry(name.to_owned()).or_insert(id);
                }
            }
            homes
        });
        let file = *homes.get(name)?;
        Some(Record {
            file,
            line: text(file)?.line_declaring(name)?,
            column: 0,
            last_column: 0,
        })
    }

    /// The text that the module holds is what was compiled, so it goes before the file's.
    fn file(&self, spirv: &Spirv, id: Id) -> Option<&File> {
        let (held, file) = self.files.get(&id)?;
        let words = spirv.code.definition(id)?.operands();
        let file = file.get_or_init(|| {
            let path = string(&words[..words.len().min(LONGEST_PATH_WORDS)]);
            let found = (spirv.source_files.as_ref()).and_then(|it| it.find(spirv.file(), &path));
            let name = found.as_ref().map_or(&path, |it| &it.name).clone();
            let held = held.map(|at| Source::written(&name, as_saved(&self.records.files[at].1)));
            let text = held.or(found).map(|source| SourceText::new(source, &path));
            File { name, text }
        });
        Some(file).filter(|file| !file.name.is_empty())
    }
}

/// `text` without a byte-order mark, and without the lines that glslang puts before it.
fn as_saved(text: &str) -> &str {
    let preamble = text.split_once("\n#line 1\n");
    let preamble = preamble.filter(|_| text.starts_with("// OpModuleProcessed"));
    let text = preamble.map_or(text, |(_, rest)| rest);
    text.trim_start_matches('\u{feff}')
}

/// The word by which the source declares the result of `instruction`.
fn declared_name(spirv: &Spirv, instruction: Instruction) -> Option<String> {
    let declares = instruction.is_variable()
        || instruction.is_constant()
        || matches!(
            instruction.op(),
            Op::Function | Op::FunctionParameter | Op::TypeStruct
        );
    let name = spirv.own_name(instruction).filter(|_| declares)?;
    // glslang adds a function's signature, and dxc and Slang put a path before an input.
    let plain = name.split('(').next()?.rsplit('.').next()?;
    Some(plain.to_owned())
}
