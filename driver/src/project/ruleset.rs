//! A project's rules, with the level that each lint runs at.

mod inputs;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use shadelog_facts::Facts;
use shadelog_rules::{Lint, RelationId, Rules, Selection};

use super::Workspace;
use super::config::Config;
use super::levels::Level;
use crate::diagnostic::{Diagnostic, Place, UNKNOWN_LINT};
use crate::files::{FileSystem, RealPath, read};
use crate::memo::Memo;
use crate::outcome::Failure;

/// Compiled rules, with the level that each lint runs at.
#[derive(Clone)]
pub struct Ruleset {
    /// The built-in rules and the users'.
    pub rules: Arc<Rules>,
    /// What is suspicious in the users' rule files.
    pub warnings: Arc<[Diagnostic]>,
    /// What the enabled lints need.
    pub selection: Arc<Selection>,
    /// What the enabled lints of the whole project need, if there are any.
    pub(crate) across: Option<Across>,
    pub(crate) unknown_lint: Level,
    /// Whether the lints go without their fixes and tallies.
    pub(crate) is_bare: bool,
    /// The level of each lint in a module, in order.
    levels: Vec<Level>,
    /// The same for the project as a whole, where the others are off.
    project_levels: Vec<Level>,
    /// The names of the lints that the user asked for.
    requested: Vec<String>,
}

/// What some lints of the whole project need of each module.
#[derive(Clone)]
pub(crate) struct Across {
    pub selection: Selection,
    pub summaries: Vec<RelationId>,
}

impl Across {
    /// `None` if there are no `lints`.
    pub fn of<'r>(rules: &'r Rules, lints: impl Iterator<Item = Lint<'r>>) -> Option<Self> {
        let lints: Vec<_> = lints.collect();
        (!lints.is_empty()).then(|| Self {
            selection: rules.select(lints.iter().map(|lint| lint.id())),
            summaries: rules.summaries(lints.into_iter().map(Lint::relation)),
        })
    }
}

/// Rule files, and perhaps a query.
type Sources = (BTreeSet<RealPath>, Option<String>);
/// Rules, and their warnings.
type Compiled = (Arc<Rules>, Arc<[Diagnostic]>);

/// What projects share if they name the same rule files.
#[derive(Default)]
pub(super) struct Rulesets {
    compiled: Memo<Sources, Result<Compiled, Failure>>,
    selections: Memo<(Sources, Vec<Level>), Arc<Selection>>,
    has_across: AtomicBool,
}

impl Rulesets {
    /// Whether any of those loaded so far has a lint of the whole project enabled.
    pub fn any_across(&self) -> bool {
        self.has_across.load(Relaxed)
    }

    /// The built-in rules, those that the client and `config` name, and perhaps a `query`.
    pub fn get(
        &self,
        workspace: &Workspace,
        config: &Config,
        query: Option<&str>,
    ) -> Result<Arc<Ruleset>, Failure> {
        let sources = (rule_files(workspace, config)?, query.map(str::to_owned));
        let (rules, warnings) = self
            .compiled
            .get(&sources, || compile(workspace, &sources))?;

        let names = lint_names(&rules);
        let requests = &config.requests;
        let unknown: Vec<_> = requests.iter().filter_map(|r| r.unknown(&names)).collect();
        if !unknown.is_empty() {
            return Err(unknown.into());
        }
        let level = |name, is_on| workspace.levels.level(name, is_on, requests);
        let lints = rules.lints();
        let levels = Vec::from_iter(lints.map(|it| level(it.name(), it.is_on_by_default())));
        let (levels, project_levels) = split_by_scope(&rules, levels);
        let across = Across::of(
            &rules,
            enabled(&rules, &project_levels).map(|(lint, _)| lint),
        );
        self.has_across.fetch_or(across.is_some(), Relaxed);
        let select =
            || Arc::new(rules.select_lints(enabled(&rules, &levels).map(|(lint, _)| lint)));
        let requested = names
            .iter()
            .filter(|it| workspace.levels.is_requested(it, requests));
        Ok(Arc::new(Ruleset {
            requested: requested.map(|&name| name.to_owned()).collect(),
            selection: self.selections.get(&(sources, levels.clone()), select),
            unknown_lint: level(UNKNOWN_LINT, true),
            is_bare: false,
            rules: Arc::clone(&rules),
            warnings,
            levels,
            project_levels,
            across,
        }))
    }
}

