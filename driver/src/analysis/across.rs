//! The lints that see a whole project, through the summaries of its modules.
//!
//! Summaries take a pass of their own, as a project has shaders that a run does not report on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use shadelog_rules::{Analysis, Detail, Summary};

use super::findings::{self, Job, stopped_on};
use super::{Phase, Subject, Tallies, Timings, flag_sets};
use crate::diagnostic::{Diagnostic, Extent, Place};
use crate::files::RealPath;
use crate::input::{self, Examined, Exclude, Input};
use crate::outcome::Failure;
use crate::project::{Across, FlagSet, Project, ProjectHost, Ruleset, Workspace};
use crate::workers::{self, Workers};

/// A project whose lints look across its files.
pub struct Whole<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) project: &'a Arc<Project>,
    pub(crate) ruleset: &'a Ruleset,
    pub(crate) across: &'a Across,
    pub(crate) timings: &'a Timings,
}

/// What one file tells its project.
#[derive(Default)]
pub(crate) struct Contribution {
    /// The summaries of its modules, by the position of a set of flags.
    summaries: Vec<(usize, Arc<Summary>)>,
    /// The names of the files that its modules are made of.
    pub files: BTreeSet<String>,
    /// Why some of it is left out.
    pub notices: Vec<Diagnostic>,
}

/// What the lints of the projects of `inputs` find in those, and in what they import.
pub fn of_inputs(
    workspace: &Workspace,
    inputs: &[Input],
    detail: Option<Detail>,
    workers: &dyn Workers,
    timings: &Timings,
) -> Vec<Diagnostic> {
    if !workspace.has_lints_across() {
        return Vec::new();
    }
    let mut projects: BTreeMap<_, (_, Vec<_>)> = BTreeMap::new();
    for input in inputs {
        if let Ok(project) = workspace.project_of(input) {
            let entry = projects.entry(project.config.folder.clone());
            entry.or_insert((project, Vec::new())).1.push(input.clone());
        }
    }
    let of_project = |(project, inputs): (Arc<Project>, Vec<Input>)| {
        let whole = Whole::of(workspace, &project, timings)?;
        let others = whole.others(project.config.folder.as_ref(), &inputs, workers);
        Some(whole.findings_in(&inputs, &others, detail, workers))
    };
    projects
        .into_values()
        .filter_map(of_project)
        .flatten()
        .collect()
}

impl<'a> Whole<'a> {
    /// `None` if no such lint is enabled in `project`.
    pub fn of(
        workspace: &'a Workspace,
        project: &'a Arc<Project>,
        timings: &'a Timings,
    ) -> Option<Self> {
        let ruleset = workspace.ruleset(project).ok()?;
        let across = ruleset.across.as_ref()?;
        Some(Self {
            workspace,
            project,
            ruleset,
            across,
            timings,
        })
    }

    /// The findings in `inputs` and in what they import, if those and `others` are the whole project.
    pub fn findings_in(
        &self,
        inputs: &[Input],
        others: &[Input],
        detail: Option<Detail>,
        workers: &dyn Workers,
    ) -> Vec<Diagnostic> {
        let members = Vec::from_iter(inputs.iter().chain(others));
        let all = workers::map(workers, &members, |input| self.contribution(input));
        let is_reported = |(index, it)| (it, index < inputs.len());
        self.findings(all.iter().enumerate().map(is_reported).collect(), detail)
    }

    /// The project's shaders below `folder`, less `inputs`.
    pub(crate) fn others(
        &self,
        folder: Option<&RealPath>,
        inputs: &[Input],
        workers: &dyn Workers,
    ) -> Vec<Input> {
        let (workspace, files) = (self.workspace, &self.workspace.files);
        let given = Vec::from_iter(folder.map(|it| Input::named(files.name(it))));
        let mut others = input::find(workspace, given, Exclude::Walked, workers).inputs;
        let known = BTreeSet::from_iter(inputs.iter().map(|it| files.locate(&it.path)));
        others.retain(|other| {
            let is_ours = workspace
                .project_of(other)
                .is_ok_and(|it| Arc::ptr_eq(&it, self.project));
            is_ours && !known.contains(&files.locate(&other.path))
        });
        others
    }

    /// Reads `input`, and derives its summaries.
    pub(crate) fn contribution(&self, input: &Input) -> Contribution {
        let mut all = Contribution::default();
        let files = &self.workspace.files;
        let file = files.locate(&input.path);
        match input.examine(files.system()) {
            Ok(Examined::Module(document)) => {
                let subject =
                    Subject::within(self.workspace, Arc::clone(self.project), file, document);
                return self.summarise(&subject);
            }
            Ok(Examined::Unrelated) => {}
            Ok(Examined::Skipped(notice)) => all.leave_out(&input.name, (*notice).into()),
            Err(failure) => all.leave_out(&input.name, failure),
        }
        all
    }

