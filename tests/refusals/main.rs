//! Each rule of the specification that the `invalid_*` lints keep, with a module that breaks it and
//! others that just do not.
//!
//! A file of `cases` is named after a lint, and has a module on each line. `«…»` marks each place at
//! which that lint must point. Nothing else may be refused, so each mistake is reported once. Tint
//! refuses just those modules of the `invalid_*` files that have a mark, but for lines that end in
//! `// wgpu`, which use an extension that it lacks.

mod growth;
mod pipelines;
mod recovery;
#[path = "../common/steps.rs"]
mod steps;

use std::fmt::Write;
use std::fs;
use std::path::Path;

use shadelog_facts::{InputError, Source};
use shadelog_rules::{Analysis, Detail, Lint, Rules, Severity};

struct Alone;

impl shadelog_wgsl::Host for Alone {}

const SHORTHANDS: [(&str, &str); 3] = [
    ("$COMPUTE", "@compute @workgroup_size(1)"),
    ("$BOUND", "@group(0) @binding(0)"),
    ("$POSITION", "@builtin(position)"),
];

struct Report {
    lint: String,
    span: std::ops::Range<usize>,
    /// The message, the notes and the help.
    text: String,
}

/// What `lint` finds in `text`, and every error.
fn reports(rules: &Rules, lint: &str, text: &str) -> Vec<Report> {
    let matters = |it: &Lint| it.name() == lint || it.severity() == Severity::Error;
    let lints: Vec<_> = rules.lints().filter(matters).collect();
    let selection = rules.select(lints.iter().map(|it| it.id()));
    let source = Source::written("main", text.to_owned());
    let refusal = |error: &InputError| Report {
        lint: "invalid_input".to_owned(),
        span: error.location.clone().unwrap().span,
        text: format!("    {}\n", error.message),
    };
    let module = match shadelog_wgsl::lower(&source, &Alone, selection.wanted()) {
        Ok(module) => module,
        Err(errors) => return errors.iter().map(refusal).collect(),
    };
    let mut reports = Vec::from_iter(module.errors.iter().map(refusal));
    let mut analysis = Analysis::new(rules, &selection, module);
    for lint in lints {
        for finding in analysis.findings(lint).unwrap() {
            let story = analysis.story(finding.fact, Detail::All).unwrap();
            let span = |node| analysis.module().locate(node).unwrap().span;
            let mut words = format!("    {}\n", finding.message);
            for note in story.notes {
                _ = writeln!(words, "    at `{}`: {}", &text[span(note.at)], note.message);
            }
            _ = writeln!(words, "    help: {}", story.help.or(finding.help).unwrap());
            reports.push(Report {
                lint: finding.lint.to_owned(),
                span: span(finding.at),
                text: words,
            });
        }
    }
    analysis.recycle();
    reports.sort_by_key(|report| report.span.start);
    reports
}

/// `text` with a mark around each place that is reported.
fn marked(text: &str, reports: &[Report]) -> String {
    let ends = |it: &Report| [(it.span.start, '«'), (it.span.end, '»')];
    let mut marks: Vec<_> = reports.iter().flat_map(ends).collect();
    marks.sort_unstable();
    let mut text = text.to_owned();
    for (at, mark) in marks.into_iter().rev() {
        text.insert(at, mark);
    }
    text
}

#[test]
fn each_case_is_reported_at_its_marks_and_reads_as_recorded() {
    let rules = Rules::built_in();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/refusals/cases");
    let (mut wrong, mut transcripts) = (String::new(), Vec::new());
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let lint = path.file_stem().unwrap().to_str().unwrap();
        let mut transcript = String::new();
        for line in fs::read_to_string(&path).unwrap().lines() {
            if line.is_empty() || line.starts_with("//") {
                continue;
            }
            let expand = |line: String, (short, long)| line.replace(short, long);
            let expected = SHORTHANDS.into_iter().fold(line.to_owned(), expand);
            let text = expected.replace(['«', '»'], "");
            let reports = reports(&rules, lint, &text);
            let (found, words) = (marked(&text, &reports), reports.iter().map(|it| &*it.text));
            let words = String::from_iter(words);
            if found != expected || reports.iter().any(|report| report.lint != lint) {
                _ = writeln!(wrong, "{lint}: {expected}\n  found: {found}\n{words}");
            } else if !reports.is_empty() {
                _ = write!(transcript, "{line}\n{words}");
            }
        }
        transcripts.push((lint.to_owned(), transcript));
    }
    assert!(wrong.is_empty(), "\n{wrong}");
    for (lint, transcript) in transcripts {
        insta::assert_snapshot!(lint, transcript);
    }
}

