//! Analyses many inputs at once.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use shadelog_rules::Detail;

use super::{Phase, Subject, Tallies, Timings, across};
use crate::baseline::{Baselines, Known};
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::fix;
use crate::input::{Examined, Found, Input};
use crate::outcome::{Failure, Status};
use crate::project::Workspace;
use crate::workers::{self, Workers};

/// A run over the inputs that a search has found.
pub struct Batch<'a> {
    /// The projects of the inputs.
    pub workspace: &'a Workspace,
    /// How much of each finding's story is wanted, if any.
    pub detail: Option<Detail>,
    /// Which findings are known, and so left out.
    pub baselines: Baselines<'a>,
    /// What shares the inputs out.
    pub workers: &'a dyn Workers,
    /// What is charged with the time.
    pub timings: &'a Timings,
    /// Hears how many inputs are done, after each.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

/// What comes of a [`Batch`].
#[derive(Default)]
pub struct Run {
    /// In order of place.
    pub diagnostics: Vec<Diagnostic>,
    /// The inputs that are shaders.
    pub files: usize,
    /// Those of them that could not be analysed.
    pub refused: usize,
    /// What the baselines took out.
    pub known: Known,
    /// What the rules have counted.
    pub tallies: Tallies,
    /// What was fixed before these diagnostics were left, if that was asked for.
    pub fixed: Option<fix::Tally>,
}

/// What comes of one input.
struct Verdict {
    diagnostics: Vec<Diagnostic>,
    is_shader: bool,
    is_analysed: bool,
}

impl Batch<'_> {
    /// Analyses all that was `found`. Fails only if a baseline cannot be read.
    pub fn run(&self, found: Found) -> Result<Run, Failure> {
        let (workspace, done) = (self.workspace, AtomicUsize::new(0));
        let baseline = self.baselines.load(workspace, &found.inputs)?;
        let mut run = Run::default();
        let verdicts = workers::map(self.workers, &found.inputs, |input| {
            let verdict = self.analyse(input, &run.tallies);
            (self.progress)(done.fetch_add(1, Relaxed) + 1);
            verdict
        });
        let mut all = found.faults;
        for verdict in verdicts {
            run.files += usize::from(verdict.is_shader);
            run.refused += usize::from(verdict.is_shader && !verdict.is_analysed);
            all.extend(verdict.diagnostics);
        }
        if run.files == 0 {
            all.extend(found.folders.iter().flat_map(|it| self.found_nothing(it)));
        }
        // A module with entry points may be a library too, which only its importers can show.
        all.retain(|one| !workspace.is_moot(one));
        // Only the inputs are ever written.
        if workspace.files.has_imports() {
            let names: HashSet<_> = found.inputs.iter().map(|input| &*input.name).collect();
            (all.iter_mut()).for_each(|one| one.fixes.retain(|fix| names.contains(fix.file())));
        }
        let (detail, workers) = (self.detail, self.workers);
        all.extend(across::of_inputs(
            workspace,
            &found.inputs,
            detail,
            workers,
            self.timings,
        ));
        run.diagnostics = merge(all);
        run.known = baseline.subtract(&mut run.diagnostics, &found.inputs, &workspace.files);
        Ok(run)
    }

    fn analyse(&self, input: &Input, tallies: &Tallies) -> Verdict {
        let (workspace, timings) = (self.workspace, self.timings);
        let file = workspace.files.locate(&input.path);
        let examined = timings.time(Phase::Read, || input.examine(workspace.files.system()));
        let subject = match examined {
            Ok(Examined::Module(document)) => Subject::new(workspace, file, document),
            Ok(Examined::Unrelated) => return Verdict::passed_over(Vec::new(), false),
            Ok(Examined::Skipped(notice)) => {
                let is_shader = notice.extent == Some(Extent::File);
                return Verdict::passed_over(workspace.notice(&file.folder(), *notice), is_shader);
            }
            Err(failure) => Err(failure),
        };
        let diagnostics = match subject {
            Ok(subject) => {
                let diagnostics = subject.diagnostics(self.detail, timings);
                tallies.absorb(&subject.tallies);
                diagnostics
            }
            Err(failure) => failure.0,
        };
        let is_skipped = diagnostics.iter().any(|it| it.extent == Some(Extent::File));
        Verdict {
            is_shader: true,
            is_analysed: !is_skipped && Status::of(&diagnostics) != Status::Invalid,
            diagnostics,
        }
    }

    fn found_nothing(&self, folder: &str) -> Vec<Diagnostic> {
        let place = Place::File(folder.to_owned());
        let notice =
            Diagnostic::not_analysed(place, Extent::File, "found no shaders in this folder")
                .with_help(
                    "a search skips what is hidden, ignored by git or excluded in shadelog.toml",
                );
        let folder = self.workspace.files.locate_folder(folder.as_ref());
        self.workspace.notice(&folder, notice)
    }
}

impl Verdict {
    fn passed_over(diagnostics: Vec<Diagnostic>, is_shader: bool) -> Self {
        Self {
            diagnostics,
            is_shader,
            is_analysed: false,
        }
    }
}

/// Loads the rules of each input's project, checks the lint names in the options, and gives the
/// rules' warnings. A project that fails to load is left for its inputs to report.
pub fn load_rules(workspace: &Workspace, inputs: &[Input]) -> Result<Vec<Diagnostic>, Failure> {
    let mut complete = !inputs.is_empty();
    let (mut seen, mut lints, mut warnings) = (HashSet::new(), HashSet::new(), Vec::new());
    for input in inputs {
        let Ok(project) = workspace.project_of(input) else {
            complete = false;
            continue;
        };
        match workspace.ruleset(&project) {
            Ok(ruleset) if seen.insert(Arc::as_ptr(&ruleset.rules)) => {
                lints.extend(ruleset.lint_names().into_iter().map(str::to_owned));
                warnings.extend_from_slice(&ruleset.warnings);
            }
            loaded => complete &= loaded.is_ok(),
        }
    }
    let mut lints: Vec<_> = lints.iter().map(String::as_str).collect();
    lints.sort_unstable();
    let unknown = workspace.levels.unknown(&lints);
    if complete && !unknown.is_empty() {
        return Err([merge(warnings), unknown].concat().into());
    }
    Ok(merge(warnings))
}

/// `diagnostics` in order of place, each once however many modules reach it.
pub fn merge(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // The one that is kept is the most severe, and then the one with the shortest story.
    diagnostics.sort_by(|a, b| {
        let preference = |d: &Diagnostic| (std::cmp::Reverse(d.severity), d.omitted, d.notes.len());
        (a.key(), preference(a)).cmp(&(b.key(), preference(b)))
    });
    diagnostics.dedup_by(|repeat, kept| {
        let same = repeat.key() == kept.key();
        if same && repeat.flag_sets.is_empty() {
            kept.flag_sets.clear();
        } else if same && !kept.flag_sets.is_empty() {
            kept.flag_sets.append(&mut repeat.flag_sets);
        }
        same
    });
    diagnostics
}