    pub(crate) fn summarise(&self, subject: &Subject) -> Contribution {
        let mut all = Contribution::default();
        let (name, files) = (subject.document.name(), &self.workspace.files);
        let sets = self.workspace.flag_sets(self.project, &subject.file);
        all.files.insert(name.to_owned());
        for nth in 0..subject.document.modules() {
            let (runs, run_of_set) = flag_sets::share(&sets, |set| {
                let mut host = subject.host(&set.defines);
                let summary = subject.shielded(|| self.summary(subject, nth, &mut host));
                all.files
                    .extend(host.log().files.iter().map(|it| files.name(it)));
                (summary.map(Arc::new), host)
            });
            for (set, run) in run_of_set.into_iter().enumerate() {
                match runs[run].clone() {
                    Ok(summary) => all.summaries.push((set, summary)),
                    Err(failure) => all.leave_out(name, failure),
                }
            }
        }
        all
    }

    fn summary<'b>(
        &self,
        subject: &'b Subject,
        nth: usize,
        host: &mut ProjectHost<'b>,
    ) -> Result<Summary, Failure> {
        let Across {
            selection,
            summaries,
        } = self.across;
        let lower = || subject.lower_with(nth, host, selection.wanted());
        let module = self.timings.time(Phase::Lower, lower)?;
        let mut analysis = Analysis::new(&self.ruleset.rules, selection, module);
        analysis
            .database_mut()
            .set_row_limit(self.workspace.options.row_limit);
        let summary = self
            .timings
            .time(Phase::Evaluate, || analysis.summarise(summaries));
        analysis.recycle();
        summary.map_err(|stopped| stopped_on(subject.document.name(), *stopped).into())
    }

    /// The findings among `members`, in the files of those that are marked.
    pub(crate) fn findings(
        &self,
        mut members: Vec<(&Contribution, bool)>,
        detail: Option<Detail>,
    ) -> Vec<Diagnostic> {
        // The numbers of nodes must not depend on which files were asked about.
        members.sort_by_key(|(it, _)| &it.files);
        let marked = members.iter().filter(|(_, is_marked)| *is_marked);
        let reported =
            BTreeSet::from_iter(marked.flat_map(|(it, _)| it.files.iter().map(String::as_str)));
        let Some(&file) = reported.first() else {
            return Vec::new();
        };
        let (ruleset, timings) = (self.ruleset, self.timings);
        let row_limit = self.workspace.options.row_limit;
        let job = Job {
            ruleset,
            file,
            row_limit,
            detail,
            timings,
            tallies: &Tallies::default(),
        };
        let sets: Vec<FlagSet> = self
            .workspace
            .flag_sets(self.project, self.workspace.files.working_folder());
        let (mut seen, mut runs, mut run_of_set) = (Vec::new(), Vec::new(), Vec::new());
        for set in 0..sets.len() {
            let summaries = Vec::from_iter(members.iter().flat_map(|(it, _)| it.under(set)));
            let identity = Vec::from_iter(summaries.iter().map(|&it| std::ptr::from_ref(it)));
            run_of_set.push(
                seen.iter()
                    .position(|it| *it == identity)
                    .unwrap_or(runs.len()),
            );
            if run_of_set[set] == runs.len() {
                let analysis =
                    Analysis::of_project(&ruleset.rules, &self.across.selection, &summaries);
                let run = || findings::of_analysis(&job, analysis, ruleset.enabled_across());
                runs.push(Ok(timings.time(Phase::Evaluate, run)));
                seen.push(identity);
            }
        }
        let mut found = flag_sets::join(&sets, &run_of_set, runs);
        found.retain(|it| it.place.file().is_some_and(|file| reported.contains(file)));
        found.extend(
            members
                .iter()
                .flat_map(|(it, _)| it.notices.iter().cloned()),
        );
        self.workspace.settle(self.project, &mut found);
        found
    }
}

impl Contribution {
    /// Its summaries under the set of flags at this position.
    pub(crate) fn under(&self, set: usize) -> impl Iterator<Item = &Summary> {
        let own = self
            .summaries
            .iter()
            .filter(move |(other, _)| *other == set);
        own.map(|(_, summary)| &**summary)
    }

    fn leave_out(&mut self, file: &str, Failure(why): Failure) {
        let cause = why.first().map_or("", |it| &it.message);
        let reason = format!("the lints of the whole project do not see this file: {cause}");
        let notice = Diagnostic::not_analysed(Place::File(file.to_owned()), Extent::Part, reason);
        self.notices.push(notice);
    }
}
