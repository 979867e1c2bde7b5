//! A configuration under way, and its text.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use shadelog_facts::abridge;
use shadelog_source::Value;

use crate::files::RealPath;
use crate::project::{Defines, pattern_for};
use crate::text::{count, escape};

/// What has been worked out, and what could not be.
pub struct Plan {
    pub(super) folder: RealPath,
    pub(super) packages: BTreeMap<String, RealPath>,
    pub(super) preludes: BTreeMap<RealPath, Vec<RealPath>>,
    pub(super) defines: Defines,
    /// Why each of those is as it is.
    pub(super) reasons: BTreeMap<String, Reason>,
    pub(super) file_defines: BTreeMap<RealPath, Defines>,
    pub(super) flag_sets: Vec<Defines>,
    /// The shaders that are no part of another.
    pub(super) shaders: usize,
    /// Those that still have errors, each with its first.
    pub(super) unresolved: Vec<(RealPath, String)>,
    pub(super) absent_packages: BTreeSet<String>,
    /// The names that the host seems to supply, and for which no value would do.
    pub(super) unknown: BTreeSet<String>,
    /// How many branches there are, and how many of them no set takes.
    pub(super) branches: (usize, usize),
}

pub(super) enum Reason {
    /// The value stands in the program of this name.
    Read(String),
    Guessed,
    /// A shader does not resolve without this flag.
    Needed,
}

impl Plan {
    pub(super) fn new(folder: RealPath) -> Self {
        let (packages, preludes, defines, reasons, file_defines, flag_sets) = Default::default();
        let (shaders, unresolved, absent_packages, unknown, branches) = Default::default();
        Self {
            folder,
            packages,
            preludes,
            defines,
            reasons,
            file_defines,
            flag_sets,
            shaders,
            unresolved,
            absent_packages,
            unknown,
            branches,
        }
    }

    /// The defines of `file` under the flag set `set`.
    pub(super) fn defines_of(&self, file: &RealPath, set: &Defines) -> Defines {
        let layers = [&self.defines, set]
            .into_iter()
            .chain(self.file_defines.get(file));
        layers.flat_map(Defines::clone).collect()
    }

    /// The text of `shadelog.toml`.
    pub fn text(&self) -> String {
        let mut out = "# Written by `shadelog init`. Correct what it has guessed.\n".to_owned();
        for line in self.shortfalls() {
            _ = writeln!(out, "# {line}");
        }
        let path = |file: &RealPath| match file.relative_to(&self.folder) {
            own if own.is_empty() => quoted("."),
            other => quoted(&other),
        };
        let pattern = |file| quoted(&pattern_for(file, &self.folder));
        let mut table = |name: &str, about: &str, lines: Vec<String>| {
            if !lines.is_empty() {
                _ = writeln!(out, "\n# {about}\n[{name}]\n{}", lines.join("\n"));
            }
        };
        let packages = self.packages.iter();
        let lines = packages.map(|(name, root)| format!("{} = {}", key(name), path(root)));
        table(
            "packages",
            "The folders that hold what shaders import.",
            lines.collect(),
        );
        let lines = self.preludes.iter().map(|(file, preludes)| {
            let preludes: Vec<_> = preludes.iter().map(path).collect();
            format!("{} = [{}]", pattern(file), preludes.join(", "))
        });
        let about = "The files that declare what these shaders use, and so must be joined to them.";
        table("preludes", about, lines.collect());
        let lines = self.defines.iter().map(|(name, value)| {
            let reason = match self.reasons.get(name) {
                Some(Reason::Read(host)) => format!("as in {}", escape(host)),
                Some(Reason::Needed) => "a shader needs it".to_owned(),
                Some(Reason::Guessed) | None => "guessed".to_owned(),
            };
            format!("{}  # {reason}", entry(name, value))
        });
        table("defines", "What the host supplies.", lines.collect());
        let sets = self.flag_sets.iter().enumerate();
        let lines = sets.map(|(nth, set)| format!("{} = {}", set_name(nth, set), inline(set)));
        let base = self.flag_sets.first().map(|_| "base = {}".to_owned());
        let about = "Chosen to take many branches. The host may never build these very sets.";
        table("flag_sets", about, base.into_iter().chain(lines).collect());
        let files = self.file_defines.iter();
        let lines = files.map(|(file, set)| format!("{} = {}", pattern(file), inline(set)));
        let about = "Flags that these shaders need, and that would break others.";
        table("file_defines", about, lines.collect());
        out
    }

