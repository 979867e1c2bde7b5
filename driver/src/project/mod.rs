//! What surrounds an input: its configuration, its rules and the modules that it may import.

pub(crate) mod assembly;
mod config;
mod defines;
mod host;
mod levels;
mod manifest;
mod ruleset;
pub(crate) mod survey;
mod toml_file;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

pub use config::FILE_NAME as CONFIG_FILE;
pub(crate) use config::pattern_for;
pub(crate) use defines::Defines;
pub use defines::{Define, FlagSet};
pub(crate) use host::{Gap, ProjectHost};
pub(crate) use levels::unknown_lint;
pub use levels::{Level, Levels};
pub(crate) use ruleset::Across;
pub use ruleset::{Ruleset, rule_files_in};
use shadelog_facts::Source;
use shadelog_source::{Mapped, Skipped};

use self::config::Config;
use self::manifest::Manifest;
use self::ruleset::Rulesets;
use crate::analysis::Aim;
use crate::diagnostic::{Diagnostic, NOT_ANALYSED};
use crate::files::{FileSystem, Files, RealPath};
use crate::input::{Form, Input};
use crate::memo::{Memo, lock};
use crate::outcome::Failure;

/// What a client adds to the configuration of every project.
#[derive(Clone, Debug)]
pub struct Options {
    /// Rule files, and folders of them.
    pub rules: Vec<PathBuf>,
    /// Flags and constants, which override those configured.
    pub defines: Vec<Define>,
    /// The rows that the rules may derive for one module.
    pub row_limit: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rules: Vec::new(),
            defines: Vec::new(),
            row_limit: shadelog_rules::DEFAULT_ROW_LIMIT,
        }
    }
}

/// Finds the project of any file. Nothing is read before it is needed, and nothing twice.
pub struct Workspace {
    /// What the client adds to every project.
    pub options: Options,
    /// The levels that it asks for.
    pub levels: Levels,
    /// What has been read.
    pub files: Files,
    projects: Memo<RealPath, Result<Arc<Project>, Failure>>,
    manifests: Memo<RealPath, Result<Option<Arc<Manifest>>, Failure>>,
    rulesets: Rulesets,
    /// The folders that the client has asked about.
    pub(crate) given_folders: Mutex<Vec<RealPath>>,
    /// The files that shaders import and include, with stand-ins for their holes.
    parts: Memo<RealPath, Result<Mapped, Skipped>>,
    surveys: Memo<RealPath, Arc<survey::Survey>>,
    evidence: Memo<(RealPath, String), assembly::Evidence>,
}

/// The files that one `shadelog.toml` governs, or those that none does.
#[derive(Default)]
pub struct Project {
    pub(crate) config: Config,
    ruleset: OnceLock<Result<Arc<Ruleset>, Failure>>,
    ruleset_for_fixes: OnceLock<Ruleset>,
    bare_ruleset: OnceLock<Ruleset>,
}

impl Project {
    /// The project in `folder`, as it would be with the configuration `text`.
    pub(crate) fn drafted(folder: &RealPath, text: String, files: &Files) -> Result<Self, Failure> {
        let (source, path) = (Source::written(CONFIG_FILE, text), folder.join(CONFIG_FILE));
        Ok(Self {
            config: Config::parse(source, &path, files)?,
            ..Self::default()
        })
    }
}

impl Workspace {
    /// The projects in `system`.
    pub fn new(system: Arc<dyn FileSystem>, options: Options, levels: Levels) -> Self {
        Self {
            options,
            levels,
            files: Files::new(system),
            projects: Memo::default(),
            manifests: Memo::default(),
            rulesets: Rulesets::default(),
            given_folders: Mutex::default(),
            parts: Memo::default(),
            surveys: Memo::default(),
            evidence: Memo::default(),
        }
    }

    /// Lets `buffer` stand in for the file at `path`, or else stops doing so. Configuration and
    /// rules that are loaded already stay as they are.
    pub fn set_buffer(&mut self, path: &RealPath, buffer: Option<Arc<Source>>) {
        let is_surveyed = Form::of(path) == Some(Form::Wgsl) && self.surveys.any(|_, _| true);
        let text = |files: &Files| is_surveyed.then(|| files.text(path).ok()).flatten();
        let old = text(&self.files);
        self.files.set_buffer(path, buffer);
        self.parts.forget(path);
        // Most keystrokes change nothing that other shaders are searched for.
        let new = text(&self.files);
        if old.as_deref().map(survey::Summary::of) != new.as_deref().map(survey::Summary::of) {
            self.evidence = Memo::default();
            self.surveys.any(|_, survey| {
                *lock(&survey.contents) = Arc::default();
                false
            });
        }
    }

    /// The project that `input` is in.
    pub fn project_of(&self, input: &Input) -> Result<Arc<Project>, Failure> {
        self.project(&self.files.locate(&input.path).folder())
    }

    /// The project of the nearest configuration in `folder` or above it.
    pub fn project(&self, folder: &RealPath) -> Result<Arc<Project>, Failure> {
        self.projects.get(folder, || {
            let path = folder.join(config::FILE_NAME);
            if self.files.is_file(&path) {
                let config = Config::load(&path, &self.files)?;
                return Ok(Arc::new(Project {
                    config,
                    ..Project::default()
                }));
            }
            match folder.parent() {
                Some(parent) => self.project(&parent),
                None => Ok(Arc::default()),
            }
        })
    }