/// The lints that report on `text`, which are `lint` or errors.
fn lints(rules: &Rules, lint: &str, text: &str) -> Vec<String> {
    let reports = reports(rules, lint, text).into_iter();
    reports.map(|report| report.lint).collect()
}

/// `count` copies of `text`, in which `#` counts them and `%` is one more.
fn copies(count: usize, text: &str) -> String {
    let copy = |n: usize| {
        text.replace('#', &n.to_string())
            .replace('%', &(n + 1).to_string())
    };
    (0..count).map(copy).collect()
}

#[test]
fn a_module_is_too_large_just_where_tint_says_so() {
    type Shape = fn(usize) -> String;
    fn nest(n: usize, open: &str, close: &str) -> String {
        format!("fn f() {{ {}{} }}", open.repeat(n), close.repeat(n))
    }
    let shapes: [(usize, Shape); 10] = [
        (126, |n| nest(n, "{", "}")),
        (63, |n| nest(n, "if true {", "}")),
        (42, |n| nest(n, "switch 1 { default {", "}}")),
        (124, |n| {
            format!("fn f() {{ if true {{}} {} }}", "else if true {}".repeat(n))
        }),
        (512, |n| {
            format!("fn f(a: u32) {{ _ = a{}; }}", "+a".repeat(n))
        }),
        (255, |n| format!("fn f({}) {{}}", copies(n, "a#: u32,"))),
        (16383, |n| {
            format!("struct S {{ {} }}", copies(n, "a#: u32,"))
        }),
        (16382, |n| {
            format!(
                "fn f() {{ switch 1 {{ {} default {{}} }} }}",
                copies(n, "case # {}")
            )
        }),
        (255, |n| {
            format!("alias A0 = u32; {}", copies(n, "alias A% = array<A#, 1>;"))
        }),
        (254, |n| {
            format!("alias A0 = vec2u; {}", copies(n, "struct A% { a: A# }"))
        }),
    ];
    let rules = Rules::built_in();
    for (most, shape) in shapes {
        let found = |n| lints(&rules, "invalid_size", &shape(n));
        assert_eq!(found(most), [""; 0], "{}", shape(2));
        assert_eq!(found(most + 1), ["invalid_size"], "{}", shape(2));
    }
}

#[test]
fn what_broken_text_may_have_held_is_not_missed() {
    let rules = Rules::built_in();
    for text in [
        "@group(0) @(0) var s: sampler;",
        "@group(0) @bindng(0) var s: sampler;",
        "@group(0) @binding(0 var<uniform> u: f32;",
        "@compute @(1) fn f() {}",
        "@vertex fn f() -> ~vec4f { return vec4f(); }",
        "@vertex fn f() -> Unknown { return Unknown(); }",
        "@fragment fn f(@locaton(0) a: f32) {}",
        "@fragmnt fn f(@location(0) a: f32) {}",
        "enabel f16; const a = 1h;",
        "fn f() -> u32 { retrn 1; }",
        "fn f() { loop { brek; } }",
        "var v: Unknown;",
        "diagnostic(off, a.b.c);",
    ] {
        assert_eq!(lints(&rules, "", text), ["invalid_input"], "{text}");
    }
    let found = lints(&rules, "", "@compute fn f() { let = ; }");
    assert_eq!(found, ["invalid_attribute", "invalid_input"]);
}