fn compile(workspace: &Workspace, (files, query): &Sources) -> Result<Compiled, Failure> {
    let texts = files.iter().map(|file| workspace.files.text(file));
    let texts: Vec<_> = texts.collect::<Result<_, _>>()?;
    let texts = texts.iter().map(|file| (&*file.name, &*file.text));
    let loaded = Rules::load(texts, query.as_deref());
    let rules = (loaded.rules).map_err(|errors| Failure::refusal("", errors))?;
    let warnings = loaded.warnings.into_iter().map(Diagnostic::suspicious_rule);
    let mut warnings: Vec<_> = warnings.collect();
    let rules = inputs::read(
        rules,
        &workspace.files,
        &Vec::from_iter(files),
        &mut warnings,
    )?;
    Ok((Arc::new(rules), warnings.into()))
}

impl Ruleset {
    /// The lints that run on each module, each with its level.
    pub fn enabled(&self) -> impl Iterator<Item = (Lint<'_>, Level)> {
        enabled(&self.rules, &self.levels)
    }

    /// Those that run once, on the whole project.
    pub fn enabled_across(&self) -> impl Iterator<Item = (Lint<'_>, Level)> {
        enabled(&self.rules, &self.project_levels)
    }

    /// The same rules, with those lints on too that veto fixes and run by default.
    pub(super) fn with_vetoes(&self) -> Self {
        let each = self.rules.lints().zip(&self.levels);
        let levels = Vec::from_iter(each.map(|(lint, &level)| match level {
            Level::Off
                if lint.vetoes_fixes() && lint.is_on_by_default() && !lint.sees_project() =>
            {
                Level::On
            }
            level => level,
        }));
        let lints = enabled(&self.rules, &levels).map(|(lint, _)| lint);
        Self {
            selection: Arc::new(self.rules.select_lints(lints)),
            levels,
            ..self.clone()
        }
    }

    /// The same lints, without their fixes and tallies.
    pub(super) fn bare(&self) -> Self {
        let lints = self.enabled().map(|(lint, _)| lint);
        Self {
            selection: Arc::new(self.rules.select_findings(lints)),
            is_bare: true,
            ..self.clone()
        }
    }

    /// Tells the rules which lints run, so that they say what was skipped only of those.
    pub fn state_enabled(&self, facts: &mut Facts) {
        for (lint, _) in self.enabled() {
            let name = facts.symbol(lint.name());
            facts.enabled_lint(name);
        }
        for name in &self.requested {
            let name = facts.symbol(name);
            facts.requested_lint(name);
        }
    }

    /// Whether the user asked for `lint`, by its name or with `all`.
    pub(crate) fn is_requested(&self, lint: &str) -> bool {
        self.requested.iter().any(|name| name == lint)
    }

    /// The names of all lints, whether or not they run.
    pub fn lint_names(&self) -> Vec<&str> {
        lint_names(&self.rules)
    }
}

fn lint_names(rules: &Rules) -> Vec<&str> {
    rules
        .lints()
        .map(Lint::name)
        .chain([UNKNOWN_LINT])
        .collect()
}

fn enabled<'a>(rules: &'a Rules, levels: &'a [Level]) -> impl Iterator<Item = (Lint<'a>, Level)> {
    let lints = rules.lints().zip(levels.iter().copied());
    lints.filter(|&(_, level)| level != Level::Off)
}

/// The `levels` of all lints, as they are for a module and for the project.
fn split_by_scope(rules: &Rules, levels: Vec<Level>) -> (Vec<Level>, Vec<Level>) {
    let split = |(lint, level): (Lint, Level)| match lint.sees_project() {
        true => (Level::Off, level),
        false => (level, Level::Off),
    };
    rules.lints().zip(levels).map(split).unzip()
}

/// The files that the client and `config` name, each once.
pub(super) fn rule_files(
    workspace: &Workspace,
    config: &Config,
) -> Result<BTreeSet<RealPath>, Failure> {
    let files = &workspace.files;
    let given = workspace.options.rules.iter().cloned();
    let configured = config.rules.iter().map(|path| files.name(path).into());
    let mut found = BTreeSet::new();
    for path in given.chain(configured) {
        let paths = if files.is_folder(&path) {
            let inside = rule_files_in(files.system(), &path)?;
            if inside.is_empty() && workspace.options.rules.contains(&path) {
                let place = Place::File(path.to_string_lossy().into_owned());
                return Err(Diagnostic::invalid(place, "this folder holds no `.dl` file").into());
            }
            inside
        } else {
            vec![path]
        };
        for path in paths {
            let file = files.locate(&path);
            files.christen(&file, &path.to_string_lossy());
            found.insert(file);
        }
    }
    Ok(found)
}

/// The `.dl` files directly in `folder`, in order. Hidden ones are editors' droppings.
pub fn rule_files_in(system: &dyn FileSystem, folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let refuse = |error| read::unreadable(&folder.to_string_lossy(), &error);
    let mut files = Vec::new();
    for entry in system.list(folder).map_err(refuse)? {
        let name = entry.name;
        let path = folder.join(&name);
        let is_rules = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("dl"));
        if is_rules && !name.as_encoded_bytes().starts_with(b".") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
