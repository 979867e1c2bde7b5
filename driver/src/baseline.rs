//! The findings that a project has accepted, so that only others are reported.
//!
//! A finding is known by its file, its lint, the function around it and the code that it points
//! at. Neither its line nor its message counts: the one moves, and a release may reword the other.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shadelog_facts::{Source, abridge};

use crate::diagnostic::{Diagnostic, INVALID_INPUT, Place};
use crate::files::{Files, RealPath};
use crate::input::Input;
use crate::outcome::Failure;
use crate::project::Workspace;
use crate::report::json;
use crate::text::Lines;

const VERSION: u32 = 1;
/// The characters that are kept of a piece of code.
const CODE_LENGTH: usize = 80;
const LEAD_IN_LENGTH: usize = 40;

/// Which baselines a run follows.
#[derive(Clone, Copy)]
pub enum Baselines<'a> {
    /// None: every finding is reported.
    Disregarded,
    /// Those that the inputs' projects name.
    Configured,
    /// This one alone.
    Given(&'a Path),
}

/// The known findings of each file, each with its lead-in.
#[derive(Default)]
pub struct Baseline(HashMap<RealPath, BTreeMap<Identity, Vec<String>>>);

/// What a baseline has done to a run.
#[derive(Clone, Copy, Default)]
pub struct Known {
    /// The findings that it took out.
    pub hidden: usize,
    /// Its entries for the inputs that no finding answered to.
    pub gone: usize,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

#[derive(Deserialize)]
struct Written {
    findings: Vec<Entry>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's folder.
    file: String,
    #[serde(flatten)]
    identity: Identity,
    /// The code that leads up to the finding. It only decides which of several alike is the new one.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    after: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    function: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    code: String,
}

impl Baselines<'_> {
    /// Reads the baselines of a run over `inputs`.
    pub fn load(self, workspace: &Workspace, inputs: &[Input]) -> Result<Baseline, Failure> {
        let files = &workspace.files;
        let configured = |input| workspace.project_of(input).ok()?.config.baseline.clone();
        let paths: BTreeSet<_> = match self {
            Self::Disregarded => BTreeSet::new(),
            Self::Configured => inputs.iter().filter_map(configured).collect(),
            Self::Given(path) => [files.locate(path)].into(),
        };
        let mut baseline = Baseline::default();
        for path in paths {
            // Projects within each other may both record a finding, which is still one.
            baseline.0.extend(Baseline::read(&path, files)?.0);
        }
        Ok(baseline)
    }
}

impl Baseline {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the baseline at `path`.
    pub fn read(path: &RealPath, files: &Files) -> Result<Self, Failure> {
        let source = files.text(path)?;
        let Header { version } = parse(&source)?;
        if version != VERSION {
            let message = format!("this baseline has version {version}, not {VERSION}");
            let fault = Diagnostic::invalid(Place::File(source.name.clone()), message);
            return Err(fault.with_help("a newer shadelog may read it").into());
        }
        let (Written { findings }, folder) = (parse(&source)?, path.folder());
        let mut baseline = Self::default();
        for entry in findings {
            let file = baseline.0.entry(files.locate(&folder.join(entry.file)));
            let alike = file.or_default().entry(entry.identity).or_default();
            alike.push(entry.after);
        }
        Ok(baseline)
    }

    /// Takes the known findings out of `found`, which a run over `inputs` gave.
    pub fn subtract(&self, found: &mut Vec<Diagnostic>, inputs: &[Input], files: &Files) -> Known {
        if self.0.is_empty() {
            return Known::default();
        }
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (index, one) in found.iter().enumerate() {
            let key = |place| Some((recorded_file(one, place, files)?, identity(one, place)));
            // A finding in a compiled module's source may have been recorded at its instruction.
            let in_module = one
                .place
                .compiled_from()
                .and_then(|_| key(one.place.in_module()));
            let is_known =
                |(file, identity): &_| self.0.get(file).is_some_and(|it| it.contains_key(identity));
            if let Some(key) = in_module.filter(is_known).or_else(|| key(&one.place)) {
                groups.entry(key).or_default().push(index);
            }
        }
        let mut hidden = HashSet::new();
        let mut unmet: HashMap<_, usize> = (inputs.iter())
            .filter_map(|input| self.0.get_key_value(&files.locate(&input.path)))
            .map(|(file, entries)| (file, entries.values().map(Vec::len).sum()))
            .collect();
        for ((file, identity), alike) in groups {
            let Some(entries) = self.0.get(&file).and_then(|it| it.get(&identity)) else {
                continue;
            };
            let known = choose(entries, &alike, |index| lead_in(&found[index]));
            if let Some(left) = unmet.get_mut(&file) {
                *left -= known.len();
            }
            hidden.extend(known);
        }
        let mut indices = 0..;
        found.retain(|_| indices.next().is_some_and(|at| !hidden.contains(&at)));
        Known {
            hidden: hidden.len(),
            gone: unmet.values().sum(),
        }
    }
}

