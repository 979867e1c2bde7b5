//! Answers a shader's questions from the project around it.

mod gaps;
mod modules;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use gaps::Gap;
use shadelog_facts::{InputError, Module, Source, Wanted, nearest};
use shadelog_source::{
    Environment, Mapped, Maps, Refusal, Setting, Shader, Value, preprocess, templates,
};
use shadelog_wgsl::{Anchor, Host, HostValue, Undeclared};

use super::defines::Defines;
use super::{Project, Workspace};
use crate::diagnostic::{Diagnostic, Place};
use crate::files::{Files, RealPath};
use crate::input::Text;
use crate::outcome::Failure;

/// The host of one shader under one set of flags.
pub struct ProjectHost<'a> {
    workspace: &'a Workspace,
    project: &'a Project,
    /// The file under analysis.
    file: &'a RealPath,
    defines: &'a Defines,
    /// The named strings of that file, if it is a program.
    chunks: Option<&'a [(String, Mapped)]>,
    log: RefCell<Log>,
}

/// What has been asked of a host.
#[derive(Default)]
pub(crate) struct Log {
    /// The names of the flags and constants.
    pub asked: BTreeSet<String>,
    /// Those of them that WESL's `@if` has found off.
    pub off: BTreeSet<String>,
    /// The shader, and then the modules that it imports.
    pub shaders: Vec<Arc<Shader>>,
    /// The other files that were read.
    pub files: BTreeSet<RealPath>,
    /// The names that nothing declares or defines.
    pub gaps: BTreeMap<String, Gap>,
    /// The names of the packages that have no folder.
    pub packages: BTreeSet<String>,
    /// Why imported modules have no text.
    refusals: Vec<Diagnostic>,
}

impl<'a> ProjectHost<'a> {
    pub fn new(
        workspace: &'a Workspace,
        project: &'a Project,
        file: &'a RealPath,
        defines: &'a Defines,
    ) -> Self {
        let (chunks, log) = Default::default();
        Self {
            workspace,
            project,
            file,
            defines,
            chunks,
            log,
        }
    }

    /// The facts of `text`, with their places as they were typed.
    pub(crate) fn lower(&mut self, text: Text<'a>, wanted: Wanted) -> Result<Module, Failure> {
        let name = &self.workspace.files.name(self.file);
        let refuse = |refusal| Failure::from(Diagnostic::of_refusal(name, refusal));
        let (text, preludes) = match text {
            Text::File(source) => {
                let preludes = self.project.config.preludes_of(self.file).into_iter();
                let preludes = preludes
                    .map(|file| self.part(&file))
                    .collect::<Result<_, _>>();
                let text = templates::expand(&Mapped::of(source)).map_err(Refusal::from);
                (text.map_err(refuse)?, preludes.map_err(refuse)?)
            }
            Text::String(text, chunks) => {
                self.chunks = Some(chunks);
                (text.clone(), Vec::new())
            }
        };
        let setting = Setting {
            preludes: &preludes,
            is_string: self.chunks.is_some(),
        };
        let source = self.prepare(&text, setting).map_err(refuse)?;
        let lowered = shadelog_wgsl::lower(&source, self, wanted);
        let maps = Maps::new(self.log.borrow().shaders.clone());
        match lowered {
            Ok(module) => Ok(maps.module(module)),
            Err(errors) => Err(Failure::refusal(name, maps.errors(errors))),
        }
    }

    /// Whether `other` answers all that was asked as this host did, and so gives the same module.
    pub fn agrees_with(&self, other: &Defines) -> bool {
        let same = |name: &String| self.defines.get(name) == other.get(name);
        self.log.borrow().asked.iter().all(same) && texts(self.defines).eq(texts(other))
    }

    pub(crate) fn files(&self) -> &'a Files {
        &self.workspace.files
    }

    pub(crate) fn log(&self) -> std::cell::Ref<'_, Log> {
        self.log.borrow()
    }

    fn prepare(&self, text: &Mapped, setting: Setting) -> Result<Arc<Source>, Refusal> {
        let shader = preprocess(text, setting, self)?;
        let source = Arc::clone(shader.text.source());
        self.log.borrow_mut().shaders.push(shader.into());
        Ok(source)
    }

    /// The text of `file`, which the shader needs.
    fn read(&self, file: &RealPath) -> Result<Arc<Source>, Failure> {
        let files = &self.workspace.files;
        if file != self.file && self.log.borrow_mut().files.insert(file.clone()) {
            files.mark_imported(file, self.file);
        }
        files.text(file)
    }

    /// The same, with stand-ins for its holes.
    fn part(&self, file: &RealPath) -> Result<Mapped, Refusal> {
        let unreadable = |failure| InputError::new(modules::in_words(failure));
        let source = self.read(file).map_err(unreadable)?;
        let expand = || templates::expand(&Mapped::of(&source));
        Ok(self.workspace.parts.get(file, expand)?)
    }

    /// The imported module `file`, preprocessed once.
    fn import(&self, file: &RealPath) -> Result<Arc<Source>, String> {
        let name = self.workspace.files.name(file);
        let known =
            |shader: &Arc<Shader>| Some(shader.text.source().clone()).filter(|it| it.name == name);
        if let Some(source) = self.log.borrow().shaders.iter().find_map(known) {
            return Ok(source);
        }
        self.read(file).map_err(modules::in_words)?;
        let prepared = (self.part(file)).and_then(|text| self.prepare(&text, Setting::default()));
        prepared.map_err(|refusal| {
            let refusal = Diagnostic::of_refusal(&name, refusal);
            self.log.borrow_mut().refusals.push(refusal.clone());
            modules::in_words(refusal.into())
        })
    }

    /// The naga_oil module that `from` knows by `identifier`.
    fn oil_module(&self, from: &Source, identifier: &str) -> Option<RealPath> {
        let log = self.log.borrow();
        let shader = log
            .shaders
            .iter()
            .find(|it| it.text.source().name == from.name)?;
        let (_, module) = shader
            .remarks
            .modules
            .iter()
            .find(|(it, _)| it == identifier)?;
        Some(self.locate(module))
    }

    fn locate(&self, source: &Source) -> RealPath {
        self.workspace.files.locate(source.name.as_ref())
    }
}

