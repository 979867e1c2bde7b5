//! `shadelog facts`

use std::path::PathBuf;

use shadelog_datalog::Layer;

use crate::inquiry::Target;
use crate::outcome::{Failure, Outcome, Status};
use crate::output::Outputs;
use crate::plain::Layout;
use crate::project::{Levels, Options, Ruleset};

#[derive(clap::Args)]
#[command(mut_arg("fact_dir", |arg| arg.hide(true)), mut_arg("input", |arg| arg.help("A module, or `-` for standard input")))]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// Where the `.facts` files, `schema.dl` and the built-in rules go
    #[arg(short = 'D', long, value_name = "DIR")]
    output_dir: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Outcome {
    let select = |ruleset: &Ruleset| ruleset.rules.select_all();
    args.target
        .open(args.options, Levels::default(), None, select, |inquiry| {
            let program = inquiry.program();
            let mut built_in = program
                .sources()
                .filter(|source| source.layer == Layer::BuiltIn);
            let schema = built_in
                .next()
                .ok_or_else(|| Failure::message("`facts` takes a module, not a `.dl` program"))?;
            let relations = || {
                program
                    .relations()
                    .filter(|relation| relation.span().file == 0)
            };

            let mut outputs = Outputs::default();
            for relation in relations() {
                let path = args.output_dir.join(format!("{}.facts", relation.name()));
                outputs.stage(&path, |out| {
                    Layout::exact().write(out, relation, inquiry.database())
                })?;
            }
            outputs.stage(&args.output_dir.join(schema.name), |out| {
                writeln!(out, "{}", schema.text)?;
                relations().try_for_each(|relation| {
                    writeln!(out, ".input {}({})", relation.name(), Layout::EXACT)
                })
            })?;
            for source in built_in {
                let name = source.name.trim_start_matches("rules/").replace('/', "-");
                outputs.stage(&args.output_dir.join("built-in").join(name), |out| {
                    out.write_all(source.text.as_bytes())
                })?;
            }
            outputs.commit()?;
            Ok(Status::Passed)
        })
}
