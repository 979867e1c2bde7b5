//! `shadelog analyze`

use crate::analysis::{self, Phase, Timings};
use crate::diagnostic::{Diagnostic, Severity};
use crate::outcome::{Outcome, Status};
use crate::project::{Levels, Options, Paths, Workspace};
use crate::report::{self, Format};
use crate::terminal::{self, count};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    paths: Paths,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Print the time of each phase, and each rule's time and rows, on standard error
    #[arg(long)]
    timings: bool,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    levels: Levels,
}

pub fn run(args: Args) -> Outcome {
    let timings = Timings::new(args.timings);
    let workspace = Workspace::new(args.options, args.levels);
    let mut found = Vec::new();
    let inputs = timings.time(Phase::Find, || args.paths.inputs(&workspace, &mut found));
    timings.time(Phase::LoadRules, || {
        analysis::load_rules(&workspace, &inputs)
    })?;

    let (mut files, mut refused) = (0, 0);
    let each = analysis::analyse_all(&workspace, &inputs, args.format.detail(), &timings);
    for diagnostics in each.into_iter().flatten() {
        files += 1;
        refused += usize::from(Status::of(&diagnostics) == Status::Invalid);
        found.extend(diagnostics);
    }
    let found = analysis::merge(found);
    let status = timings.time(Phase::Report, || report::print(args.format, &found))?;
    terminal::eprint(|out| {
        timings.write(out)?;
        if args.format.is_for_people() {
            writeln!(out, "{}", closing_line(files, refused, &found))?;
        }
        Ok(())
    });
    // The process ends here, which frees these faster than dropping them does.
    std::mem::forget((found, inputs, workspace));
    Ok(status)
}

fn closing_line(files: usize, refused: usize, found: &[Diagnostic]) -> String {
    if files == 0 {
        return "Found no shaders.".to_owned();
    }
    let tally = |(severity, noun)| {
        let number = found.iter().filter(|one| one.severity == severity).count();
        (number > 0).then(|| count(number, noun))
    };
    let nouns = [
        (Severity::Error, "error"),
        (Severity::Warning, "warning"),
        (Severity::Info, "info message"),
    ];
    let tallies = nouns
        .into_iter()
        .filter_map(tally)
        .reduce(|a, b| a + ", " + &b);
    let analysed = match refused {
        0 => count(files, "file"),
        _ => format!("{} of {}", files - refused, count(files, "file")),
    };
    format!(
        "Analysed {analysed}: {}.",
        tallies.as_deref().unwrap_or("no findings")
    )
}
