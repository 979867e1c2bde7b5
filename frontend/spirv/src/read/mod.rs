//! From bytes or text to a module whose shape has been checked.

pub mod annotations;
mod binary;
pub mod layout;
mod text;
mod tokens;

use std::ops::Range;
use std::sync::Arc;

use rspirv::spirv::{Capability, Op};
use shadelog_facts::{InputError, Location, Source};

use crate::code::{Code, Id, Instruction};
use crate::show::SourceFiles;
use annotations::Annotations;
use layout::Function;

/// A SPIR-V module that has been read.
pub struct Spirv {
    pub(crate) code: Code,
    pub(crate) given: Given,
    pub(crate) functions: Vec<Function>,
    pub(crate) annotations: Annotations,
    pub(crate) source_files: Option<Box<dyn SourceFiles>>,
}

/// The form in which a module came.
pub(crate) enum Given {
    Binary { name: String },
    Text(Text),
}

/// Assembly text, and where the instructions and ids are in it.
pub(crate) struct Text {
    pub source: Arc<Source>,
    pub instructions: Vec<Range<usize>>,
    /// The first mention of each id, from 1.
    pub ids: Vec<Range<usize>>,
}

/// What is wrong with the instruction at an index. `%12` in the message stands for an id.
pub(crate) struct Fault(pub usize, pub String);

impl Spirv {
    /// Reads the binary file `name`, in either byte order.
    pub fn from_binary(name: &str, bytes: &[u8]) -> Result<Self, Vec<InputError>> {
        let code = binary::read(bytes).map_err(|error| vec![error])?;
        Self::new(code, Given::Binary { name: name.into() })
    }

    /// Assembles text in the syntax of `spirv-as`.
    pub fn from_text(source: Arc<Source>) -> Result<Self, Vec<InputError>> {
        let (code, text) = text::assemble(source)?;
        Self::new(code, Given::Text(text))
    }

    /// The same module, whose findings may stand in the sources that `files` finds.
    pub fn with_sources(self, files: Box<dyn SourceFiles>) -> Self {
        Self {
            source_files: Some(files),
            ..self
        }
    }

    fn new(code: Code, given: Given) -> Result<Self, Vec<InputError>> {
        let mut spirv = Self {
            code,
            given,
            functions: Vec::new(),
            annotations: Annotations::default(),
            source_files: None,
        };
        spirv.functions = layout::check(&spirv.code).map_err(|f| vec![spirv.error(f)])?;
        spirv.annotations = Annotations::new(&spirv.code).map_err(|f| vec![spirv.error(f)])?;
        Ok(spirv)
    }

    /// The name of the module's file.
    pub(crate) fn file(&self) -> &str {
        match &self.given {
            Given::Binary { name } => name,
            Given::Text(text) => &text.source.name,
        }
    }

    /// `id` as the user knows it: `%12` in a binary, and as written in text.
    pub(crate) fn id_text(&self, id: Id) -> String {
        let written = match &self.given {
            Given::Text(text) => (id as usize)
                .checked_sub(1)
                .and_then(|index| Some(text.source.text[text.ids.get(index)?.clone()].to_owned())),
            Given::Binary { .. } => None,
        };
        written.unwrap_or_else(|| format!("%{id}"))
    }

    pub(crate) fn error(&self, Fault(index, message): Fault) -> InputError {
        let Given::Text(text) = &self.given else {
            return binary::error(self.code.at(index).offset(), &message);
        };
        let mut pieces = message.split('%');
        let mut message = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
            let id = piece[..piece.len() - rest.len()].parse();
            message += &(id.map_or("%".into(), |id| self.id_text(id)) + rest);
        }
        InputError::new(message).at(Location {
            source: text.source.clone(),
            span: text.instructions[index].clone(),
            entity: None,
        })
    }

    /// The instructions that are outside every function.
    pub(crate) fn module_scope(&self) -> impl Iterator<Item = Instruction<'_>> {
        let starts = self.functions.iter().map(|f| f.instructions.end);
        let ends = self.functions.iter().map(|f| f.instructions.start);
        let gaps = [0]
            .into_iter()
            .chain(starts)
            .zip(ends.chain([self.code.len()]));
        gaps.flat_map(|(start, end)| self.code.range(start..end))
    }

    /// The instructions at module scope that have the opcode `op`.
    pub(crate) fn all(&self, op: Op) -> impl Iterator<Item = Instruction<'_>> {
        self.module_scope().filter(move |i| i.op() == op)
    }

    /// The function that holds the instruction at `index`.
    pub(crate) fn function_at(&self, index: usize) -> Option<&Function> {
        layout::function_at(&self.functions, index)
    }

    /// Whether the header names a tool other than SPIRV-Tools' assembler.
    pub(crate) fn has_generator(&self) -> bool {
        const ASSEMBLER: u32 = 7;
        !matches!(self.code.words()[2] >> 16, 0 | ASSEMBLER)
    }

    /// Whether this is an OpenCL module, whose control flow need not be structured.
    pub(crate) fn is_kernel(&self) -> bool {
        let kernel = Capability::Kernel as u32;
        self.all(Op::Capability).any(|i| i.operand(0) == kernel)
    }
}
