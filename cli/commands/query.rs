//! `shadelog query`

use std::io::{self, Write};

use shadelog_driver::explain::{Answers, Explainer, Topic};
use shadelog_driver::outcome::{Outcome, Status};
use shadelog_driver::report::json;
use shadelog_driver::text::count;

use crate::datalog::{self, Layout};
use crate::explain::Target;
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
    let topic = Topic::Query(&args.body);
    let ask = |explainer: &mut Explainer| {
        let answers = Answers::of(explainer)?;
        let rows = answers.facts.len();
        match args.format {
            Format::Human if answers.columns().is_empty() => {
                terminal::print(|out| writeln!(out, "{}", rows > 0))?;
            }
            Format::Human => {
                terminal::print(|out| write_table(out, explainer, &answers))?;
                terminal::eprint(|out| writeln!(out, "{}", count(rows, "row")));
            }
            Format::Tsv => terminal::print(|out| {
                datalog::print(
                    out,
                    &Layout::exact(),
                    answers.relation,
                    explainer.database(),
                )
            })?,
            Format::Json => {
                let document = answers.document(explainer)?;
                terminal::print(|out| json::write_document(out, &document))?;
            }
        }
        Ok(Status::Passed)
    };
    (args.target).open(args.options, Levels::default(), topic, ask)
}

fn write_table(
    out: &mut dyn Write,
    explainer: &mut Explainer,
    answers: &Answers,
) -> io::Result<()> {
    let facts = &answers.facts;
    let mut table = vec![answers.columns().into_iter().map(str::to_owned).collect()];
    table.extend(
        facts
            .iter()
            .map(|&fact| explainer.row(fact, Explainer::shown)),
    );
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
