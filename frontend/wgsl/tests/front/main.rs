//! The WGSL and WESL front end, as text in and facts or errors out.

mod constants;
mod errors;
mod holes;
mod limits;
mod names;
mod statements;
mod syntax;
mod types;
mod wesl;

use shadelog_facts::{InputError, Module, Node, Relation, Source, Symbol, Wanted};
use shadelog_wgsl::Host;

struct Alone;

impl Host for Alone {}

fn lower_with(text: &str, host: &dyn Host) -> Result<Module, Vec<InputError>> {
    shadelog_wgsl::lower(&Source::written("main", text), host, Wanted::ALL)
}

#[track_caller]
fn lower(text: &str) -> Module {
    accepted(lower_with(text, &Alone))
}

#[track_caller]
fn accepted(lowered: Result<Module, Vec<InputError>>) -> Module {
    match lowered {
        Ok(module) if module.errors.is_empty() => module,
        refused => panic!("{}", refusal(refused)),
    }
}

/// `statements` as the body of a function.
fn body(statements: &str) -> String {
    format!("fn f() {{ {statements} }}")
}

/// The rows of `relation`, sorted, with cells apart by ` | `. `columns` has a letter for each: `n`
/// for a node's text, `l` for its line, `s` for a symbol, `i` for a number, and `_` to leave it out.
fn rows(module: &Module, relation: Relation, columns: &str) -> Vec<String> {
    let show = |(&cell, kind): (&u32, char)| match kind {
        'n' => Some(module.describe(Node(cell))),
        'l' => module.locate(Node(cell)).map(|place| {
            let breaks = place.source.text[..place.span.start].matches('\n').count();
            (breaks + 1).to_string()
        }),
        's' => Some(module.facts.symbols().text(Symbol(cell)).to_owned()),
        'i' => Some((cell as i32).to_string()),
        _ => None,
    };
    let all = module.facts.cells(relation).chunks(columns.len());
    let cells = all.map(|row| row.iter().zip(columns.chars()).filter_map(show));
    let mut rows: Vec<_> = cells
        .map(|row| row.collect::<Vec<_>>().join(" | "))
        .collect();
    rows.sort();
    rows
}

/// What the first row of `relation` about `subject` goes on to say.
fn about(module: &Module, relation: Relation, columns: &str, subject: &str) -> Option<String> {
    let start = format!("{subject} | ");
    let rows = rows(module, relation, columns);
    rows.iter()
        .find_map(|row| Some(row.strip_prefix(&start)?.to_owned()))
}

#[track_caller]
fn errors(text: &str) -> String {
    refusal(lower_with(text, &Alone))
}

/// A line for each error: `[the text that it points at] message (help)`, then each note alike.
#[track_caller]
fn refusal(lowered: Result<Module, Vec<InputError>>) -> String {
    let line = |error: InputError| {
        let place = error.location.expect("every error has a place");
        let mut line = format!("[{}] {}", place.text(), error.message);
        line.extend(error.help.map(|help| format!(" ({help})")));
        let notes = error.notes.iter();
        line.extend(notes.map(|(note, at)| format!(" [{}] {note}", at.text())));
        line
    };
    let errors = lowered.map_or_else(|errors| errors, |module| module.errors);
    assert!(!errors.is_empty(), "the module has no error");
    errors.into_iter().map(line).collect::<Vec<_>>().join("\n")
}
