//! Opens what is asked about: a module with its project's rules, or a plain program.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use shadelog_driver::analysis::Subject;
use shadelog_driver::diagnostic::{Diagnostic, Extent, Place};
use shadelog_driver::input::{Document, Input};
use shadelog_driver::outcome::Outcome;
use shadelog_driver::project::{Ruleset, Workspace, rule_files_in};
use shadelog_native::Disk;
use shadelog_rules::{Analysis, Selection};

use super::{Inquiry, Rows};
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

    /// Loads the input, perhaps with a `query`, and hands it to `ask`. For a module, `select` says
    /// what will be computed.
    pub fn open(
        &self,
        options: Options,
        levels: Levels,
        query: Option<&str>,
        select: impl FnOnce(&Ruleset) -> Selection,
        ask: impl FnOnce(&mut Inquiry) -> Outcome,
    ) -> Outcome {
        let extension = self.input.extension().unwrap_or_default();
        if !extension.eq_ignore_ascii_case("dl") {
            let input = options::input(&self.input, self.stdin_name.as_deref())?;
            return open_module(
                &options.workspace(levels),
                &input,
                self.near,
                query,
                select,
                ask,
            );
        }
        let mut files = vec![self.input.clone()];
        for path in options.rules {
            if path.is_dir() {
                files.extend(rule_files_in(&Disk, &path)?);
            } else {
                files.push(path);
            }
        }
        // The program may lie in a folder of `--rules`.
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
        let program = datalog::load(&files, query)?;
        let database = datalog::open(&program, &self.fact_dir, options.row_limit)?;
        ask(&mut Inquiry::new(&program, Rows::Plain(database.into())))
    }
}

/// Like [`Target::open`], for an input that must be a module.
pub fn open_module(
    workspace: &Workspace,
    input: &Input,
    line: Option<usize>,
    query: Option<&str>,
    select: impl FnOnce(&Ruleset) -> Selection,
    ask: impl FnOnce(&mut Inquiry) -> Outcome,
) -> Outcome {
    let file = workspace.files.locate(&input.path);
    let subject = Subject::new(workspace, file, input.read(&Disk)?)?;
    let ruleset = workspace.ruleset_with(&subject.project, query)?;
    terminal::aside(&ruleset.warnings);
    let unknown = workspace.levels.unknown(&ruleset.lint_names());
    if !unknown.is_empty() {
        return Err(unknown.into());
    }
    let selection = select(&ruleset);
    let near = match (&subject.document, line) {
        (Document::Host(source, _), Some(line)) => Some(line_span(&source.text, line)),
        (Document::Host(_, strings), None) if strings.shaders.len() > 1 => {
            let place = Place::At(strings.shaders[1].locate(0..0));
            let reason = "only the first shader of the file is looked at, not this or later ones";
            terminal::aside(&[Diagnostic::not_analysed(place, Extent::Part, reason)]);
            None
        }
        _ => None,
    };
    let mut module = subject.lower_at(near, selection.wanted())?;
    ruleset.state_enabled(&mut module.facts);
    let mut analysis = Analysis::new(&ruleset.rules, &selection, module);
    let row_limit = workspace.options.row_limit;
    analysis.database_mut().set_row_limit(row_limit);
    let rows = Rows::Module(analysis.into(), &ruleset);
    ask(&mut Inquiry::new(ruleset.rules.program(), rows))
}

/// The bytes of the line `number`, counted from 1.
fn line_span(text: &str, number: usize) -> Range<usize> {
    let mut lengths = text.split_inclusive('\n').map(str::len);
    let start: usize = lengths.by_ref().take(number.saturating_sub(1)).sum();
    start..start + lengths.next().unwrap_or(1) - 1
}
