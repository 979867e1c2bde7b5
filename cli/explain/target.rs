//! Opens what is asked about: a module with its project's rules, or a plain program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use shadelog_driver::analysis::Subject;
use shadelog_driver::explain::{Explainer, Topic};
use shadelog_driver::files::{FileSystem, Kind};
use shadelog_driver::input::Input;
use shadelog_driver::outcome::Outcome;
use shadelog_driver::project::{Workspace, rule_files_in};
use shadelog_native::Disk;

use crate::options::{self, Levels, Options};
use crate::{datalog, terminal};

// The arguments that say what is asked about.
#[derive(clap::Args)]
pub struct Target {
    /// A module, `-` for standard input, or a `.dl` program
    #[arg(value_name = "INPUT")]
    input: PathBuf,

    /// Where the `.facts` files of a `.dl` program are
    #[arg(short = 'F', long, value_name = "DIR", default_value = ".")]
    fact_dir: PathBuf,

    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,

    /// The line that picks one of the shaders in a program's strings.
    #[arg(skip)]
    pub near: Option<usize>,
}

impl Target {
    /// The path of the input, or the one that standard input stands for.
    pub fn path(&self) -> &Path {
        options::path(&self.input, self.stdin_name.as_deref())
    }

    /// Loads the input for questions about `topic`, and hands it to `ask`.
    pub fn open(
        &self,
        options: Options,
        levels: Levels,
        topic: Topic,
        ask: impl FnOnce(&mut Explainer) -> Outcome,
    ) -> Outcome {
        let extension = self.input.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("dl") {
            let input = options::input(&self.input, self.stdin_name.as_deref())?;
            return open_module(&options.workspace(levels), &input, self.near, topic, ask);
        }
        let mut files = vec![self.input.clone()];
        for path in options.rules {
            if Disk.metadata(&path).is_ok_and(|it| it.kind == Kind::Folder) {
                files.extend(rule_files_in(&Disk, &path)?);
            } else {
                files.push(path);
            }
        }
        // The program may lie in a folder of `--rules`.
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(Disk.real_path(file)));
        let program = datalog::load(&files, topic.query())?;
        let database = datalog::open(&program, &self.fact_dir, options.row_limit)?;
        ask(&mut Explainer::of_program(database))
    }
}

/// Like [`Target::open`], for an input that must be a module.
pub fn open_module(
    workspace: &Workspace,
    input: &Input,
    line: Option<usize>,
    topic: Topic,
    ask: impl FnOnce(&mut Explainer) -> Outcome,
) -> Outcome {
    let file = workspace.files.locate(&input.path);
    let subject = Subject::new(workspace, file, input.read(&Disk)?)?;
    let ruleset = workspace.ruleset_with(&subject.project, topic.query())?;
    terminal::aside(&ruleset.warnings);
    let unknown = workspace.levels.unknown(&ruleset.lint_names());
    if !unknown.is_empty() {
        return Err(unknown.into());
    }
    let mut explainer = Explainer::of_module(workspace, &subject, &ruleset, topic, line)?;
    terminal::aside(&explainer.notices);
    // The findings of a line may be those of the whole project.
    if let (Topic::Findings, Some(line)) = (topic, line)
        && let Some(mut project) = Explainer::of_project(workspace, &subject, &ruleset)
        && let Some(fact) = project.findings_at(line, None, None)?.first()
    {
        terminal::aside(&project.notices);
        let lint = project.program().relation(fact.relation).name();
        match explainer.findings_at(line, None, None)?.is_empty() {
            true => explainer = project,
            false => terminal::eprint(|out| {
                writeln!(
                    out,
                    "The line also has a finding of `{lint}`, which sees the whole project: name it as a fact."
                )
            }),
        }
    }
    ask(&mut explainer)
}
