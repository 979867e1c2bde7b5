//! What surrounds an input: its configuration, its rules and the modules that it may import.

mod config;
mod defines;
mod files;
mod host;
mod levels;
mod manifest;
mod memo;
mod ruleset;
mod toml_file;
mod walk;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use defines::FlagSet;
pub use files::{Files, RealPath};
pub use host::ProjectHost;
pub use levels::{Level, Levels, unknown_lint};
pub use ruleset::{Ruleset, SUSPICIOUS_RULE, UNKNOWN_LINT, rule_files_in};
pub use walk::Paths;

use self::config::Config;
use self::defines::{Define, Defines};
use self::manifest::Manifest;
use self::memo::Memo;
use crate::input::Form;
use crate::outcome::Failure;

// The options of every command that applies rules to a module.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Rules and flags")]
pub struct Options {
    /// Load a rule file, or those in a folder
    #[arg(long, value_name = "PATH")]
    pub rules: Vec<PathBuf>,

    /// Set a flag for WESL's `@if`, or a host constant
    #[arg(long, value_name = "FLAG[=VALUE]")]
    define: Vec<Define>,

    /// Stop when the rules have derived this many rows for one module
    #[arg(long, value_name = "ROWS", default_value_t = shadelog_rules::DEFAULT_ROW_LIMIT)]
    pub row_limit: u32,
}

/// Finds the project of any file. Nothing is read before it is needed, and nothing twice.
pub struct Workspace {
    pub options: Options,
    pub levels: Levels,
    pub files: Files,
    projects: Memo<RealPath, Result<Arc<Project>, Failure>>,
    manifests: Memo<RealPath, Result<Option<Arc<Manifest>>, Failure>>,
}

/// The files that one `shadelog.toml` governs, or those that none does.
#[derive(Default)]
pub struct Project {
    pub config: Config,
    ruleset: OnceLock<Result<Ruleset, Failure>>,
}

impl Workspace {
    pub fn new(options: Options, levels: Levels) -> Self {
        Self {
            options,
            levels,
            files: Files::default(),
            projects: Memo::default(),
            manifests: Memo::default(),
        }
    }

    /// The project of the nearest configuration in `folder` or above it.
    pub fn project(&self, folder: &RealPath) -> Result<Arc<Project>, Failure> {
        self.projects.get(folder, || {
            let path = folder.join(config::FILE_NAME);
            if self.files.is_file(&path) {
                let config = Config::load(&path, &self.files)?;
                let ruleset = OnceLock::new();
                return Ok(Arc::new(Project { config, ruleset }));
            }
            match folder.parent() {
                Some(parent) => self.project(&parent),
                None => Ok(Arc::default()),
            }
        })
    }

    /// The built-in rules, with those of `project` and of the command line.
    pub fn ruleset<'a>(&self, project: &'a Project) -> Result<&'a Ruleset, Failure> {
        let load = || Ruleset::load(self, &project.config, None);
        let loaded = project.ruleset.get_or_init(load);
        loaded.as_ref().map_err(Failure::clone)
    }

    /// The sets of flags that `file`, which is in `project`, is analysed under: at least one.
    pub fn flag_sets(&self, project: &Project, file: &RealPath) -> Vec<FlagSet> {
        let mut overriding = Defines::new();
        for (pattern, defines) in &project.config.file_defines {
            if pattern
                .matched_path_or_any_parents(&**file, false)
                .is_ignore()
            {
                overriding.extend(defines.clone());
            }
        }
        let given = self.options.define.iter();
        overriding.extend(given.map(|define| (define.name.clone(), define.value)));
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
    fn excludes_entry(&self, entry: &RealPath, is_dir: bool) -> bool {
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
    fn manifest(&self, folder: &RealPath) -> Result<Option<Arc<Manifest>>, Failure> {
        self.manifests.get(folder, || {
            let path = folder.join(manifest::FILE_NAME);
            if self.files.is_file(&path) {
                return Ok(Some(Arc::new(Manifest::load(&path, &self.files)?)));
            }
            folder.parent().map_or(Ok(None), |up| self.manifest(&up))
        })
    }
}
