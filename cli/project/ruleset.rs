//! A project's rules, with the level that each lint runs at.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use shadelog_facts::InputError;
use shadelog_rules::{Lint, Rules, Selection};

use super::config::Config;
use super::levels::Level;
use super::{RealPath, Workspace};
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::input::read;
use crate::outcome::Failure;

/// The rule of what is allowed in a rule file, but probably not meant.
pub const SUSPICIOUS_RULE: &str = "suspicious_rule";

/// The rule of a suppression that names no lint. Its level is set like that of a lint.
pub const UNKNOWN_LINT: &str = "unknown_lint";

pub struct Ruleset {
    pub rules: Rules,
    /// What is suspicious in the users' rule files.
    pub warnings: Vec<Diagnostic>,
    /// What the enabled lints need.
    pub selection: Selection,
    pub unknown_lint: Level,
    /// The level of each lint, in order.
    levels: Vec<Level>,
}

impl Ruleset {
    /// Compiles the built-in rules, those that the user names, and perhaps a `query`.
    pub fn load(
        workspace: &Workspace,
        config: &Config,
        query: Option<&str>,
    ) -> Result<Self, Failure> {
        let files = rule_files(workspace, config)?;
        let texts = files.iter().map(|file| workspace.files.text(file));
        let texts: Vec<_> = texts.collect::<Result<_, _>>()?;
        let loaded = Rules::load(texts.iter().map(|file| (&*file.name, &*file.text)), query);
        let warning = |warning: InputError| Diagnostic {
            rule: SUSPICIOUS_RULE.to_owned(),
            severity: Severity::Warning,
            ..Diagnostic::refusal("", warning)
        };
        let rules = loaded
            .rules
            .map_err(|errors| Failure::refusal("", errors))?;

        let names = lint_names(&rules);
        let requests = &config.requests;
        let unknown: Vec<_> = requests.iter().filter_map(|r| r.unknown(&names)).collect();
        if !unknown.is_empty() {
            return Err(unknown.into());
        }
        let level = |lint: Lint| {
            workspace
                .levels
                .level(lint.name(), lint.is_on_by_default(), requests)
        };
        let levels: Vec<_> = rules.lints().map(level).collect();
        Ok(Self {
            selection: rules.select(enabled(&rules, &levels).map(|(lint, _)| lint.id())),
            warnings: loaded.warnings.into_iter().map(warning).collect(),
            unknown_lint: workspace.levels.level(UNKNOWN_LINT, true, requests),
            rules,
            levels,
        })
    }

    /// The lints that run, each with its level.
    pub fn enabled(&self) -> impl Iterator<Item = (Lint<'_>, Level)> {
        enabled(&self.rules, &self.levels)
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

/// The files that the command line and `config` name, each once.
fn rule_files(workspace: &Workspace, config: &Config) -> Result<BTreeSet<RealPath>, Failure> {
    let files = &workspace.files;
    let given = workspace.options.rules.iter().cloned();
    let configured = config.rules.iter().map(|path| files.name(path).into());
    let mut found = BTreeSet::new();
    for path in given.chain(configured) {
        let paths = if files.is_folder(&path) {
            let inside = rule_files_in(&path)?;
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
pub fn rule_files_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let refuse = |error| read::unreadable(&folder.to_string_lossy(), &error);
    let mut files = Vec::new();
    for entry in Path::new(".").join(folder).read_dir().map_err(refuse)? {
        let name = entry.map_err(refuse)?.file_name();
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