fn texts(defines: &Defines) -> impl Iterator<Item = (&String, &Value)> {
    defines
        .iter()
        .filter(|(_, value)| matches!(value, Value::Text(_)))
}

impl Environment for ProjectHost<'_> {
    fn define(&self, name: &str) -> Option<Value> {
        let mut log = self.log.borrow_mut();
        if !log.asked.contains(name) {
            log.asked.insert(name.to_owned());
        }
        // With naga_oil, a shader's own `#define` holds in the modules that it imports.
        let root = log
            .shaders
            .first()
            .filter(|root| !root.remarks.modules.is_empty());
        let own = root.and_then(|root| root.remarks.defines.iter().rfind(|(it, _)| it == name));
        own.map(|(_, value)| value)
            .or(self.defines.get(name))
            .cloned()
    }

    fn texts(&self) -> Vec<(String, Value)> {
        let each = texts(self.defines).map(|(name, text)| (name.clone(), text.clone()));
        each.collect()
    }

    fn include(&self, from: &Source, name: &str) -> Result<Option<Mapped>, Refusal> {
        let (workspace, from) = (self.workspace, self.locate(from));
        let own = self.chunks.into_iter().flatten().find(|(it, _)| it == name);
        if let Some((_, chunk)) = own {
            return Ok(Some(chunk.clone()));
        }
        match workspace.included(self.project, &from, name) {
            Some(file) => self.part(&file).map(Some),
            None => Ok(workspace.survey(&from).chunk(workspace, &from, name)),
        }
    }

    fn original(&self, from: &Source, path: &str) -> Option<Arc<Source>> {
        let file = self
            .workspace
            .included(self.project, &self.locate(from), path)?;
        self.workspace.files.text(&file).ok()
    }

    fn module(&self, from: &Source, name: &str) -> Option<Arc<Source>> {
        let file = self
            .workspace
            .module_named(self.project, &self.locate(from), name)?;
        self.read(&file).ok()
    }
}

impl Host for ProjectHost<'_> {
    fn flag(&self, name: &str) -> bool {
        let is_on = self.define(name).is_some_and(|value| value.is_on());
        if !is_on {
            self.log.borrow_mut().off.insert(name.to_owned());
        }
        is_on
    }

    fn constant(&self, name: &str) -> Option<HostValue> {
        match self.define(name)? {
            Value::Bool(on) => Some(HostValue::Bool(on)),
            Value::Float(number) => Some(HostValue::Float(number)),
            other => other.integer().map(HostValue::Int),
        }
    }

    fn undeclared(&self, name: &str) -> Undeclared {
        match self.constant(name) {
            Some(value) => Undeclared::Value(value),
            None => self.gap(name),
        }
    }

    fn lacks_package(&self, _: &Source, name: &str) -> bool {
        // A name close to that of a package with a folder is a slip.
        let mapped = self.project.config.packages.keys().map(String::as_str);
        self.log.borrow().packages.contains(name) && nearest(name, mapped).is_none()
    }

    fn mention(&self, from: &Source, anchor: Anchor, path: &[&str]) {
        // That there is none is no fault.
        if let Ok(file) = self.find_module(from, anchor, path) {
            _ = self.read(&file);
        }
    }

    fn module(&self, from: &Source, anchor: Anchor, path: &[&str]) -> Result<Arc<Source>, String> {
        let oil = match (anchor, path) {
            (Anchor::Package, [identifier]) => self.oil_module(from, identifier),
            _ => None,
        };
        self.import(&oil.map_or_else(|| self.find_module(from, anchor, path), Ok)?)
    }
}

impl Diagnostic {
    /// Why the input `file` has no text to analyse.
    pub(crate) fn of_refusal(file: &str, refusal: Refusal) -> Self {
        match refusal {
            Refusal::Fault(error) => Self::refusal(file, *error),
            Refusal::Skipped(skipped) => Self::skipped(*skipped),
        }
    }

    /// Says what was `skipped`.
    pub(crate) fn skipped(skipped: shadelog_source::Skipped) -> Self {
        Self {
            help: skipped.help,
            ..Self::not_analysed(Place::At(skipped.place), skipped.extent, skipped.reason)
        }
    }
}
