//! `// expect: NAME` comments, and how findings are held against them.

use std::collections::BTreeMap;
use std::sync::Arc;

use shadelog_datalog::Layer;
use shadelog_facts::{Format, Safety, Source};
use shadelog_naga::Encoding;
use shadelog_rules::{Lint, Rules, title};

use crate::analysis::Subject;
use crate::diagnostic::{Diagnostic, INVALID_INPUT, Place, Severity};
use crate::input::Document;
use crate::outcome::Failure;
use crate::project::unknown_lint;
use crate::text::LineIndex;

/// The findings that a shader says it has.
pub struct Expectations {
    source: Arc<Source>,
    format: Format,
    index: LineIndex,
    /// The places where a lint is named, by line and lint.
    expected: BTreeMap<(usize, String), Vec<Place>>,
}

impl Expectations {
    /// Whether a comment of `document` expects anything.
    pub fn are_in(document: &Document) -> bool {
        commented(document)
            .is_some_and(|(source, opener)| markers(&source.text, opener).next().is_some())
    }

    /// Reads the comments of `document`, which may name only `lints`.
    pub fn read(document: &Document, lints: &[&str]) -> Result<Self, Failure> {
        let Some((source, opener)) = commented(document) else {
            let place = Place::File(document.name().to_owned());
            let fault = Diagnostic::invalid(place, "this form of module has no comments to test");
            let help = "write naga IR as `.ron`, and SPIR-V as `.spvasm`";
            return Err(fault.with_help(help).into());
        };
        let format = document.format();
        let index = LineIndex::new(source);
        let known = [lints, &[INVALID_INPUT]].concat();
        let mut expected: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut faults = Vec::new();
        for start in markers(&source.text, opener) {
            let mut offset = start + MARKER.len();
            let list = names(&source.text[offset..]);
            if !list.contains(is_in_name) {
                let place = Place::span(source, start..offset);
                faults.push(Diagnostic::invalid(place, "`expect:` names no lint"));
            }
            for name in list.split(SEPARATORS) {
                let place = Place::span(source, offset..offset + name.len());
                offset += name.len() + 1;
                if !name.is_empty() {
                    faults.extend(unknown_lint(name, &place, &known));
                    let key = (line_of(format, &index, start), name.to_owned());
                    expected.entry(key).or_default().push(place);
                }
            }
        }
        if !faults.is_empty() {
            return Err(faults.into());
        }
        let source = Arc::clone(source);
        Ok(Self {
            source,
            format,
            index,
            expected,
        })
    }

    /// The number of findings expected.
    pub fn count(&self) -> usize {
        self.expected.values().map(Vec::len).sum()
    }

    /// What is missing from `found`, and what is extra. `stem` is the shader's name.
    pub fn compare(&self, found: Vec<Diagnostic>, rules: &Rules, stem: &str) -> Vec<Diagnostic> {
        let tested = self.lints_under_test(rules, stem);
        let fails_any_fixture = |rule: &str| rules.lint(rule).is_some_and(is_original);
        let mut met: BTreeMap<_, usize> = BTreeMap::new();
        let (mut failures, mut faults) = (Vec::new(), Vec::new());
        let mut refused_lines = Vec::new();
        for finding in found {
            let place = finding.place.in_module();
            let here = place.file() == Some(&self.source.name);
            let line = place.location().filter(|_| here);
            let key = line.map(|at| line_of(self.format, &self.index, at.span.start));
            let key = key.map(|line| (line, finding.rule.clone()));
            let is_later = |lint| is_built_in(lint) && !is_original(lint);
            if finding.severity == Severity::Error
                && rules.lint(&finding.rule).is_some_and(is_later)
                && !tested.contains(&finding.rule.as_str())
            {
                refused_lines.extend(key.as_ref().map(|&(line, _)| line));
            }
            if let Some(key) = key.filter(|key| self.expected.contains_key(key)) {
                *met.entry(key).or_default() += 1;
            } else if finding.rule == INVALID_INPUT {
                faults.push(finding);
            } else if finding.extent.is_some() && finding.place.location().is_none() {
                // A lint that was stopped, or never ran, has not passed.
                faults.push(Diagnostic {
                    rule: INVALID_INPUT.to_owned(),
                    severity: Severity::Error,
                    ..finding
                });
            } else if here
                && (tested.contains(&finding.rule.as_str())
                    || (finding.severity == Severity::Error && fails_any_fixture(&finding.rule)))
            {
                failures.push(unexpected(finding, self.format));
            }
        }
        if met.keys().any(|(_, rule)| rule == INVALID_INPUT) {
            // How much is made of the rest of a broken shader is no promise.
            failures.clear();
        } else if !faults.is_empty() {
            faults.truncate(1);
            return faults;
        }
        let here = match self.format {
            Format::Naga => "in this module",
            Format::Wgsl | Format::Spirv => "on this line",
        };
        let applies = |lint: Lint| rules.formats(lint.relation()).contains(self.format);
        for (key @ (line, lint), places) in &self.expected {
            let message = match (places.len(), met.get(key).copied().unwrap_or(0)) {
                // A later lint has taken over what the first release reported under this one.
                (_, 0) if fails_any_fixture(lint) && refused_lines.contains(line) => continue,
                (_, 0) if rules.lint(lint).is_some_and(|it| !applies(it)) => {
                    format!(
                        "expected `{lint}`, but it does not apply to {}",
                        title(self.format)
                    )
                }
                (_, 0) => format!("expected `{lint}` {here}, but it did not fire"),
                (wanted, got) if wanted == 1 || wanted == got => continue,
                (wanted, got) => {
                    format!("expected `{lint}` {wanted} times {here}, not {got}")
                }
            };
            failures.push(Diagnostic {
                rule: "missing_finding".to_owned(),
                ..Diagnostic::invalid(places[0].clone(), message)
            });
        }
        failures
    }

