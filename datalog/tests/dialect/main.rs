//! The language, as text in and text out.

mod components;
mod constants;
mod demand;
mod errors;
mod evaluation;
mod failures;
mod functors;
mod given;
mod limits;
mod meaning;
mod names;
mod numbers;
mod proofs;
mod reuse;
mod terms;

use shadelog_datalog::{Database, Diagnostic, Fact, Layer, Level, Program, Source, compile};

fn file(layer: Layer, text: &str) -> Source<'_> {
    Source {
        name: "test.dl",
        text,
        layer,
    }
}

fn program(text: &str) -> Program {
    let compiled = compile(&[file(Layer::User, text)]);
    compiled
        .program
        .unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics))
}

/// The rows that satisfy `body`, sorted, as in `1 a, 2 b`.
fn query(text: &str, body: &str) -> String {
    query_files(&[file(Layer::User, text)], body)
}

fn query_files(files: &[Source], body: &str) -> String {
    let compiled = compile(&[files, &[Source::query(body)]].concat());
    let program = compiled
        .program
        .unwrap_or_else(|| panic!("{body}: {:#?}", compiled.diagnostics));
    let (mut database, answers) = (Database::new(&program), program.query().unwrap().id());
    database.compute(answers).unwrap();
    let mut rows: Vec<Vec<_>> = database
        .facts(answers)
        .map(|fact| database.values(fact).collect())
        .collect();
    rows.sort();
    let row = |row: &Vec<_>| {
        if row.is_empty() {
            "true".into()
        } else {
            join(row, " ")
        }
    };
    join(rows.iter().map(row), ", ")
}

fn join(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

fn atom(database: &Database, fact: Fact) -> String {
    format!(
        "{}({})",
        database.program().relation(fact.relation).name(),
        join(database.values(fact), ", ")
    )
}

/// What is said of `files`, a line for each diagnostic.
fn diagnostics(files: &[Source]) -> String {
    join(
        compile(files)
            .diagnostics
            .iter()
            .map(|diagnostic| describe(diagnostic, files)),
        "\n",
    )
}

/// After `declarations`, each text gets one diagnostic, which starts as given.
fn mistakes(declarations: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let said = diagnostics(&[file(Layer::User, &format!("{declarations}\n{text}"))]);
        assert!(
            said.starts_with(expected) && said.lines().count() == 1,
            "{text}\n{said}"
        );
    }
}

/// In the program `text`, each body has these rows.
fn answers(text: &str, cases: &[(&str, &str)]) {
    for (body, expected) in cases {
        assert_eq!(query(text, body), *expected, "{body}");
    }
}

/// `[the text that it points at] message (help)`, with a `?` first if it is a warning.
fn describe(diagnostic: &Diagnostic, files: &[Source]) -> String {
    let mark = if diagnostic.level == Level::Warning {
        "?"
    } else {
        ""
    };
    let text = &files[diagnostic.span.file as usize].text[diagnostic.span.range()];
    let help = diagnostic
        .help
        .as_ref()
        .map_or(String::new(), |help| format!(" ({help})"));
    format!("{mark}[{text}] {}{help}", diagnostic.message)
}
