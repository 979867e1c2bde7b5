//! `shadelog.toml`

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use shadelog_facts::{Limit, Source};
use shadelog_source::Value as Define;
use toml::{Spanned, Value};

use super::defines::Defines;
use super::levels::{Level, Request};
use super::toml_file;
use crate::diagnostic::{Diagnostic, Place};
use crate::files::{Files, RealPath};
use crate::outcome::Failure;

/// The name of the configuration file.
pub const FILE_NAME: &str = "shadelog.toml";

/// A project's settings, checked but for the names of lints, which need its rules.
#[derive(Default)]
pub struct Config {
    /// The folder of the file, if there is one.
    pub folder: Option<RealPath>,
    pub rules: Vec<RealPath>,
    pub exclude: Option<Gitignore>,
    /// The file of accepted findings, which need not exist until it is read.
    pub baseline: Option<RealPath>,
    /// What is asked of lints, weakest first.
    pub requests: Vec<Request>,
    pub limits: Vec<(Limit, i32)>,
    pub defines: Defines,
    pub flag_sets: BTreeMap<String, Defines>,
    /// Further defines for the files that match, in the order written.
    pub file_defines: Vec<(Gitignore, Defines)>,
    pub packages: BTreeMap<String, RealPath>,
    /// What the host puts before the files that match, in the order written.
    preludes: Vec<(Gitignore, Vec<RealPath>)>,
}

type Text = Spanned<String>;
type Table<V> = BTreeMap<Text, Spanned<V>>;

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    rules: Vec<Text>,
    exclude: Vec<Text>,
    baseline: Option<String>,
    enable: Vec<Text>,
    lints: Table<String>,
    limits: Table<i64>,
    defines: Table<Value>,
    flag_sets: BTreeMap<String, Table<Value>>,
    file_defines: BTreeMap<Text, Table<Value>>,
    packages: Table<String>,
    preludes: BTreeMap<Text, Vec<Text>>,
}

const KEYS: &[&str] = &[
    "rules",
    "exclude",
    "baseline",
    "enable",
    "lints",
    "limits",
    "defines",
    "flag_sets",
    "file_defines",
    "packages",
    "preludes",
];

impl Config {
    /// Reads the configuration file at `path`, and reports all that is wrong with its values.
    pub fn load(path: &RealPath, files: &Files) -> Result<Self, Failure> {
        Self::parse(files.text(path)?, path, files)
    }

    /// The same, as if that file held `source`.
    pub fn parse(source: Arc<Source>, path: &RealPath, files: &Files) -> Result<Self, Failure> {
        let written: Written = toml_file::parse(&source, KEYS)?;
        let mut checker = Checker {
            source: &source,
            folder: &path.folder(),
            files,
            faults: Vec::new(),
        };
        let config = Self {
            folder: Some(path.folder()),
            rules: checker.rules(&written.rules),
            exclude: checker.patterns(&written.exclude),
            baseline: (written.baseline.as_ref())
                .map(|file| files.locate(&path.folder().join(file))),
            requests: checker.requests(&written.enable, &written.lints),
            limits: checker.limits(&written.limits),
            defines: checker.defines(&written.defines),
            flag_sets: (written.flag_sets.iter())
                .map(|(name, set)| (name.clone(), checker.defines(set)))
                .collect(),
            file_defines: checker.file_defines(&written.file_defines),
            packages: checker.packages(&written.packages),
            preludes: checker.preludes(&written.preludes),
        };
        if checker.faults.is_empty() {
            Ok(config)
        } else {
            Err(checker.faults.into())
        }
    }

    /// The files that go before `file`. A prelude that matches gets those listed before it.
    pub fn preludes_of(&self, file: &RealPath) -> Vec<RealPath> {
        let matching = self
            .preludes
            .iter()
            .filter(|(pattern, _)| matches(pattern, file));
        let listed = matching
            .flat_map(|(_, files)| files)
            .take_while(|it| *it != file);
        let mut seen = HashSet::new();
        listed.filter(|it| seen.insert(*it)).cloned().collect()
    }

    pub fn is_prelude(&self, file: &RealPath) -> bool {
        self.preludes.iter().any(|(_, files)| files.contains(file))
    }

    /// Whether the define `name` is given a value anywhere.
    pub fn sets(&self, name: &str) -> bool {
        let of_files = self.file_defines.iter().map(|(_, defines)| defines);
        let mut all = self
            .flag_sets
            .values()
            .chain(of_files)
            .chain([&self.defines]);
        all.any(|defines| defines.contains_key(name))
    }
}

/// The pattern that names `file` alone, in the configuration of `folder`.
pub fn pattern_for(file: &RealPath, folder: &RealPath) -> String {
    let path = file.relative_to(folder);
    let is_anchored = path.contains('/') && !path.starts_with(['!', '#']);
    format!(
        "{}{}",
        if is_anchored { "" } else { "/" },
        globset::escape(&path)
    )
}

/// Whether `pattern` names `file`, or a folder around it.
pub(super) fn matches(pattern: &Gitignore, file: &RealPath) -> bool {
    file.starts_with(pattern.path())
        && pattern
            .matched_path_or_any_parents(&**file, false)
            .is_ignore()
}

