//! SARIF 2.1.0, with each chain of causes as a code flow.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Component, MAIN_SEPARATOR, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::json::write_document;
use crate::diagnostic::{Diagnostic, Place, Severity};
use crate::outcome::Status;
use crate::text::Lines;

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
    let mut lines = Lines::default();
    let names: BTreeSet<_> = diagnostics.iter().map(|found| &found.rule).collect();
    let rules: Vec<_> = names.iter().map(|name| json!({ "id": name })).collect();
    let complete = Status::of(diagnostics.iter().copied()) != Status::Invalid;
    let mut document = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "shadelog",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [{ "executionSuccessful": complete }],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
        }],
    });
    let results = diagnostics.iter().map(|found| result(found, &mut lines));
    document["runs"][0]["results"] = results.collect();
    write_document(out, &document)
}

fn result(found: &Diagnostic, lines: &mut Lines) -> Value {
    let level = match found.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    let text = found.headline_and_help();
    let mut result = json!({ "ruleId": found.rule, "level": level, "message": message(&text) });
    if found.place.file().is_some() {
        result["locations"] = json!([location(&found.place, lines)]);
    }
    if !found.notes.is_empty() {
        // A code flow runs as the program does: from the cause to the finding.
        let causes = found.notes.iter().map(|note| (&note.place, &note.message));
        let story = causes.rev().chain([(&found.place, &found.message)]);
        let steps = story.map(|(place, text)| {
            let mut step = json!({ "location": location(place, lines) });
            step["location"]["message"] = message(text);
            step
        });
        result["codeFlows"] = json!([{ "threadFlows": [{}] }]);
        result["codeFlows"][0]["threadFlows"][0]["locations"] = steps.collect();
    }
    result
}

/// In SARIF, a brace starts a placeholder, and `[a](b)` is a link, for which there is no escape.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": text.replace("](", "] (") })
}

fn location(place: &Place, lines: &mut Lines) -> Value {
    let mut location = json!({});
    if let Some(file) = place.file() {
        location["physicalLocation"] = json!({ "artifactLocation": { "uri": uri(file) } });
    }
    if let Some(Range { start, end }) = lines.range(place) {
        location["physicalLocation"]["region"] = json!({
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        });
    }
    if let Some(entity) = place.entity() {
        location["logicalLocations"] = json!([{ "fullyQualifiedName": entity }]);
    }
    location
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
