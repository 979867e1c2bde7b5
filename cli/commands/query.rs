//! `shadelog query`

use std::io::{self, Write};

use serde_json::json;
use shadelog_datalog::{Fact, Relation, Type, Value};
use shadelog_driver::outcome::{Outcome, Status};
use shadelog_driver::project::Ruleset;
use shadelog_driver::report::json;
use shadelog_driver::text::count;

use crate::datalog::{self, Layout};
use crate::explain::{Inquiry, Target};
use crate::options::{Levels, Options};
use crate::terminal;

/// A wider cell pushes the rest of its own row to the right, not that of every row.
const WIDEST: usize = 60;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// The body of a rule, such as `builtin_call(at, name), name != "dot"`
    body: String,

    /// How to print the rows
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// A table, where an id comes with its text and its place
    #[default]
    Human,
    /// Tab-separated rows, as in a `.facts` file
    #[value(alias = "short")]
    Tsv,
    /// One JSON document
    Json,
}

pub fn run(args: Args) -> Outcome {
    let select = |ruleset: &Ruleset| {
        ruleset
            .rules
            .select(ruleset.rules.program().query().map(Relation::id))
    };
    args.target.open(
        args.options,
        Levels::default(),
        Some(&args.body),
        select,
        |inquiry| {
            let answers = inquiry.program().query().expect("the query was compiled");
            inquiry.evaluate(|database| database.compute(answers.id()))?;
            let database = inquiry.database();
            let mut facts: Vec<_> = database.facts(answers.id()).collect();
            facts.sort_by(|&a, &b| database.values(a).cmp(database.values(b)));
            terminal::print(|out| match args.format {
                Format::Human if answers.columns().len() == 0 => {
                    writeln!(out, "{}", !facts.is_empty())
                }
                Format::Human => write_table(out, inquiry, answers, &facts),
                Format::Tsv => datalog::print(out, &Layout::exact(), answers, inquiry.database()),
                Format::Json => write_json(out, inquiry, answers, &facts),
            })?;
            if matches!(args.format, Format::Human) && answers.columns().len() > 0 {
                terminal::eprint(|out| writeln!(out, "{}", count(facts.len(), "row")));
            }
            Ok(Status::Passed)
        },
    )
}

/// Each cell of `fact`, as `word` gives it.
fn row<'r, T>(
    inquiry: &mut Inquiry<'r>,
    fact: Fact,
    word: fn(&mut Inquiry<'r>, Type, u32) -> T,
) -> Vec<T> {
    let (columns, cells) = (
        inquiry.program().relation(fact.relation).columns(),
        inquiry.database().cells(fact).to_vec(),
    );
    columns
        .zip(cells)
        .map(|(column, cell)| word(inquiry, column.of, cell))
        .collect()
}

fn write_table(
    out: &mut dyn Write,
    inquiry: &mut Inquiry,
    answers: Relation,
    facts: &[Fact],
) -> io::Result<()> {
    let mut table = vec![
        answers
            .columns()
            .map(|column| column.name.to_owned())
            .collect(),
    ];
    table.extend(facts.iter().map(|&fact| row(inquiry, fact, Inquiry::shown)));
    let width = |column: usize| {
        table
            .iter()
            .map(|row| row[column].chars().count().min(WIDEST))
            .max()
    };
    let widths: Vec<_> = (0..table[0].len()).filter_map(width).collect();
    for row in table.iter().filter(|_| !facts.is_empty()) {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell:width$}  "));
        writeln!(out, "{}", cells.collect::<String>().trim_end())?;
    }
    Ok(())
}

fn write_json(
    out: &mut dyn Write,
    inquiry: &mut Inquiry,
    answers: Relation,
    facts: &[Fact],
) -> io::Result<()> {
    let columns: Vec<_> = answers.columns().map(|column| column.name).collect();
    let cells = |&fact| row(inquiry, fact, cell).into_iter().collect();
    let rows = facts
        .iter()
        .map(cells)
        .collect::<io::Result<Vec<Vec<_>>>>()?;
    json::write_document(out, &json!({"columns": columns, "rows": rows}))
}

fn cell(inquiry: &mut Inquiry, of: Type, cell: u32) -> io::Result<serde_json::Value> {
    if let Some((text, place)) = inquiry.node(of, cell) {
        let (line, column) = inquiry.position(&place).unzip();
        return Ok(
            json!({"id": cell, "text": text, "file": place.file(), "line": line, "column": column, "entity": place.entity()}),
        );
    }
    if let Some(text) = inquiry.words(of, cell) {
        return Ok(
            json!({"id": cell, "text": text, "file": null, "line": null, "column": null, "entity": null}),
        );
    }
    Ok(match inquiry.database().value(of.primitive(), cell) {
        Value::Number(number) => number.into(),
        Value::Unsigned(number) => number.into(),
        Value::Symbol(text) => text.into(),
        // JSON has no number for an infinity or a NaN.
        Value::Float(float) => {
            serde_json::from_str(&float.to_string()).unwrap_or_else(|_| float.to_string().into())
        }
        Value::Record(term) => term
            .in_file(shadelog_datalog::quote)
            .map_err(io::Error::other)?
            .into(),
    })
}
