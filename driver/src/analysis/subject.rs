//! One file, from its contents to its diagnostics.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use shadelog_facts::{Module, Relation, Wanted};
use shadelog_rules::Detail;
use shadelog_source::Value;

use super::findings::{self, Job};
use super::{Phase, Tallies, Timings, flag_sets, source_text};
use crate::diagnostic::{Diagnostic, Place};
use crate::files::RealPath;
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::{Defines, Project, ProjectHost, Workspace};
use crate::workers::with_full_stack;

/// A module, in its project.
pub struct Subject<'a> {
    pub(crate) workspace: &'a Workspace,
    /// What configures it.
    pub project: Arc<Project>,
    pub(crate) file: RealPath,
    /// Its contents, which need not be those of its file.
    pub document: Document,
    /// What its analyses have counted.
    pub(super) tallies: Tallies,
    /// What its diagnostics are for.
    pub(crate) aim: Aim,
}

/// What a subject's diagnostics are for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    /// A report, which has all that the enabled lints give.
    Report,
    /// The check of a fix, which takes all that can veto it, whatever its level.
    CheckFix,
    /// The answer to a keystroke, which needs no fixes and no tallies.
    Keystroke,
}

impl<'a> Subject<'a> {
    /// The subject whose place is `file` and whose contents are `document`.
    pub fn new(
        workspace: &'a Workspace,
        file: RealPath,
        document: Document,
    ) -> Result<Self, Failure> {
        workspace.files.christen(&file, document.name());
        let project = workspace.project(&file.folder())?;
        Ok(Self::within(workspace, project, file, document))
    }

    /// The same, under the configuration of `project`.
    pub(crate) fn within(
        workspace: &'a Workspace,
        project: Arc<Project>,
        file: RealPath,
        document: Document,
    ) -> Self {
        Self {
            workspace,
            project,
            file,
            document,
            tallies: Tallies::default(),
            aim: Aim::Report,
        }
    }

    /// Everything there is to say about the file, under each of its project's sets of flags.
    pub fn diagnostics(&self, detail: Option<Detail>, timings: &Timings) -> Vec<Diagnostic> {
        let (mut found, is_incomplete) = self.alone(detail, timings);
        if is_incomplete && matches!(self.document, Document::Wgsl(_)) {
            self.judge_within_wholes(&mut found, detail, timings);
        }
        if let Document::Host(_, strings) = &self.document {
            found.extend(strings.skipped.iter().cloned().map(Diagnostic::skipped));
        }
        found.extend(self.inapplicable_lints());
        if self.aim != Aim::CheckFix {
            self.workspace.settle(&self.project, &mut found);
        }
        found
    }

    /// The diagnostics of its modules, and whether any of them is faulty or lacks a name.
    pub(super) fn alone(
        &self,
        detail: Option<Detail>,
        timings: &Timings,
    ) -> (Vec<Diagnostic>, bool) {
        let sets = self.workspace.flag_sets(&self.project, &self.file);
        let (mut found, mut untried, mut has_gaps) = (Vec::new(), Vec::new(), false);
        for nth in 0..self.document.modules() {
            let mut unset = Vec::new();
            found.extend(flag_sets::under_each(&sets, |set| {
                let (mut found, host) = self.run(nth, &set.defines, detail, timings);
                let (Ok(all) | Err(Failure(all))) = &mut found;
                self.doubt_errors(nth, &set.defines, &host, all);
                has_gaps |= !host.log().gaps.is_empty();
                unset.extend(host.unset_flags());
                if self.aim == Aim::CheckFix {
                    untried.extend(self.errors_with_all_on(nth, &set.defines, &host));
                }
                (found, host)
            }));
            found.extend(self.untried_flags(unset));
        }
        let is_incomplete = has_gaps || found.iter().any(Diagnostic::is_refusal);
        found.append(&mut untried);
        (found, is_incomplete)
    }

    /// The facts of the whole module, under the first of its project's sets of flags. Of a program's
    /// shaders, that is the one that has some of the file's bytes `near`, or else the first.
    pub fn lower_at(&self, near: Option<Range<usize>>, wanted: Wanted) -> Result<Module, Failure> {
        let sets = self.workspace.flag_sets(&self.project, &self.file);
        let mut host = self.host(&sets[0].defines);
        let module = self.lower_with(self.module_near(near), &mut host, wanted)?;
        match module.errors.is_empty() {
            true => Ok(module),
            false => Err(Failure::refusal(self.document.name(), module.errors)),
        }
    }

