//! `shadelog analyze`

use std::path::{Path, PathBuf};

use shadelog_driver::analysis::{self, Batch, Phase, Run, Timings};
use shadelog_driver::baseline::{self, Baselines};
use shadelog_driver::files::Files;
use shadelog_driver::fix::Fixer;
use shadelog_driver::input::{self, Exclude, Found, Provenance};
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::Workspace;
use shadelog_driver::report;
use shadelog_native::{Disk, Stream, Threads};

use crate::atomic_write::Outputs;
use crate::options::{self, Format, Levels, Options};
use crate::progress::Progress;
use crate::{fixing, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Files, folders, or `-` for standard input
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// The path that standard input stands for; its extension gives the format
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,

    /// Skip excluded files even where they are named
    #[arg(long)]
    force_exclude: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Report only the findings that this file does not record
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Record the findings in this file, instead of reporting them
    #[arg(long, value_name = "FILE", conflicts_with = "baseline")]
    write_baseline: Option<PathBuf>,

    /// Print the time of each phase, and each rule's time and rows, on standard error
    #[arg(long)]
    timings: bool,

    #[command(flatten)]
    fixes: fixing::Fixes,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    levels: Levels,
}

pub fn run(args: Args) -> Outcome {
    let (format, timings) = (args.format.report(), Timings::new(args.timings));
    let mut workspace = args.options.workspace(args.levels);
    let given = args.paths.iter();
    let given = given.map(|path| options::input(path, args.stdin_name.as_deref()));
    let given = given.collect::<Result<_, _>>()?;
    let exclude = match args.force_exclude {
        true => Exclude::All,
        false => Exclude::Walked,
    };
    let find = || input::find(&workspace, given, exclude, &Threads);
    let found = timings.time(Phase::Find, find);
    let load = || analysis::load_rules(&workspace, &found.inputs);
    terminal::aside(&timings.time(Phase::LoadRules, load)?);

    let baselines = match (&args.write_baseline, &args.baseline) {
        (Some(_), _) => Baselines::Disregarded,
        (None, Some(path)) => Baselines::Given(path),
        (None, None) => Baselines::Configured,
    };
    let analyse = |workspace: &Workspace, found: Found| {
        let progress = Progress::new(found.inputs.len());
        let batch = Batch {
            workspace,
            detail: format.detail(),
            baselines,
            workers: &Threads,
            timings: &timings,
            progress: &|done| progress.show(done),
        };
        let run = batch.run(found);
        progress.finish();
        run
    };
    let mut inputs = found.inputs.iter().filter(|_| args.fixes.fix);
    let piped = inputs
        .find(|it| it.provenance == Provenance::Given)
        .cloned();
    let (mut run, fixed) = match args.fixes.most() {
        None => (analyse(&workspace, found)?, Vec::new()),
        Some(most) => {
            let fixer = Fixer {
                most,
                baselines,
                workers: &Threads,
            };
            fixer.run(&mut workspace, found, analyse)?
        }
    };
    if args.fixes.diff {
        return fixing::show(&fixed, run);
    }
    fixing::write(&fixed, &mut run);
    if let Some(path) = &args.write_baseline {
        record(&mut run, path, &workspace.files)?;
    }

    let status = timings.time(Phase::Report, || match piped {
        None => terminal::report(format, &run.diagnostics),
        // Standard output is for the text, fixed or not.
        Some(input) => {
            let own = fixed.iter().find(|it| it.input.name == input.name);
            let old = input.bytes(&Disk)?;
            terminal::print(|out| out.write_all(own.map_or(&old, |it| &it.new)))?;
            let colour = terminal::colour(Stream::Error);
            terminal::eprint(|out| format.write(out, &run.diagnostics, colour, &Threads));
            Ok(Status::of(&run.diagnostics))
        }
    })?;
    terminal::eprint(|out| {
        timings.write(out)?;
        if format.is_for_people() {
            writeln!(out, "{}", report::summary(&run))?;
        }
        Ok(())
    });
    shadelog_native::leave((run, workspace));
    Ok(status)
}

/// Writes the baseline of `run` to `path`, and leaves in `run` what a baseline cannot hold.
fn record(run: &mut Run, path: &Path, files: &Files) -> Result<(), Failure> {
    if path == "-" {
        return Err(Failure::message(
            "a baseline is written to a file, not to `-`",
        ));
    }
    let mut outputs = Outputs::default();
    outputs.stage(path, |out| {
        baseline::write(out, &run.diagnostics, path, files)
    })?;
    let recorded = run
        .diagnostics
        .extract_if(.., |one| baseline::can_hold(one));
    run.known.hidden = recorded.count();
    outputs.commit()
}
