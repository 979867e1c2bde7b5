//! `shadelog analyze`, as a call.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_driver::analysis::{self, Batch, Timings};
use shadelog_driver::baseline::Baselines;
use shadelog_driver::input::{self, Exclude, Input};
use shadelog_driver::outcome::Failure;
use shadelog_driver::project::{Levels, Options, Workspace};
use shadelog_driver::workers::with_full_stack;
use shadelog_facts::Source;
use shadelog_native::{Disk, Threads};
use shadelog_rules::Detail;

use crate::Report;

/// Analyses shaders as `shadelog analyze` does. Each takes its settings from the nearest
/// `shadelog.toml`, and the methods here override those as the options of the same names do.
///
/// Nothing fails before an analysis: a bad setting or rule file is a diagnostic of its [`Report`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Analyzer {
    rules: Vec<PathBuf>,
    defines: Vec<String>,
    levels: Levels,
    baseline: Option<PathBuf>,
    files: Vec<Arc<Source>>,
}

impl Analyzer {
    /// An analyzer that adds nothing to the configuration.
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads a rule file, or those in a folder.
    pub fn rules(mut self, path: impl AsRef<Path>) -> Self {
        self.rules.push(path.as_ref().to_owned());
        self
    }

    /// Sets a flag or a host constant, written `NAME` or `NAME=VALUE`.
    pub fn define(mut self, define: &str) -> Self {
        self.defines.push(define.to_owned());
        self
    }

    /// Turns on a lint that is off by default, or `all` of them.
    pub fn enable(mut self, lint: &str) -> Self {
        self.levels.enable.push(lint.to_owned());
        self
    }

    /// Turns off a lint, or `all` that no other call names.
    pub fn allow(mut self, lint: &str) -> Self {
        self.levels.allow.push(lint.to_owned());
        self
    }

    /// Reports a lint as a warning.
    pub fn warn(mut self, lint: &str) -> Self {
        self.levels.warn.push(lint.to_owned());
        self
    }

    /// Reports a lint, or all `warnings`, as errors.
    pub fn deny(mut self, lint: &str) -> Self {
        self.levels.deny.push(lint.to_owned());
        self
    }

    /// Reports only the findings that this file does not record.
    pub fn baseline(mut self, path: impl AsRef<Path>) -> Self {
        self.baseline = Some(path.as_ref().to_owned());
        self
    }

    /// Lets `text` stand in for the rule file, the configuration or the imported module at `path`,
    /// which need not exist.
    pub fn with_file(mut self, path: impl AsRef<Path>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let name = path.as_ref().to_string_lossy();
        self.files.push(Source::written(name, text));
        self
    }

    /// Analyses the file at `path`, or the shaders in that folder.
    pub fn analyze_path(&self, path: impl AsRef<Path>) -> Report {
        self.analyze(Input::named(path.as_ref()))
    }

    /// Analyses `text` as if it were the file at `path`, which gives it a name, a configuration
    /// and a place to import from. It is WGSL unless the extension says otherwise.
    pub fn analyze_text(&self, path: impl AsRef<Path>, text: &str) -> Report {
        self.analyze(Input::given(path.as_ref(), text.into()))
    }

    fn analyze(&self, input: Input) -> Report {
        with_full_stack(|| self.run(input)).unwrap_or_else(|failure| Report::new(failure.0, None))
    }

    fn run(&self, input: Input) -> Result<Report, Failure> {
        let workspace = self.workspace()?;
        let found = input::find(&workspace, vec![input], Exclude::Walked, &Threads);
        let warnings = analysis::load_rules(&workspace, &found.inputs)?;
        let batch = Batch {
            workspace: &workspace,
            detail: Some(Detail::All),
            baselines: (self.baseline.as_deref()).map_or(Baselines::Configured, Baselines::Given),
            workers: &Threads,
            timings: &Timings::default(),
            progress: &|_| (),
        };
        Ok(Report::new(warnings, Some(batch.run(found)?)))
    }

    fn workspace(&self) -> Result<Workspace, Failure> {
        let parse = |define: &String| {
            let refuse = |why| Failure::message(format!("cannot define `{define}`: {why}"));
            define.parse().map_err(refuse)
        };
        let options = Options {
            rules: self.rules.clone(),
            defines: self.defines.iter().map(parse).collect::<Result<_, _>>()?,
            ..Options::default()
        };
        let mut workspace = Workspace::new(Arc::new(Disk), options, self.levels.clone());
        for source in &self.files {
            let file = workspace.files.locate(source.name.as_ref());
            workspace.set_buffer(&file, Some(Arc::clone(source)));
        }
        Ok(workspace)
    }
}