    /// The built-in rules, with those of `project` and of the client.
    pub fn ruleset<'a>(&self, project: &'a Project) -> Result<&'a Ruleset, Failure> {
        let load = || self.rulesets.get(self, &project.config, None);
        let loaded = project.ruleset.get_or_init(load);
        loaded.as_deref().map_err(Failure::clone)
    }

    /// The same, as they serve `aim`.
    pub(crate) fn ruleset_for<'a>(
        &self,
        project: &'a Project,
        aim: Aim,
    ) -> Result<&'a Ruleset, Failure> {
        let usual = self.ruleset(project)?;
        Ok(match aim {
            Aim::Report => usual,
            Aim::CheckFix => project
                .ruleset_for_fixes
                .get_or_init(|| usual.with_vetoes()),
            Aim::Keystroke => project.bare_ruleset.get_or_init(|| usual.bare()),
        })
    }

    /// Whether `finding` does not count, as it lies in a file that others import.
    pub(crate) fn is_moot(&self, finding: &Diagnostic) -> bool {
        let is_library = |file| self.files.is_imported(file);
        finding.skips_libraries() && finding.place.file().is_some_and(is_library)
    }

    /// The rules of `project`, with the answers to `query` as one more relation.
    pub fn ruleset_with(
        &self,
        project: &Project,
        query: Option<&str>,
    ) -> Result<Arc<Ruleset>, Failure> {
        self.rulesets.get(self, &project.config, query)
    }

    /// Whether a project whose rules are loaded has a lint that sees all of it.
    pub(crate) fn has_lints_across(&self) -> bool {
        self.rulesets.any_across()
    }

    /// The rule files of `project` and of the client.
    pub(crate) fn rule_files(&self, project: &Project) -> Result<BTreeSet<RealPath>, Failure> {
        ruleset::rule_files(self, &project.config)
    }

    /// Applies the levels that are left once the lints of `project` have run: that of what the
    /// driver has skipped, and that of all warnings.
    pub(crate) fn settle(&self, project: &Project, found: &mut Vec<Diagnostic>) {
        let level = self
            .levels
            .level(NOT_ANALYSED, true, &project.config.requests);
        found.retain_mut(|one| {
            let severity = one.extent.map_or(Level::On, |_| level).apply(one.severity);
            severity.map(|severity| one.severity = severity).is_some()
        });
        self.levels.deny_warnings(found);
    }

    /// A `notice` that something in `folder` was skipped, at the level that holds there.
    pub(crate) fn notice(&self, folder: &RealPath, notice: Diagnostic) -> Vec<Diagnostic> {
        let mut found = vec![notice];
        self.settle(&self.project(folder).unwrap_or_default(), &mut found);
        found
    }

    /// The sets of flags that `file`, which is in `project`, is analysed under: at least one.
    pub fn flag_sets(&self, project: &Project, file: &RealPath) -> Vec<FlagSet> {
        let mut overriding = Defines::new();
        for (pattern, defines) in &project.config.file_defines {
            if config::matches(pattern, file) {
                overriding.extend(defines.clone());
            }
        }
        let given = self.options.defines.iter();
        overriding.extend(given.map(|define| (define.name.clone(), define.value.clone())));
        let set = |(name, own): (&String, &Defines)| {
            let layers = [&project.config.defines, own, &overriding];
            let defines = layers.into_iter().flat_map(Defines::clone).collect();
            let name = name.clone();
            FlagSet { name, defines }
        };
        match &project.config.flag_sets {
            sets if sets.is_empty() => vec![set((&String::new(), &Defines::new()))],
            sets => sets.iter().map(set).collect(),
        }
    }

    /// Whether `file`, or a folder around it, is excluded.
    pub fn excludes(&self, file: &RealPath) -> bool {
        let mut folders = std::iter::successors(file.parent(), RealPath::parent);
        self.excludes_entry(file, false) || folders.any(|at| self.excludes_entry(&at, true))
    }

    /// Whether a walk that has come to `entry` passes over it. A faulty configuration or manifest
    /// excludes nothing, so that its fault is reported.
    pub(crate) fn excludes_entry(&self, entry: &RealPath, is_dir: bool) -> bool {
        let folder = entry.folder();
        let configured = |project: Arc<Project>| {
            let mut patterns = project.config.exclude.iter();
            patterns.any(|patterns| patterns.matched(&**entry, is_dir).is_ignore())
        };
        let left_out = |manifest: Option<Arc<Manifest>>| {
            manifest.is_some_and(|manifest| manifest.leaves_out(entry))
        };
        let is_shader = !is_dir && Form::of(entry) == Some(Form::Wgsl);
        self.project(&folder).is_ok_and(configured)
            || (is_shader && self.manifest(&folder).is_ok_and(left_out))
    }

    /// The nearest `wesl.toml` in `folder` or above it.
    pub(crate) fn manifest(&self, folder: &RealPath) -> Result<Option<Arc<Manifest>>, Failure> {
        self.manifests.get(folder, || {
            let path = folder.join(manifest::FILE_NAME);
            if self.files.is_file(&path) {
                return Ok(Some(Arc::new(Manifest::load(&path, &self.files)?)));
            }
            folder.parent().map_or(Ok(None), |up| self.manifest(&up))
        })
    }
}