/// Which of the findings `alike` the `entries` stand for: those whose lead-in ends most as theirs.
fn choose(entries: &[String], alike: &[usize], lead_in: impl Fn(usize) -> String) -> Vec<usize> {
    if alike.len() <= entries.len() {
        return alike.to_vec();
    }
    let mut entries: Vec<_> = entries.iter().map(String::as_bytes).collect();
    let mut findings: Vec<_> = alike.iter().map(|&index| (index, lead_in(index))).collect();
    let mut known = Vec::new();
    for length in (0..=LEAD_IN_LENGTH).rev() {
        let end = |text: &[u8]| text[text.len().saturating_sub(length)..].to_vec();
        let mut by_end: HashMap<_, Vec<_>> = HashMap::new();
        for entry in entries {
            by_end.entry(end(entry)).or_default().push(entry);
        }
        let claims_entry = |(_, after): &mut (_, String)| {
            (by_end.get_mut(&end(after.as_bytes()))).is_some_and(|same| same.pop().is_some())
        };
        known.extend(
            findings
                .extract_if(.., claims_entry)
                .map(|(index, _)| index),
        );
        entries = by_end.into_values().flatten().collect();
    }
    known
}

/// Writes the baseline of `found` that is to be the file at `path`: sorted, and one finding a line.
pub fn write(
    out: &mut dyn Write,
    found: &[Diagnostic],
    path: &Path,
    files: &Files,
) -> io::Result<()> {
    let folder = files.locate(path).folder();
    let entry = |one: &Diagnostic| {
        Some(Entry {
            file: recorded_file(one, &one.place, files)?.relative_to(&folder),
            identity: identity(one, &one.place),
            after: lead_in(one),
        })
    };
    let mut entries: Vec<_> = found.iter().filter_map(entry).collect();
    entries.sort();
    write!(out, "{{\n  \"version\": {VERSION},\n  \"findings\": [")?;
    for (index, entry) in entries.iter().enumerate() {
        write!(out, "{}\n    ", if index == 0 { "" } else { "," })?;
        json::write_value(out, entry)?;
    }
    writeln!(out, "\n  ]\n}}")
}

/// Whether a baseline can hold `found`. An input that could not be analysed is never accepted, as
/// that would hide whatever is added to it.
pub fn can_hold(found: &Diagnostic) -> bool {
    found.rule != INVALID_INPUT && found.place.file().is_some()
}

fn recorded_file(found: &Diagnostic, place: &Place, files: &Files) -> Option<RealPath> {
    let name = place.file().filter(|_| can_hold(found))?;
    Some(files.locate(name.as_ref()))
}

fn identity(found: &Diagnostic, place: &Place) -> Identity {
    // Of a block only the head counts, so that its body may change.
    let code = place.location().map_or("", |at| at.text());
    let head = code.split_inclusive('{').next().unwrap_or_default();
    Identity {
        rule: found.rule.clone(),
        function: found.function.clone(),
        code: abridge(&squeeze(head.chars()), CODE_LENGTH),
    }
}

/// The last few words before `found`.
fn lead_in(found: &Diagnostic) -> String {
    let Some(at) = found.place.location() else {
        return String::new();
    };
    let words = at.source.text[..at.span.start].chars().rev();
    let backwards: Vec<_> = squeeze(words).chars().take(LEAD_IN_LENGTH).collect();
    backwards.into_iter().rev().collect()
}

/// The start of `code` without its layout: blanks stay, as one, only between two words.
fn squeeze(code: impl Iterator<Item = char>) -> String {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut squeezed, mut length, mut after_blank) = (String::new(), 0, false);
    for character in code {
        let was_after_blank = std::mem::replace(&mut after_blank, character.is_whitespace());
        if after_blank {
            continue;
        }
        if was_after_blank && is_in_word(character) && squeezed.ends_with(is_in_word) {
            squeezed.push(' ');
        }
        squeezed.push(character);
        length += 1;
        if length > CODE_LENGTH {
            break;
        }
    }
    squeezed
}

fn parse<'a, T: Deserialize<'a>>(source: &'a Arc<Source>) -> Result<T, Failure> {
    serde_json::from_str(&source.text).map_err(|error| {
        let line = Lines::default()
            .index(source)
            .span(error.line().saturating_sub(1));
        let place = Place::span(source, line.unwrap_or_default());
        let fault = Diagnostic::invalid(place, format!("this is not a baseline: {error}"));
        fault.with_help("`--write-baseline` writes one").into()
    })
}
