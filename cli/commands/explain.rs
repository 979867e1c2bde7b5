//! `shadelog explain`

use shadelog_datalog::{Database, Fact, Layer, Pattern, Source};
use shadelog_driver::input::Form;
use shadelog_driver::outcome::{Failure, Outcome, Status};
use shadelog_driver::project::Ruleset;
use shadelog_rules::Places;

use crate::explain::{Inquiry, Proofs, Target, WhyNot};
use crate::options::{Levels, Options};
use crate::{datalog, terminal};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// A fact such as `path(1, _)`, where `_` matches anything
    #[arg(required_unless_present = "line", conflicts_with = "line")]
    fact: Option<String>,

    /// Explain the findings on this line instead
    #[arg(long, value_name = "N")]
    line: Option<usize>,

    /// Show this many levels of premises, those of `@[quiet]` relations too
    #[arg(long, value_name = "N")]
    depth: Option<usize>,

    /// How to print the proofs
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    levels: Levels,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// A tree, with each fact above its premises
    #[default]
    #[value(alias = "tree")]
    Human,
    /// One JSON document
    Json,
    /// A graph for Graphviz
    Dot,
}

pub fn run(args: Args) -> Outcome {
    let Args {
        mut target,
        fact,
        line,
        depth,
        format,
        options,
        levels,
    } = args;
    let has_no_lines = matches!(
        Form::of(target.path()),
        Some(Form::NagaRon | Form::NagaJson | Form::SpirvBinary)
    );
    if line.is_some() && has_no_lines {
        return Err(Failure::message(
            "findings in naga IR and binary SPIR-V have no line: name a fact, such as `unused_type(_)`",
        ));
    }
    target.near = line;
    let select = |ruleset: &Ruleset| match &fact {
        Some(fact) => {
            // A fact that cannot be read selects nothing, and is refused below.
            let mut empty = Database::new(ruleset.rules.program());
            let pattern = Pattern::parse(fact, &mut empty).ok();
            ruleset.rules.select(pattern.map(|it| it.relation))
        }
        None => (*ruleset.selection).clone(),
    };
    target.open(options, levels, None, select, |inquiry| {
        let facts = match &fact {
            Some(fact) => {
                let pattern = pattern(fact, inquiry)?;
                let facts = inquiry.evaluate(|database| database.matching(&pattern))?;
                if facts.is_empty() {
                    return refute(inquiry, pattern, format);
                }
                facts
            }
            None => findings(
                inquiry,
                &target.path().to_string_lossy(),
                line.unwrap_or_default(),
            )?,
        };
        // A program that reads a proof needs all of it.
        let depth = depth.or((format == Format::Json).then_some(usize::MAX));
        let proofs = Proofs::of(inquiry, &facts, depth)?;
        terminal::print(|out| match format {
            Format::Human => proofs.write_tree(out, inquiry),
            Format::Json => proofs.write_json(out, inquiry),
            Format::Dot => proofs.write_dot(out, inquiry),
        })?;
        Ok(Status::Passed)
    })
}

fn pattern(text: &str, inquiry: &mut Inquiry) -> Result<Pattern, Failure> {
    let places = Places::new([Source {
        name: "<fact>",
        text,
        layer: Layer::Query,
    }]);
    Pattern::parse(text, inquiry.database_mut())
        .map_err(|error| datalog::diagnostic(&places, *error).into())
}

fn findings(inquiry: &mut Inquiry, file: &str, line: usize) -> Result<Vec<Fact>, Failure> {
    let facts = inquiry.findings_at(file, line)?;
    if facts.is_empty() {
        terminal::eprint(|out| writeln!(out, "No enabled lint has a finding on line {line}."));
    }
    Ok(facts)
}

fn refute(inquiry: &mut Inquiry, pattern: Pattern, format: Format) -> Outcome {
    let why_not = WhyNot::of(inquiry, pattern)?;
    match format {
        Format::Human => terminal::print(|out| why_not.write_text(out, inquiry))?,
        Format::Json => terminal::print(|out| why_not.write_json(out, inquiry))?,
        Format::Dot => {
            terminal::eprint(|out| why_not.write_text(out, inquiry));
            terminal::print(|out| writeln!(out, "digraph proof {{}}"))?;
        }
    }
    Ok(Status::Passed)
}
