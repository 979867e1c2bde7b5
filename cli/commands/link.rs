//! `shadelog link`

use std::path::{Path, PathBuf};

use shadelog_driver::analysis::{self, Link, Product};
use shadelog_driver::diagnostic::Diagnostic;
use shadelog_driver::input::{Form, Input};
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::Workspace;

use crate::atomic_write::Outputs;
use crate::options::{self, Format, Levels, Options};
use crate::terminal;

// Of the shared options, those that mean nothing here are hidden.
#[derive(clap::Args)]
#[command(mut_arg("define", |arg| arg.hide(true)))]
pub struct Args {
    /// The SPIR-V modules, as `.spv` or `.spvasm`
    #[arg(value_name = "MODULE", required = true)]
    modules: Vec<PathBuf>,

    /// Write the linked binary here, unless there is an error
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Drop the exports and the `Linkage` capability, as Vulkan demands
    #[arg(long)]
    executable: bool,

    /// How to print the findings
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    levels: Levels,
}

pub fn run(args: Args) -> Outcome {
    args.output.as_deref().map_or(Ok(()), check_output)?;
    let workspace = args.options.workspace(args.levels.clone());
    let inputs = args.modules.iter().map(|path| options::input(path, None));
    let inputs: Vec<_> = inputs.collect::<Result<_, _>>()?;
    terminal::aside(&analysis::load_rules(&workspace, &inputs[..1])?);
    let mut found = Vec::new();
    if let Err(failure) = link(&args, &workspace, &inputs, &mut found) {
        found.extend(failure.0);
    }
    terminal::report(args.format.report(), &analysis::merge(found))
}

/// Refuses standard output, which has the findings, and a name that promises another form.
fn check_output(path: &Path) -> Result<(), Failure> {
    if path == "-" || Form::of(path).is_some_and(|form| form != Form::SpirvBinary) {
        return Err(Failure::message(
            "`link` writes binary SPIR-V to a file: give `-o` a `.spv` file",
        ));
    }
    Ok(())
}

/// Adds the findings to `found`, and writes the output if none is an error. The first module's
/// project gives the rules and their levels.
fn link(
    args: &Args,
    workspace: &Workspace,
    inputs: &[Input],
    found: &mut Vec<Diagnostic>,
) -> Result<(), Failure> {
    let project = workspace.project_of(&inputs[0])?;
    let ruleset = workspace.ruleset(&project)?;
    let mut link = Link::new(&workspace.files, ruleset, inputs, args.options.row_limit)?;
    *found = link.findings(args.format.report().detail())?;
    workspace.levels.deny_warnings(found);
    let mut outputs = Outputs::default();
    if let Some(path) = &args.output
        && Status::of(&*found) == Status::Passed
    {
        let binary = link.binary(match args.executable {
            true => Product::Executable,
            false => Product::Library,
        })?;
        outputs.stage(path, |out| out.write_all(&binary))?;
    }
    outputs.commit()
}