struct Checker<'a> {
    source: &'a Arc<Source>,
    folder: &'a RealPath,
    files: &'a Files,
    faults: Vec<Diagnostic>,
}

impl Checker<'_> {
    fn rules(&mut self, paths: &[Text]) -> Vec<RealPath> {
        let mut found = Vec::new();
        for written in paths {
            let path = self.folder.join(written.get_ref());
            if self.files.is_folder(&path) {
                found.push(self.files.locate_folder(&path));
            } else if self.files.is_file(&path) {
                found.push(self.files.locate(&path));
            } else {
                self.fault(written, format!("there is no file or folder `{written}`"));
            }
        }
        found
    }

    fn patterns(&mut self, patterns: &[Text]) -> Option<Gitignore> {
        let first = patterns.first()?;
        let mut builder = GitignoreBuilder::new(&**self.folder);
        for pattern in patterns {
            let line = match pattern.get_ref().strip_prefix("./") {
                Some(anchored) => format!("/{anchored}"),
                None => pattern.get_ref().clone(),
            };
            if let Err(error) = builder.add_line(None, &line) {
                self.fault(pattern, error.to_string());
            }
        }
        let built = builder.build();
        built.map_err(|e| self.fault(first, e.to_string())).ok()
    }

    fn requests(&mut self, enabled: &[Text], lints: &Table<String>) -> Vec<Request> {
        let source = self.source;
        let request = |lint: &Text, level| Request {
            lint: lint.get_ref().clone(),
            level,
            place: Place::span(source, lint.span()),
        };
        let mut requests: Vec<_> = enabled.iter().map(|n| request(n, Level::On)).collect();
        for (lint, word) in lints {
            match Level::from_word(word.get_ref()) {
                Some(level) => requests.push(request(lint, level)),
                None => self.unknown("severity", word, &Level::WORDS),
            }
        }
        requests
    }

    fn limits(&mut self, table: &Table<i64>) -> Vec<(Limit, i32)> {
        let mut limits = Vec::new();
        for (name, value) in table {
            let number = i32::try_from(*value.get_ref()).ok().filter(|&n| n >= 0);
            match (Limit::from_word(name.get_ref()), number) {
                (Some(limit), Some(number)) => limits.push((limit, number)),
                (Some(_), None) => self.fault(value, format!("a limit is from 0 to {}", i32::MAX)),
                (None, _) => {
                    let known: Vec<_> = Limit::ALL.iter().map(|limit| limit.word()).collect();
                    self.unknown("limit", name, &known);
                }
            }
        }
        limits
    }

    fn defines(&mut self, table: &Table<Value>) -> Defines {
        let mut defines = Defines::new();
        for (name, written) in table {
            let value = match *written.get_ref() {
                Value::Boolean(on) => Define::Bool(on),
                Value::Integer(number) => Define::Int(number),
                Value::Float(number) if number.is_finite() => Define::Float(number),
                Value::String(ref text) if let Some(value) = Define::given(text) => value,
                _ => {
                    let message = format!(
                        "`{name}` must be `true`, `false`, a finite number, a type or an expression"
                    );
                    self.fault(written, message);
                    continue;
                }
            };
            defines.insert(name.get_ref().clone(), value);
        }
        defines
    }

    fn file_defines(&mut self, table: &BTreeMap<Text, Table<Value>>) -> Vec<(Gitignore, Defines)> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(pattern, _)| pattern.span().start);
        let check = |(pattern, defines)| {
            let defines = self.defines(defines);
            Some((self.patterns(std::slice::from_ref(pattern))?, defines))
        };
        entries.into_iter().filter_map(check).collect()
    }

    fn preludes(&mut self, table: &BTreeMap<Text, Vec<Text>>) -> Vec<(Gitignore, Vec<RealPath>)> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(pattern, _)| pattern.span().start);
        let mut preludes = Vec::new();
        for (pattern, names) in entries {
            let locate = |name: &Text| self.files.locate(&self.folder.join(name.get_ref()));
            let files: Vec<_> = names.iter().map(locate).collect();
            for (name, file) in names.iter().zip(&files) {
                if !self.files.is_file(file) {
                    self.fault(name, format!("there is no file `{name}`"));
                }
            }
            preludes.extend(
                self.patterns(std::slice::from_ref(pattern))
                    .zip(Some(files)),
            );
        }
        preludes
    }

    fn packages(&mut self, table: &Table<String>) -> BTreeMap<String, RealPath> {
        let mut packages = BTreeMap::new();
        for (name, written) in table {
            let path = self.folder.join(written.get_ref());
            if !self.files.is_folder(&path) {
                self.fault(written, format!("there is no folder `{written}`"));
            }
            packages.insert(name.get_ref().clone(), self.files.locate_folder(&path));
        }
        packages
    }

    fn unknown(&mut self, kind: &str, word: &Text, known: &[&str]) {
        let fault = toml_file::invalid(self.source, word, format!("unknown {kind} `{word}`"))
            .with_help(format!("write one of `{}`", known.join("`, `")))
            .suggest(word.get_ref(), known.iter().copied());
        self.faults.push(fault);
    }

    fn fault<T>(&mut self, value: &Spanned<T>, message: String) {
        let fault = toml_file::invalid(self.source, value, message);
        self.faults.push(fault);
    }
}
