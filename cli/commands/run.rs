//! `shadelog run`

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use shadelog_datalog::{DEFAULT_ROW_LIMIT, Database, Direction, Directive};
use shadelog_driver::analysis::{Phase, Timings};
use shadelog_driver::outcome::{Outcome, Status};
use shadelog_native::thread_count;

use crate::atomic_write::Outputs;
use crate::datalog::{self, Layout};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The files of the program
    #[arg(value_name = "PROGRAM.dl", required = true)]
    files: Vec<PathBuf>,

    /// Where the `.facts` files of `.input` relations are
    #[arg(short = 'F', long, value_name = "DIR", default_value = ".")]
    fact_dir: PathBuf,

    /// Where the `.csv` files of `.output` relations go, or `-` for standard output
    #[arg(short = 'D', long, value_name = "DIR", default_value = ".")]
    output_dir: PathBuf,

    /// Stop when the rules have derived this many rows
    #[arg(long, value_name = "ROWS", default_value_t = DEFAULT_ROW_LIMIT)]
    row_limit: u32,

    /// The threads for large rounds, or `auto` for one on each core. The output is the same
    #[arg(short, long, value_name = "N", default_value = "auto", value_parser = jobs)]
    jobs: Jobs,

    /// Print the time of each phase, and each rule's time and rows, on standard error
    #[arg(long)]
    timings: bool,
}

/// `None` is one for each core.
#[derive(Clone, Copy)]
struct Jobs(Option<NonZeroUsize>);

/// As in Soufflé, 0 means `auto`.
fn jobs(text: &str) -> Result<Jobs, &'static str> {
    let count = if text == "auto" { Ok(0) } else { text.parse() };
    let count = count.map_err(|_| "expected a number, or `auto`")?;
    Ok(Jobs(NonZeroUsize::new(count)))
}

pub fn run(args: Args) -> Outcome {
    let timings = Timings::new(args.timings);
    let program = timings.time(Phase::LoadRules, || datalog::load(&args.files, None))?;
    let failure = |error: Box<_>| datalog::failure(&program, *error);
    let results = program
        .directives()
        .filter(|directive| directive.direction != Direction::Input);
    let results = results.map(|directive| Ok((Layout::of(&directive)?, directive)));
    let results: Vec<_> = results.collect::<Result<_, _>>().map_err(failure)?;

    let mut database = timings.time(Phase::Read, || {
        datalog::open(&program, &args.fact_dir, args.row_limit)
    })?;
    let threads = args.jobs.0.or_else(|| NonZeroUsize::new(thread_count()));
    database.set_threads(threads.unwrap_or(NonZeroUsize::MIN));
    if args.timings {
        database.record_costs();
    }
    let compute = |(_, directive): &(_, Directive)| database.compute(directive.relation.id());
    let computed = timings.time(Phase::Evaluate, || results.iter().try_for_each(compute));
    timings.charge_rules(&database);
    let written = computed
        .map_err(failure)
        .and_then(|()| timings.time(Phase::Report, || write(&args, &results, &database)));
    terminal::eprint(|out| timings.write(out));
    written
}

fn write(args: &Args, results: &[(Layout, Directive)], database: &Database) -> Outcome {
    let mut outputs = Outputs::default();
    let mut printed = Vec::new();
    for result @ (layout, directive) in results {
        match &layout.file {
            Some(file)
                if directive.direction == Direction::Output
                    && args.output_dir.as_os_str() != "-" =>
            {
                outputs.stage(&args.output_dir.join(file), |out| {
                    layout.write(out, directive.relation, database)
                })?;
            }
            _ => printed.push(result),
        }
    }
    outputs.commit()?;
    terminal::print(|out| {
        printed
            .iter()
            .try_for_each(|(layout, directive)| print(out, layout, directive, database))
    })?;
    Ok(Status::Passed)
}

fn print(
    out: &mut dyn Write,
    layout: &Layout,
    directive: &Directive,
    database: &Database,
) -> io::Result<()> {
    let relation = directive.relation;
    if directive.direction == Direction::PrintSize {
        return writeln!(
            out,
            "{}\t{}",
            relation.name(),
            database.rows(relation.id()).len()
        );
    }
    writeln!(out, "---------------\n{}\n===============", relation.name())?;
    datalog::print(out, layout, relation, database)?;
    writeln!(out, "===============")
}
