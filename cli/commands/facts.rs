//! `shadelog facts`

use std::path::{Path, PathBuf};

use shadelog_datalog::Layer;
use shadelog_driver::explain::{Explainer, Topic};
use shadelog_driver::outcome::{Failure, Outcome, Status};

use crate::atomic_write::Outputs;
use crate::datalog::Layout;
use crate::explain::{is_in_schema, open_module};
use crate::options::{self, Levels, Options};

// Of the shared options, those that mean nothing here are hidden.
#[derive(clap::Args)]
#[command(mut_arg("rules", |arg| arg.hide(true)))]
#[command(mut_arg("row_limit", |arg| arg.hide(true)))]
pub struct Args {
    /// A module, or `-` for standard input
    input: PathBuf,

    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    stdin_name: Option<PathBuf>,

    /// Where the `.facts` files, `schema.dl` and the built-in rules go
    #[arg(short = 'D', long, value_name = "DIR")]
    output_dir: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Outcome {
    if args.output_dir == Path::new("-") {
        return Err(Failure::message(
            "`facts` writes to a folder: print one relation with `shadelog query --format tsv`",
        ));
    }
    let workspace = args.options.workspace(Levels::default());
    let input = options::input(&args.input, args.stdin_name.as_deref())?;
    open_module(&workspace, &input, None, Topic::Everything, |explainer| {
        export(explainer, &args.output_dir)
    })
}

fn export(explainer: &mut Explainer, folder: &Path) -> Outcome {
    let program = explainer.program();
    let mut built_in = program
        .sources()
        .filter(|source| source.layer == Layer::BuiltIn);
    let schema = built_in.next().expect("the rules start with the schema");
    let relations = || program.relations().filter(|&it| is_in_schema(it));

    relations().try_for_each(|it| explainer.compute(it.id()))?;

    let mut outputs = Outputs::default();
    for relation in relations() {
        let path = folder.join(format!("{}.facts", relation.name()));
        outputs.stage(&path, |out| {
            Layout::exact().write(out, relation, explainer.database())
        })?;
    }
    outputs.stage(&folder.join(schema.name), |out| {
        writeln!(out, "{}", schema.text)?;
        relations().try_for_each(|it| writeln!(out, ".input {}({})", it.name(), Layout::EXACT))
    })?;
    for source in built_in {
        let name = source.name.trim_start_matches("rules/").replace('/', "-");
        outputs.stage(&folder.join("built-in").join(name), |out| {
            out.write_all(source.text.as_bytes())
        })?;
    }
    outputs.commit()?;
    Ok(Status::Passed)
}
