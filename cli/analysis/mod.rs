//! Takes inputs through their front end and their project's rules, to diagnostics.

mod batch;
pub mod findings;
mod flag_sets;
mod linking;
mod progress;
mod suppress;
mod timings;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub use batch::{analyse_all, load_rules, merge};
pub use findings::charge;
pub use linking::Link;
use shadelog_facts::{InputError, Module, Wanted};
use shadelog_rules::{Analysis, Detail};
pub use timings::{Phase, Timings};

use crate::diagnostic::{Diagnostic, Note, Place, Severity};
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::{FlagSet, Levels, Project, ProjectHost, RealPath, Workspace};

/// A module, in its project.
pub struct Subject<'a> {
    workspace: &'a Workspace,
    pub project: Arc<Project>,
    file: RealPath,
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
        deny_warnings(&self.workspace.levels, &mut found);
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
        catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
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
        let ruleset = self.workspace.ruleset(&self.project)?;
        let wanted = ruleset.selection.wanted();
        let module = timings.time(Phase::Lower, || self.lower_with(host, wanted))?;
        timings.time(Phase::Evaluate, || {
            let mut analysis = Analysis::new(&ruleset.rules, &ruleset.selection, module);
            analysis
                .database_mut()
                .set_row_limit(self.workspace.options.row_limit);
            if timings.is_enabled() {
                analysis.database_mut().record_costs();
            }
            let name = self.document.name();
            let found = findings::collect(ruleset.enabled(), &mut analysis, name, detail);
            findings::charge(analysis.database(), timings);
            let found = found.map_err(|stopped| stopped_on(name, *stopped))?;
            let mut found = suppress::apply(&analysis.module().suppressions, found, ruleset);
            found.extend(Failure::refusal(name, analysis.module().errors.clone()).0);
            analysis.recycle();
            Ok(found)
        })
    }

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

/// Makes errors of the warnings in `found`, if `levels` ask for that.
pub fn deny_warnings(levels: &Levels, found: &mut [Diagnostic]) {
    if levels.denies_warnings() {
        let warnings = found.iter_mut().filter(|d| d.severity == Severity::Warning);
        warnings.for_each(|warning| warning.severity = Severity::Error);
    }
}

/// A rule that was stopped is a fault of the module `file`, which is left unanalysed.
fn stopped_on(file: &str, stopped: InputError) -> Diagnostic {
    let mut fault = Diagnostic::refusal(file, stopped);
    let place = std::mem::replace(&mut fault.place, Place::File(file.to_owned()));
    let message = "this rule was stopped".to_owned();
    fault.notes.insert(0, Note { message, place });
    fault
}
