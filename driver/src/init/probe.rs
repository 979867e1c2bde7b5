//! Tries shaders under a configuration, and remembers what came of it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use shadelog_facts::Source;
use shadelog_rules::Basis;
use shadelog_source::{Branch, Value, branches};

use super::Plan;
use crate::analysis::{Subject, Timings};
use crate::diagnostic::{Diagnostic, Extent};
use crate::files::RealPath;
use crate::input::Document;
use crate::memo::{Memo, lock};
use crate::outcome::Failure;
use crate::project::assembly::{is_macro_like, occurrences};
use crate::project::{Defines, Gap, Project, Workspace};
use crate::workers::{self, Workers};

/// The bytes of shader text that are analysed before the search for flags is given up.
const BUDGET: usize = 512 << 20;

pub(super) struct Prober<'a> {
    pub workspace: &'a Workspace,
    workers: &'a dyn Workers,
    pub shaders: Vec<Shader>,
    project: Arc<Project>,
    branches: Memo<String, Arc<[Branch]>>,
    spent: AtomicUsize,
}

pub(super) struct Shader {
    pub file: RealPath,
    pub text: Arc<Source>,
    trials: Mutex<Vec<Arc<Trial>>>,
}

/// What came of one shader under one choice of defines.
#[derive(Default)]
pub(super) struct Trial {
    defines: Defines,
    asked: BTreeSet<String>,
    /// The shader, and all that it has read.
    pub texts: Vec<Arc<Source>>,
    /// What a compiler would refuse.
    pub problems: Vec<Diagnostic>,
    pub has_directives: bool,
    /// How many findings there are that a wrong value may cause.
    pub misfits: usize,
    /// The names that the host seems to supply.
    pub supplied: BTreeSet<String>,
    /// The shaders that declare what it lacks, and whether a program is seen to join each to it.
    pub siblings: BTreeMap<RealPath, bool>,
}

impl<'a> Prober<'a> {
    pub fn new(
        workspace: &'a Workspace,
        workers: &'a dyn Workers,
        shaders: Vec<(RealPath, Arc<Source>)>,
        plan: &Plan,
    ) -> Result<Self, Failure> {
        let shader = |(file, text)| Shader {
            file,
            text,
            trials: Mutex::default(),
        };
        let (project, branches, spent) = Default::default();
        let shaders = shaders.into_iter().map(shader).collect();
        let mut prober = Self {
            workspace,
            workers,
            shaders,
            project,
            branches,
            spent,
        };
        prober.configure(plan).map(|()| prober)
    }

    /// Takes in the packages and preludes of `plan`.
    pub fn configure(&mut self, plan: &Plan) -> Result<(), Failure> {
        let workspace = self.workspace;
        let plain = Project::default();
        let lints = workspace.ruleset(&plain)?.rules.lints();
        let idle = lints.filter(|lint| lint.basis().is_none());
        let idle: String = idle
            .map(|it| format!("{} = \"off\"\n", it.name()))
            .collect();
        let text = format!("{}\n[lints]\n{idle}", plan.text());
        self.project = Project::drafted(&plan.folder, text, &workspace.files)?.into();
        Ok(())
    }

    /// Forgets the trials of a shader whose preludes have changed.
    pub fn forget(&self, shader: &Shader) {
        lock(&shader.trials).clear();
    }

    /// Drops the files that are only ever compiled as part of others.
    pub fn leave_out_parts(&mut self) {
        let (workspace, project) = (self.workspace, &self.project);
        self.shaders
            .retain(|shader| workspace.wholes(project, &shader.file).is_empty());
    }

    pub fn is_spent(&self) -> bool {
        self.spent.load(Relaxed) > BUDGET
    }

    /// The trial of each shader under `plan` and `set`.
    pub fn all(&self, plan: &Plan, set: &Defines) -> Vec<Arc<Trial>> {
        workers::map(self.workers, &self.shaders, |shader| {
            self.trial(shader, plan.defines_of(&shader.file, set))
        })
    }

    pub fn trial(&self, shader: &Shader, defines: Defines) -> Arc<Trial> {
        let mut trials = lock(&shader.trials);
        if let Some(known) = trials.iter().rfind(|trial| trial.holds_under(&defines)) {
            return Arc::clone(known);
        }
        let trial = Arc::new(self.run(shader, defines));
        let bytes = trial.texts.iter().map(|it| it.text.len()).sum();
        self.spent.fetch_add(bytes, Relaxed);
        trials.push(Arc::clone(&trial));
        trial
    }

    pub fn branches(&self, source: &Source) -> Arc<[Branch]> {
        self.branches
            .get(&source.name, || branches(&source.text).into())
    }

    fn run(&self, shader: &Shader, defines: Defines) -> Trial {
        let (workspace, document) = (self.workspace, Document::Wgsl(Arc::clone(&shader.text)));
        let subject = Subject::within(
            workspace,
            Arc::clone(&self.project),
            shader.file.clone(),
            document,
        );
        let (Ok(mut problems) | Err(Failure(mut problems)), host) =
            subject.run(0, &defines, None, &Timings::default());
        let log = host.log();
        let mut trial = Trial::default();
        let mut awaited = Vec::new();
        for (name, gap) in &log.gaps {
            match gap {
                Gap::Supplied(_) => _ = trial.supplied.insert(name.clone()),
                Gap::Sibling(file, host) => _ = trial.siblings.insert(file.clone(), host.is_some()),
                Gap::Dormant if is_macro_like(name) => _ = trial.supplied.insert(name.clone()),
                Gap::Dormant | Gap::Unexplained => {}
            }
            if matches!(gap, Gap::Dormant | Gap::Sibling(..)) {
                awaited.push(Gap::notice(name));
            }
        }
        let lacking = log.shaders.iter().flat_map(|it| &it.remarks.lacking);
        trial.supplied.extend(lacking.map(|(name, _)| name.clone()));
        trial.misfits = problems
            .iter()
            .filter(|it| it.basis() == Some(Basis::Sizes))
            .count();
        problems.retain(|it| {
            let is_awaited = || awaited.iter().any(|words| it.message.starts_with(words));
            it.is_refusal() || it.extent == Some(Extent::File) || is_awaited()
        });
        let others = log
            .files
            .iter()
            .filter_map(|file| workspace.files.text(file).ok());
        Trial {
            defines: defines.clone(),
            asked: log.asked.clone(),
            has_directives: log.shaders.iter().any(|it| it.remarks.has_directives),
            texts: [Arc::clone(&shader.text)]
                .into_iter()
                .chain(others)
                .collect(),
            problems,
            ..trial
        }
    }
}

impl Trial {
    fn holds_under(&self, other: &Defines) -> bool {
        let matters = |(name, value): (&String, &Value)| {
            // Text replaces its name without being asked for.
            let is_named = |it: &Arc<Source>| occurrences(&it.text, name).next().is_some();
            self.defines.get(name) != other.get(name)
                && (self.asked.contains(name)
                    || (matches!(value, Value::Text(_)) && self.texts.iter().any(is_named)))
        };
        !self.defines.iter().chain(other).any(matters)
    }

    /// Whether this has a problem that `before` has not.
    pub fn is_worse_than(&self, before: &Self) -> bool {
        let is_old = |one: &Diagnostic| before.problems.iter().any(|old| old.key() == one.key());
        !self.problems.iter().all(is_old)
    }
}