    /// What was guessed and what could not be, a sentence a line.
    pub fn summary(&self) -> Vec<String> {
        let guessed = self
            .reasons
            .iter()
            .filter(|(_, it)| matches!(it, Reason::Guessed));
        let guessed: Vec<_> = guessed.map(|(name, _)| name).collect();
        let counts = [
            (self.packages.len(), "package"),
            (
                self.preludes
                    .values()
                    .flatten()
                    .collect::<BTreeSet<_>>()
                    .len(),
                "prelude",
            ),
            (self.defines.len(), "define"),
            (
                self.flag_sets.len() + usize::from(!self.flag_sets.is_empty()),
                "flag set",
            ),
        ];
        let counts = counts.into_iter().filter(|&(number, _)| number > 0);
        let counts: Vec<_> = counts.map(|(number, what)| count(number, what)).collect();
        let mut lines = vec![match counts.is_empty() {
            true => "Found nothing to configure.".to_owned(),
            false => format!("Found {}.", counts.join(", ")),
        }];
        if self.shaders > 0 {
            let (valid, all) = (
                self.shaders - self.unresolved.len(),
                count(self.shaders, "shader file"),
            );
            lines.push(format!(
                "With this, {valid} of {all} resolve and have no error."
            ));
        }
        if !guessed.is_empty() {
            lines.push(format!("Guessed the values of {}.", listed(guessed)));
        }
        lines.extend(self.shortfalls());
        lines
    }

    fn shortfalls(&self) -> Vec<String> {
        const MOST_FILES: usize = 8;
        let mut lines = Vec::new();
        if !self.absent_packages.is_empty() {
            let names = listed(&self.absent_packages);
            lines.push(format!("Could not find a folder for the packages {names}."));
        }
        if !self.unknown.is_empty() {
            lines.push(format!(
                "Could not find a value for {}.",
                listed(&self.unknown)
            ));
        }
        if let (all, left @ 1..) = self.branches {
            lines.push(format!(
                "Could not find flags for {left} of the {all} branches."
            ));
        }
        for (file, error) in self.unresolved.iter().take(MOST_FILES) {
            let line = format!("{}: {}", file.relative_to(&self.folder), abridge(error, 80));
            lines.push(format!("Could not mend {}", escape(&line)));
        }
        if let more @ 1.. = self.unresolved.len().saturating_sub(MOST_FILES) {
            lines.push(format!("Could not mend {}.", count(more, "more file")));
        }
        lines
    }
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    const MOST_NAMES: usize = 12;
    let mut names: Vec<_> = names.into_iter().map(|name| format!("`{name}`")).collect();
    let more = names.len().saturating_sub(MOST_NAMES);
    names.truncate(MOST_NAMES);
    names.extend((more > 0).then(|| format!("and {more} more")));
    names.join(", ")
}

fn set_name(nth: usize, set: &Defines) -> String {
    format!("set_{}", nth + 1)
        + &match set.iter().find(|(_, value)| value.is_on()) {
            Some((name, _)) if set.len() == 1 && name.is_ascii() => {
                format!("_{}", name.to_lowercase())
            }
            _ => String::new(),
        }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    if name.is_ascii() {
        name.to_owned()
    } else {
        quoted(name)
    }
}

fn entry(name: &str, value: &Value) -> String {
    match value {
        Value::Text(text) => format!("{} = {}", key(name), quoted(text)),
        other => format!("{} = {other}", key(name)),
    }
}

fn inline(set: &Defines) -> String {
    let entries: Vec<_> = set.iter().map(|(name, value)| entry(name, value)).collect();
    format!("{{ {} }}", entries.join(", "))
}