    /// The first thing that `find` makes of the module at the byte `offset`, errors or not. Flags
    /// may turn that place off, so each set is tried, and then the first with all others on.
    pub(crate) fn find_at<T>(
        &self,
        offset: usize,
        wanted: Wanted,
        mut find: impl FnMut(Module) -> Option<T>,
    ) -> Option<T> {
        let nth = self.module_near(Some(offset..offset));
        let sets = self.workspace.flag_sets(&self.project, &self.file);
        let mut all_on = sets[0].defines.clone();
        let mut attempt = |defines: &Defines| {
            let mut host = self.host(defines);
            let found = self.shielded(|| self.lower_with(nth, &mut host, wanted).map(&mut find));
            let unset = host.unset_flags().into_iter().map(|(name, _)| name);
            let off = Vec::from_iter(unset.chain(host.log().off.clone()));
            (found.ok().flatten(), off)
        };
        for set in &sets {
            match attempt(&set.defines) {
                (None, off) => all_on.extend(off.into_iter().map(|name| (name, Value::Bool(true)))),
                (found, _) => return found,
            }
        }
        (all_on != sets[0].defines).then(|| attempt(&all_on).0)?
    }

    /// The position of the module that has some of the bytes `near`, or else of the first.
    fn module_near(&self, near: Option<Range<usize>>) -> usize {
        let nth = match (&self.document, near) {
            (Document::Host(_, strings), Some(near)) => strings.shaders.iter().position(|text| {
                let stretches = text.stretches(0..text.text().len());
                stretches
                    .iter()
                    .any(|it| it.span.start <= near.end && near.start <= it.span.end)
            }),
            _ => None,
        };
        nth.unwrap_or(0)
    }

    /// The findings of the module `nth` under `defines`, and the host that has served it.
    pub(crate) fn run<'b>(
        &'b self,
        nth: usize,
        defines: &'b Defines,
        detail: Option<Detail>,
        timings: &Timings,
    ) -> (Result<Vec<Diagnostic>, Failure>, ProjectHost<'b>) {
        let mut host = self.host(defines);
        let mut found = self.shielded(|| self.findings(nth, &mut host, detail, timings));
        let (Ok(all) | Err(Failure(all))) = &mut found;
        all.retain(|finding| !host.excuses(finding));
        self.doubt_placeholders(all);
        all.extend(host.notices());
        (found, host)
    }

    /// Runs `work`. A fault of ours fails this module alone, not the run or the editor's server.
    pub fn shielded<T>(&self, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        with_full_stack(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|_| {
            let place = Place::File(self.document.name().to_owned());
            let fault = Diagnostic::invalid(place, "shadelog failed on this module");
            Err(fault.with_help("this is a bug in shadelog").into())
        })
    }

    fn findings<'b>(
        &'b self,
        nth: usize,
        host: &mut ProjectHost<'b>,
        detail: Option<Detail>,
        timings: &Timings,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let job = Job {
            ruleset: self.workspace.ruleset_for(&self.project, self.aim)?,
            file: self.document.name(),
            row_limit: self.workspace.options.row_limit,
            detail,
            timings,
            tallies: &self.tallies,
        };
        let wanted = job.ruleset.selection.wanted();
        let module = timings.time(Phase::Lower, || self.lower_with(nth, host, wanted))?;
        Ok(timings.time(Phase::Evaluate, || findings::of_module(&job, module)))
    }

    /// Every module is made here, so its places are from here on those that are reported.
    pub(super) fn lower_with<'b>(
        &'b self,
        nth: usize,
        host: &mut ProjectHost<'b>,
        wanted: Wanted,
    ) -> Result<Module, Failure> {
        let mut module = self.document.lower(nth, host, wanted)?;
        for &(limit, value) in &self.project.config.limits {
            module.facts.configured_limit(limit, value);
        }
        if module.facts.wants(Relation::ModuleFile) {
            let path = module.facts.symbol(&self.path_in_project());
            module.facts.module_file(path);
        }
        source_text::state(&mut module);
        Ok(module)
    }

    fn path_in_project(&self) -> String {
        let folder = self.project.config.folder.as_ref();
        let folder = folder.unwrap_or_else(|| self.workspace.files.working_folder());
        self.file.relative_to(folder)
    }

    pub(super) fn host<'b>(&'b self, defines: &'b Defines) -> ProjectHost<'b> {
        ProjectHost::new(self.workspace, &self.project, &self.file, defines)
    }
}
