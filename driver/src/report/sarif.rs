//! SARIF 2.1.0, within what GitHub's code scanning takes, with each chain of causes as a code flow.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Component, MAIN_SEPARATOR, Path};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use shadelog_facts::{Edit, Fix, Source, abridge};
use shadelog_rules::{Rules, summary};

use super::fingerprint::{self, Fingerprint, Repeats};
use super::json::{write_array, write_value};
use crate::diagnostic::{About, Diagnostic, INVALID_INPUT, Place, Severity, UNKNOWN_LINT};
use crate::outcome::Status;
use crate::text::{Lines, Position, count};

/// The steps kept at each end of a long chain. GitHub shows 1,000 of a result, and refuses 10,001.
pub const CHAIN_END: usize = 499;
/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
/// The characters of a rule's description that GitHub takes, less one for an ellipsis.
const DESCRIPTION_LENGTH: usize = 999;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// All but the characters that mean themselves anywhere in the path of a URI.
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub fn write(out: &mut dyn Write, diagnostics: &[&Diagnostic]) -> io::Result<()> {
    // A result needs a file. What has none is about the run.
    let (mut results, general): (Vec<&Diagnostic>, Vec<&Diagnostic>) =
        diagnostics.iter().partition(|it| it.place.file().is_some());
    let notify =
        |severity, text: &str| json!({ "level": level(severity), "message": message(text) });
    let each = general.iter();
    let mut notices = Vec::from_iter(each.map(|it| notify(it.severity, &it.headline_and_help())));
    if results.len() > MOST_RESULTS {
        let left_out = count(results.len() - MOST_RESULTS, "result");
        let text = format!("left out {left_out}, the least severe, to stay within {MOST_RESULTS}");
        notices.push(notify(Severity::Warning, &text));
        results.sort_by_key(|it| Reverse(it.severity));
        results.truncate(MOST_RESULTS);
        results.sort_by_key(|it| it.key());
    }
    let rules: BTreeMap<_, _> = results.iter().map(|&it| (&it.rule, it)).collect();
    let tool = json!({ "driver": {
        "name": "shadelog",
        "semanticVersion": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(rules.into_values().map(rule)),
    }});
    // GitHub drops every result of a run that failed, so one bad input must not count as that.
    let invocation = json!({
        "executionSuccessful": Status::of(general) != Status::Invalid,
        "toolExecutionNotifications": notices,
    });

    write!(
        out,
        r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{"tool":"#
    )?;
    write_value(out, &tool)?;
    write!(out, r#","invocations":"#)?;
    write_value(out, &[invocation])?;
    write!(out, r#","columnKind":"unicodeCodePoints","#)?;
    write!(out, r#""newlineSequences":["\r\n","\n","\r"],"results":"#)?;
    let mut writer = Results::default();
    write_array(out, results.iter().map(|found| writer.result(found)))?;
    writeln!(out, "}}]}}")
}

/// The descriptor of the rule that `found` belongs to.
fn rule(found: &Diagnostic) -> Value {
    let name = found.rule.as_str();
    let built_in = || Some(Arc::new(About::of(Rules::built_in().lint(name)?)));
    let about = found.lint.clone().or_else(built_in);
    let page = match (about.as_deref(), name) {
        (Some(About { page, .. }), _) if !summary(page).is_empty() => page.clone(),
        (_, INVALID_INPUT) => "An input could not be analysed, or not all of it.".to_owned(),
        (_, UNKNOWN_LINT) => "A suppression names no lint, and so does nothing.".to_owned(),
        _ => format!("A finding of `{name}`."),
    };
    let before_samples = page.split("\n\n").take_while(|it| !it.contains("```"));
    let prose = before_samples.filter(|paragraph| !paragraph.starts_with('#'));
    let full = prose.map(summary).collect::<Vec<_>>().join(" ");
    let short = summary(&page);
    let help = match about.as_ref().and_then(|about| about.help.as_ref()) {
        Some(advice) => format!("{page}\n\nHelp: {advice}"),
        None => page,
    };
    json!({
        "id": name,
        "name": name,
        "shortDescription": { "text": abridge(&short, DESCRIPTION_LENGTH) },
        "fullDescription": { "text": abridge(if full.is_empty() { &short } else { &full }, DESCRIPTION_LENGTH) },
        "help": { "text": help, "markdown": help },
        "defaultConfiguration": { "level": level(about.map_or(found.severity, |it| it.severity)) },
    })
}

/// Writes results in order of place.
#[derive(Default)]
struct Results {
    lines: Lines,
    /// The source of the last result, and the hashes of its lines.
    hashed: Option<(Arc<Source>, Vec<Fingerprint>)>,
    /// The results that have no line.
    lineless: Repeats,
}

impl Results {
    fn result(&mut self, found: &Diagnostic) -> Value {
        let mut result = json!({
            "ruleId": found.rule,
            "level": level(found.severity),
            "message": message(&found.headline_and_help()),
            "locations": [location(&found.place, &mut self.lines)],
            "partialFingerprints": self.fingerprints(found),
        });
        if !found.notes.is_empty() {
            // A code flow runs as the program does: from the cause to the finding.
            let story = found.chain().rev();
            let story = story.chain([(&found.place, found.message.as_str().into())]);
            let steps = story.map(|(place, text)| {
                let mut step = json!({ "location": location(place, &mut self.lines) });
                step["location"]["message"] = message(&text);
                step
            });
            result["codeFlows"] = json!([{ "threadFlows": [{}] }]);
            result["codeFlows"][0]["threadFlows"][0]["locations"] = steps.collect();
        }
        if !found.fixes.is_empty() {
            result["fixes"] = found.fixes.iter().map(|fix| self.fix(fix)).collect();
        }
        result
    }

    fn fix(&mut self, fix: &Fix) -> Value {
        let each = fix.edits.iter().map(|Edit { at, text }| {
            let index = self.lines.index(&at.source);
            let deleted = index.position(at.span.start)..index.position(at.span.end);
            json!({ "deletedRegion": region(deleted), "insertedContent": { "text": text } })
        });
        json!({
            "description": message(&fix.title),
            "artifactChanges": [{
                "artifactLocation": { "uri": uri(fix.file()) },
                "replacements": Vec::from_iter(each),
            }],
            "properties": { "safety": fix.safety.word() },
        })
    }

    fn fingerprints(&mut self, found: &Diagnostic) -> Value {
        let place = &found.place;
        let start = self.lines.range(place).map(|range| range.start);
        let (hash, repeat) = if let Some(at) = place.location().filter(|_| start.is_some()) {
            self.hashed.take_if(|(it, _)| !Arc::ptr_eq(it, &at.source));
            let hash = || (Arc::clone(&at.source), fingerprint::of_lines(&at.source));
            let line = self.lines.index(&at.source).line(at.span.start);
            self.hashed.get_or_insert_with(hash).1[line]
        } else {
            let code = place.location().map_or("", |at| at.text());
            let parts = [place.file().unwrap_or_default(), &found.rule, code];
            self.lineless.number(parts.join("\n").encode_utf16())
        };
        json!({
            "primaryLocationLineHash": format!("{hash:x}:{repeat}"),
            "primaryLocationStartColumnFingerprint": start.map_or(0, |it| it.column - 1).to_string(),
        })
    }
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// In SARIF, a brace starts a placeholder, and `[a](b)` is a link, for which there is no escape.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": text.replace("](", "] (") })
}

fn location(place: &Place, lines: &mut Lines) -> Value {
    // GitHub requires a region, even of a file as a whole.
    let top = Position { line: 1, column: 1 };
    let mut location = json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri(place.file().unwrap_or(".")) },
        "region": region(lines.range(place).unwrap_or(top..top)),
    }});
    if let Some(entity) = place.entity() {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": entity }]);
    }
    location
}

fn region(Range { start, end }: Range<Position>) -> Value {
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
}

/// A `file:` URI for an absolute path, and a relative reference for any other.
fn uri(file: &str) -> String {
    let path = file.replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ENCODED).to_string();
    match Path::new(file).components().next() {
        Some(Component::RootDir) => format!("file://{encoded}"),
        Some(Component::Prefix(_)) => format!("file:///{}", encoded.replacen("%3A", ":", 1)),
        _ => encoded,
    }
}