    /// Where the fixes of the lints under test, unsafe ones too, do not make `wanted` of `subject`.
    pub fn compare_fixed(
        &self,
        subject: &Subject,
        wanted: &Arc<Source>,
        rules: &Rules,
        stem: &str,
    ) -> Option<Diagnostic> {
        let tested = self.lints_under_test(rules, stem);
        let fixed = subject.fixed_where(Safety::Unsafe, |it| tested.contains(&it.rule.as_str()));
        let text = fixed.as_ref().map_or(&self.source.text, |it| &it.text);
        let (mut got, mut expected) = (text.lines(), wanted.text.lines());
        let pairs = std::iter::repeat_with(|| (got.next(), expected.next()));
        let mut pairs = pairs.take_while(|pair| *pair != (None, None)).enumerate();
        let (line, (got, _)) = pairs.find(|(_, (got, expected))| got != expected)?;
        let end = wanted.text.len();
        let span = LineIndex::new(wanted).span(line).unwrap_or(end..end);
        let message = match got.map(str::trim_end) {
            Some("") => "the fixes give an empty line here".to_owned(),
            Some(got) => format!("the fixes give `{got}` here"),
            None => "the fixed text ends before this".to_owned(),
        };
        Some(Diagnostic {
            rule: "wrong_fix".to_owned(),
            ..Diagnostic::invalid(Place::span(wanted, span), message)
        })
    }

    /// The lints that must be silent wherever they are not expected.
    fn lints_under_test<'a>(&'a self, rules: &'a Rules, stem: &str) -> Vec<&'a str> {
        let namesake = rules.lint(stem).is_some();
        let chosen = rules.lints().filter(|lint| {
            if namesake {
                lint.name() == stem
            } else {
                !is_built_in(*lint)
            }
        });
        let mut tested: Vec<_> = chosen.map(Lint::name).collect();
        tested.extend(self.expected.keys().map(|(_, lint)| lint.as_str()));
        if tested.is_empty() {
            let original = rules.lints().filter(|&lint| is_original(lint));
            let usual = original.filter(|lint| lint.is_on_by_default());
            tested.extend(usual.map(Lint::name));
        }
        tested.sort_unstable();
        tested.dedup();
        tested
    }
}

fn is_built_in(lint: Lint) -> bool {
    lint.relation().layer() == Layer::BuiltIn
}

/// Whether `lint` is built in, and has always been. One that came later must not fail a fixture
/// that does not name it, as that fixture may have passed before.
fn is_original(lint: Lint) -> bool {
    is_built_in(lint) && lint.since().is_none()
}

/// The text of `document` and what opens a comment there, if it can hold one.
fn commented(document: &Document) -> Option<(&Arc<Source>, &'static str)> {
    match document {
        Document::Wgsl(source)
        | Document::Host(source, _)
        | Document::Naga(source, Encoding::Ron) => Some((source, "//")),
        Document::SpirvText(source) => Some((source, ";")),
        Document::Naga(_, Encoding::Json) | Document::SpirvBinary { .. } => None,
    }
}

const MARKER: &str = "expect:";

/// Where a comment of `text` starts with [`MARKER`].
fn markers(text: &str, opener: &str) -> impl Iterator<Item = usize> {
    let starts = text.match_indices(MARKER).map(|(start, _)| start);
    starts.filter(move |&start| {
        text[..start]
            .trim_end_matches([' ', '\t'])
            .ends_with(opener)
    })
}

/// The line of `offset`. Findings on naga IR stand in a listing, so there all lines count as one.
fn line_of(format: Format, index: &LineIndex, offset: usize) -> usize {
    match format {
        Format::Naga => 0,
        Format::Wgsl | Format::Spirv => index.line(offset),
    }
}

const SEPARATORS: [char; 3] = [',', ' ', '\t'];

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The list of names that `text` starts with. Any other punctuation starts a remark.
fn names(text: &str) -> &str {
    let end = text.find(|c| !is_in_name(c) && !SEPARATORS.contains(&c));
    &text[..end.unwrap_or(text.len())]
}

fn unexpected(finding: Diagnostic, format: Format) -> Diagnostic {
    let lint = &finding.rule;
    let cure = match format {
        Format::Wgsl => "end the line with `//",
        Format::Naga => "add the comment `//",
        Format::Spirv => "end the line with `;",
    };
    Diagnostic {
        rule: "unexpected_finding".to_owned(),
        severity: Severity::Error,
        message: format!("`{lint}` was not expected here: {}", finding.message),
        help: Some(format!("if it is right, {cure} expect: {lint}`")),
        ..finding
    }
}
