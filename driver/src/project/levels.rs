//! Which lints run, and how severe their findings are.

use crate::diagnostic::{Diagnostic, NOT_ANALYSED, Place, Severity};

/// Stands for every lint, after `--enable` or `--allow`.
const ALL: &str = "all";
/// Stands for every finding of severity `warning`, after `--deny`.
const WARNINGS: &str = "warnings";

/// The lints whose levels a client asks for, over those of the configuration.
#[derive(Clone, Debug, Default)]
pub struct Levels {
    /// On, with their usual severity. May hold `all`.
    pub enable: Vec<String>,
    /// Off. May hold `all`.
    pub allow: Vec<String>,
    /// Reported as warnings.
    pub warn: Vec<String>,
    /// Reported as errors. May hold `warnings`.
    pub deny: Vec<String>,
    /// Runs every lint as it is declared, whatever else is asked.
    pub as_declared: bool,
}

/// What can be asked of a lint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Level {
    /// It does not run.
    Off,
    /// On, with the severity that it is declared with.
    On,
    /// On, with this severity.
    Fixed(Severity),
}

/// One lint's level, where the user asked for it.
#[derive(Clone, Debug)]
pub struct Request {
    pub lint: String,
    pub level: Level,
    pub place: Place,
}

impl Levels {
    /// Every lint on, as it is declared.
    pub fn as_declared() -> Self {
        Self {
            as_declared: true,
            ..Self::default()
        }
    }

    /// The level of `lint`, after the `configured` requests and then these options.
    pub(crate) fn level(&self, lint: &str, on_by_default: bool, configured: &[Request]) -> Level {
        if self.as_declared {
            return Level::On;
        }
        let asked = |name: &str| configured.iter().rfind(|request| request.lint == name);
        let has = |names: &[String], name: &str| names.iter().any(|other| other == name);
        let on = on_by_default || has(&self.enable, ALL) || asked(ALL).is_some();
        let default = if on { Level::On } else { Level::Off };
        let configured = asked(lint).map_or(default, |request| request.level);
        if has(&self.deny, lint) {
            Level::Fixed(Severity::Error)
        } else if has(&self.warn, lint) {
            Level::Fixed(Severity::Warning)
        } else if has(&self.allow, lint) {
            Level::Off
        } else if has(&self.enable, lint) {
            if configured == Level::Off {
                Level::On
            } else {
                configured
            }
        } else if has(&self.allow, ALL) && lint != NOT_ANALYSED {
            Level::Off
        } else {
            configured
        }
    }

    /// Whether `lint` is asked for by its name or with `all`, and does not just run by default.
    pub(crate) fn is_requested(&self, lint: &str, configured: &[Request]) -> bool {
        let given = [&self.enable, &self.warn, &self.deny].into_iter().flatten();
        let mut names = given.chain(configured.iter().map(|request| &request.lint));
        self.as_declared || names.any(|name| name == lint || name == ALL)
    }

    /// Makes errors of the warnings in `found`, if that is asked for.
    pub fn deny_warnings(&self, found: &mut [Diagnostic]) {
        if self.deny.iter().any(|name| name == WARNINGS) {
            let warnings = found.iter_mut().filter(|d| d.severity == Severity::Warning);
            warnings.for_each(|warning| warning.severity = Severity::Error);
        }
    }

    /// Refuses each name in the options that is none of `lints`.
    pub fn unknown(&self, lints: &[&str]) -> Vec<Diagnostic> {
        let options = [
            (&self.enable, Some(ALL)),
            (&self.allow, Some(ALL)),
            (&self.warn, None),
            (&self.deny, Some(WARNINGS)),
        ];
        let mut faults = Vec::new();
        for (names, group) in options {
            let known: Vec<_> = lints.iter().copied().chain(group).collect();
            let unknown = |name: &String| unknown_lint(name, &Place::Nowhere, &known);
            faults.extend(names.iter().filter_map(unknown));
        }
        faults
    }
}

impl Level {
    /// The levels that the configuration and a shader can spell.
    pub const WORDS: [&str; 4] = ["off", "info", "warning", "error"];

    /// The level that is spelt `word`.
    pub fn from_word(word: &str) -> Option<Self> {
        let fixed = Severity::from_word(word).map(Self::Fixed);
        fixed.or((word == "off").then_some(Self::Off))
    }

    /// The severity of a finding that would otherwise be `usual`, if it is reported at all.
    pub fn apply(self, usual: Severity) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::On => Some(usual),
            Self::Fixed(severity) => Some(severity),
        }
    }
}

impl Request {
    /// Refuses this request if it is about none of `lints`.
    pub fn unknown(&self, lints: &[&str]) -> Option<Diagnostic> {
        let enables_all = self.lint == ALL && self.level == Level::On;
        unknown_lint(&self.lint, &self.place, lints).filter(|_| !enables_all)
    }
}

/// Refuses `name`, written at `place`, if it is none of `lints`.
pub fn unknown_lint(name: &str, place: &Place, lints: &[&str]) -> Option<Diagnostic> {
    (!lints.contains(&name)).then(|| {
        Diagnostic::invalid(place.clone(), format!("there is no lint `{name}`"))
            .with_help("`shadelog rules` lists the lints")
            .suggest(name, lints.iter().copied())
    })
}
