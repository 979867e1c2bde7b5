//! `shadelog link`

use std::path::{Path, PathBuf};

use crate::analysis::{self, Link};
use crate::diagnostic::Diagnostic;
use crate::input::{Form, Input};
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Outputs;
use crate::project::{Levels, Options, Workspace};
use crate::report::{self, Format};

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
    let workspace = Workspace::new(args.options.clone(), args.levels.clone());
    let inputs = Vec::from_iter(args.modules.iter().map(|path| Input::named(path, None)));
    analysis::load_rules(&workspace, &inputs[..1])?;
    let mut found = Vec::new();
    if let Err(failure) = link(&args, &workspace, &inputs, &mut found) {
        found.extend(failure.0);
    }
    report::print(args.format, &analysis::merge(found))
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
    let project = workspace.project(&workspace.files.locate(&inputs[0].path).folder())?;
    let mut link = Link::new(workspace.ruleset(&project)?, inputs, args.options.row_limit)?;
    *found = link.findings(args.format.detail())?;
    analysis::deny_warnings(&workspace.levels, found);
    let mut outputs = Outputs::default();
    if let Some(path) = &args.output
        && Status::of(&*found) == Status::Passed
    {
        let binary = link.binary()?;
        outputs.stage(path, |out| out.write_all(&binary))?;
    }
    outputs.commit()
}
