//! `shadelog compact`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use shadelog_driver::analysis::findings;
use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::input::{Document, Form};
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::Level;
use shadelog_facts::InputError;
use shadelog_naga::{Encoding, Ir};
use shadelog_native::Disk;
use shadelog_rules::{Analysis, Rules};

use crate::atomic_write::Outputs;
use crate::options::{self, Format};
use crate::terminal;

/// The lints whose findings leave a module with no meaning to keep.
const BROKEN_HANDLES: [&str; 3] = ["dangling_handle", "forward_reference", "handle_cycle"];

#[derive(clap::Args)]
pub struct Args {
    /// A naga module, as `.ron` or `.json`
    module: PathBuf,

    /// Where to write the result, or `-`. It takes the form that its extension names, else MODULE's
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,

    /// How to print the findings that keep the module from being compacted
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

enum Compaction {
    Done(Box<Ir>),
    Refused(Vec<Diagnostic>),
}

pub fn run(args: Args) -> Outcome {
    let chosen = encoding_of(&args.output)?;
    // Standard output that is meant for the module gets no report of success or of bad input.
    let prints_module = args.output == Path::new("-");
    match write_compacted(&args, chosen) {
        Ok(broken) if broken.is_empty() && prints_module => Ok(Status::Passed),
        Ok(broken) => {
            let status = terminal::report(args.format.report(), &broken)?;
            if !broken.is_empty() {
                let remark = "The module has broken handles, so nothing was written.";
                terminal::eprint(|out| writeln!(out, "{remark}"));
            }
            Ok(status)
        }
        Err(failure) if prints_module => Err(failure),
        Err(failure) => terminal::report(args.format.report(), &failure.0),
    }
}

/// The form that the extension of `output` asks for, if it asks for any.
fn encoding_of(output: &Path) -> Result<Option<Encoding>, Failure> {
    match Form::of(output) {
        None => Ok(None),
        Some(Form::NagaRon) => Ok(Some(Encoding::Ron)),
        Some(Form::NagaJson) => Ok(Some(Encoding::Json)),
        Some(_) => Err(Failure::message(
            "`compact` writes naga IR: give `-o` a `.ron` or `.json` file",
        )),
    }
}

/// Writes the result, or else gives the broken handles.
fn write_compacted(args: &Args, chosen: Option<Encoding>) -> Result<Vec<Diagnostic>, Failure> {
    let input = options::input(&args.module, None)?;
    let Document::Naga(source, encoding) = input.read(&Disk)? else {
        let fault = Diagnostic::invalid(Place::File(input.name), "this is not a naga module");
        return Err(fault
            .with_help("`compact` reads naga IR as `.ron` or `.json`")
            .into());
    };
    let compaction = shadelog_naga::read(&source, encoding)
        .map_err(Box::new)
        .and_then(|ir| compact(&input.name, &Arc::new(ir), args.format))
        .map_err(|error| Failure::refusal(&input.name, vec![*error]))?;
    let ir = match compaction {
        Compaction::Done(ir) => ir,
        Compaction::Refused(broken) => return Ok(broken),
    };
    let text = ir
        .write(chosen.unwrap_or(encoding))
        .map_err(|error| Diagnostic {
            help: error.help.map(str::to_owned),
            ..Diagnostic::invalid(Place::File(input.name), error.message)
        })?;
    write(&args.output, &text)?;
    Ok(Vec::new())
}

fn compact(name: &str, ir: &Arc<Ir>, format: Format) -> Result<Compaction, Box<InputError>> {
    let rules = Rules::built_in();
    let lints = BROKEN_HANDLES.map(|name| rules.lint(name).expect("the lint is built in"));
    let live = rules
        .built_in_relation("live")
        .expect("the relation is built in")
        .id();
    let selection = rules.select(lints.map(|lint| lint.id()).into_iter().chain([live]));
    let module = shadelog_naga::lower(name, ir, selection.wanted())?;
    let mut is_live = vec![false; module.facts.node_count()];
    let mut analysis = Analysis::new(&rules, &selection, module);

    let lints = lints.into_iter().map(|lint| (lint, Level::On));
    let broken = findings::of_all(lints, &mut analysis, name, format.report().detail())?;
    if !broken.is_empty() {
        return Ok(Compaction::Refused(broken));
    }
    for (_, row) in analysis.rows(live)? {
        is_live[row[0] as usize] = true;
    }
    let compacted = shadelog_naga::compact(ir, |node| is_live[node.0 as usize])?;
    Ok(Compaction::Done(compacted.into()))
}

fn write(path: &Path, text: &str) -> Result<(), Failure> {
    if path == "-" {
        return terminal::print(|out| out.write_all(text.as_bytes()));
    }
    let mut outputs = Outputs::default();
    outputs.stage(path, |out| out.write_all(text.as_bytes()))?;
    outputs.commit()
}
