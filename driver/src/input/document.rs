//! The forms of module, and the front end that takes each.

use std::path::Path;
use std::sync::Arc;

use shadelog_facts::{InputError, Module, Source, Wanted};
use shadelog_naga::Encoding;
use shadelog_source::Mapped;
use shadelog_source::strings::{self, Language};
use shadelog_spirv::Spirv;

use crate::diagnostic::{Diagnostic, Place};
use crate::files::{Files, read};
use crate::outcome::Failure;
use crate::project::ProjectHost;

/// The contents of an input.
pub enum Document {
    /// WGSL or WESL.
    Wgsl(Arc<Source>),
    /// A program in another language, and the shaders in its strings.
    Host(Arc<Source>, strings::Found),
    /// naga IR.
    Naga(Arc<Source>, Encoding),
    /// SPIR-V assembly.
    SpirvText(Arc<Source>),
    /// SPIR-V words.
    SpirvBinary {
        /// What diagnostics call it.
        name: String,
        /// Its words, in either order of bytes.
        bytes: Vec<u8>,
    },
}

/// One shader of a document.
#[derive(Clone, Copy)]
pub(crate) enum Text<'a> {
    File(&'a Arc<Source>),
    /// With the named strings beside it.
    String(&'a Mapped, &'a [(String, Mapped)]),
}

impl Document {
    /// The document of the given `form` that `bytes` hold.
    pub fn new(form: Form, name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        let text = || read::decode(name, bytes);
        Ok(match form {
            Form::Wgsl => Self::Wgsl(text()?),
            Form::Host(language) => Self::of_program(language, text()?),
            Form::NagaRon => Self::Naga(text()?, Encoding::Ron),
            Form::NagaJson => Self::Naga(text()?, Encoding::Json),
            Form::SpirvText => Self::SpirvText(text()?),
            Form::SpirvBinary => Self::SpirvBinary {
                name: name.to_owned(),
                bytes: bytes.to_vec(),
            },
        })
    }

    /// The shader or the program that `source` is, as the file at `path`.
    pub(crate) fn of_text(path: &Path, source: Arc<Source>) -> Self {
        match Form::of(path) {
            Some(Form::Host(language)) => Self::of_program(language, source),
            _ => Self::Wgsl(source),
        }
    }

    fn of_program(language: Language, source: Arc<Source>) -> Self {
        let found = strings::extract(language, &source);
        Self::Host(source, found)
    }

    /// The text in which its author has written WGSL.
    pub(crate) fn shader_text(&self) -> Option<&Arc<Source>> {
        match self {
            Self::Wgsl(source) | Self::Host(source, _) => Some(source),
            _ => None,
        }
    }

    /// What diagnostics call the input.
    pub fn name(&self) -> &str {
        match self {
            Self::Wgsl(source)
            | Self::Host(source, _)
            | Self::Naga(source, _)
            | Self::SpirvText(source) => &source.name,
            Self::SpirvBinary { name, .. } => name,
        }
    }

    /// How many modules it holds.
    pub fn modules(&self) -> usize {
        match self {
            Self::Host(_, found) => found.shaders.len(),
            _ => 1,
        }
    }

    /// The facts of its module `nth`.
    pub(crate) fn lower<'a>(
        &'a self,
        nth: usize,
        host: &mut ProjectHost<'a>,
        wanted: Wanted,
    ) -> Result<Module, Failure> {
        let lowered = match self {
            Self::Wgsl(source) => return host.lower(Text::File(source), wanted),
            Self::Host(_, found) => match found.shaders.get(nth) {
                Some(text) => return host.lower(Text::String(text, &found.chunks), wanted),
                None => Err(vec![InputError::new(
                    "no string of this file is a whole WGSL module",
                )]),
            },
            Self::Naga(source, encoding) => shadelog_naga::read(source, *encoding)
                .and_then(|ir| shadelog_naga::lower(&source.name, &Arc::new(ir), wanted))
                .map_err(|error| vec![error]),
            Self::SpirvText(_) | Self::SpirvBinary { .. } => {
                shadelog_spirv::lower(self.spirv(host.files())?, wanted)
            }
        };
        lowered.map_err(|errors| Failure::refusal(self.name(), errors))
    }

    /// Reads it as SPIR-V, whose sources are among `files`.
    pub(crate) fn spirv(&self, files: &Files) -> Result<Spirv, Failure> {
        let read = match self {
            Self::SpirvText(source) => Spirv::from_text(source.clone()),
            Self::SpirvBinary { name, bytes } => Spirv::from_binary(name, bytes),
            _ => {
                let place = Place::File(self.name().to_owned());
                let fault = Diagnostic::invalid(place, "only SPIR-V can be linked");
                return Err(fault.with_help("give `.spv` or `.spvasm` files").into());
            }
        };
        let spirv = read.map_err(|errors| Failure::refusal(self.name(), errors))?;
        Ok(spirv.with_sources(files.shader_sources()))
    }

    /// Whether this is meant as a module. A walk passes over the programs and data files that are not.
    pub fn is_module(&self) -> bool {
        match self {
            Self::Naga(source, _) => shadelog_naga::is_module(&source.text),
            Self::Host(_, found) => !(found.shaders.is_empty() && found.skipped.is_empty()),
            Self::Wgsl(_) | Self::SpirvText(_) | Self::SpirvBinary { .. } => true,
        }
    }
}

/// How a module is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// WGSL or WESL.
    Wgsl,
    /// A language whose strings may hold WGSL.
    Host(Language),
    /// naga IR as RON.
    NagaRon,
    /// naga IR as JSON.
    NagaJson,
    /// SPIR-V assembly.
    SpirvText,
    /// SPIR-V words.
    SpirvBinary,
}

const EXTENSIONS: [(&str, Form); 6] = [
    ("wgsl", Form::Wgsl),
    ("wesl", Form::Wgsl),
    ("ron", Form::NagaRon),
    ("json", Form::NagaJson),
    ("spv", Form::SpirvBinary),
    ("spvasm", Form::SpirvText),
];

impl Form {
    /// The form that the extension of `path` stands for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let mut known = EXTENSIONS.into_iter();
        let found = known.find(|(other, _)| extension.eq_ignore_ascii_case(other));
        let host = || Language::of(extension.to_str()?).map(Self::Host);
        found.map(|(_, form)| form).or_else(host)
    }

    /// Whether files of other kinds have the same extension.
    pub fn is_shared(self) -> bool {
        matches!(self, Self::Host(_) | Self::NagaRon | Self::NagaJson)
    }

    /// Says that the file `name` has no known extension.
    pub fn unknown(name: &str) -> Diagnostic {
        let known = EXTENSIONS.map(|(extension, _)| format!(".{extension}"));
        let message = "the extension does not say what kind of module this is";
        Diagnostic::invalid(Place::File(name.to_owned()), message).with_help(format!(
            "shadelog reads {}, and strings in JavaScript, TypeScript, HTML, Rust, Python and C++; \
             pipe any other file in, as `- --stdin-name NAME.wgsl`",
            known.join(", ")
        ))
    }
}
