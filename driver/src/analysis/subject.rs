//! One file, from its contents to its diagnostics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use shadelog_facts::{Module, Wanted};
use shadelog_rules::Detail;

use super::findings::{self, Job};
use super::{Phase, Timings, flag_sets};
use crate::diagnostic::{Diagnostic, Place};
use crate::files::RealPath;
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::{FlagSet, Project, ProjectHost, Workspace};
use crate::workers::with_full_stack;

/// A module, in its project.
pub struct Subject<'a> {
    workspace: &'a Workspace,
    /// What configures it.
    pub project: Arc<Project>,
    file: RealPath,
    /// Its contents, which need not be those of its file.
    pub document: Document,
}

impl<'a> Subject<'a> {
    /// The subject whose place is `file` and whose contents are `document`.
    pub fn new(
        workspace: &'a Workspace,
        file: RealPath,
        document: Document,
    ) -> Result<Self, Failure> {
        workspace.files.christen(&file, document.name());
        Ok(Self {
            workspace,
            project: workspace.project(&file.folder())?,
            file,
            document,
        })
    }

    /// Everything there is to say about the module, under each of its project's sets of flags.
    pub fn diagnostics(&self, detail: Option<Detail>, timings: &Timings) -> Vec<Diagnostic> {
        let sets = self.workspace.flag_sets(&self.project, &self.file);
        let mut found = flag_sets::under_each(&sets, |set| {
            let host = self.host(set);
            let found = self.shielded(|| self.findings(&host, detail, timings));
            (found, host)
        });
        self.workspace.settle(&self.project, &mut found);
        found
    }

    /// The facts of the whole module, under the first of its project's sets of flags.
    pub fn lower(&self, wanted: Wanted) -> Result<Module, Failure> {
        let sets = self.workspace.flag_sets(&self.project, &self.file);
        let module = self.lower_with(&self.host(&sets[0]), wanted)?;
        if module.errors.is_empty() {
            Ok(module)
        } else {
            Err(Failure::refusal(self.document.name(), module.errors))
        }
    }

    /// Runs `work`. A fault of ours fails this module alone, not the run or the editor's server.
    pub fn shielded<T>(&self, work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
        with_full_stack(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|_| {
            let place = Place::File(self.document.name().to_owned());
            let fault = Diagnostic::invalid(place, "shadelog failed on this module");
            Err(fault.with_help("this is a bug in shadelog").into())
        })
    }

    fn findings(
        &self,
        host: &ProjectHost,
        detail: Option<Detail>,
        timings: &Timings,
    ) -> Result<Vec<Diagnostic>, Failure> {
        let job = Job {
            ruleset: self.workspace.ruleset(&self.project)?,
            file: self.document.name(),
            row_limit: self.workspace.options.row_limit,
            detail,
            timings,
        };
        let wanted = job.ruleset.selection.wanted();
        let module = timings.time(Phase::Lower, || self.lower_with(host, wanted))?;
        Ok(timings.time(Phase::Evaluate, || findings::of_module(&job, module)))
    }

    /// Every module is made here, so its places are from here on those that are reported.
    fn lower_with(&self, host: &ProjectHost, wanted: Wanted) -> Result<Module, Failure> {
        let mut module = self.document.lower(host, wanted)?;
        for &(limit, value) in &self.project.config.limits {
            module.facts.configured_limit(limit, value);
        }
        Ok(module)
    }

    fn host<'b>(&'b self, set: &'b FlagSet) -> ProjectHost<'b> {
        ProjectHost::new(self.workspace, &self.project, &self.file, &set.defines)
    }
}
