//! `shadelog explain`

use shadelog_datalog::Fact;
use shadelog_driver::explain::{Explainer, Proofs, Topic, Verdict, WhyNot};
use shadelog_driver::input::Form;
use shadelog_driver::outcome::{Failure, Outcome, Status};

use crate::explain::{Target, proof, why_not};
use crate::options::{Levels, Options};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// A fact such as `path(1, _)`, where `_` matches anything and `LINE:COLUMN` is a node
    #[arg(required_unless_present = "line", conflicts_with = "line")]
    fact: Option<String>,

    /// Explain the findings on this line instead
    #[arg(long, value_name = "N")]
    line: Option<usize>,

    /// Show this many levels of premises, and fold none of them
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
    let may_lack_lines = matches!(
        Form::of(target.path()),
        Some(Form::NagaRon | Form::NagaJson | Form::SpirvBinary)
    );
    target.near = line;
    let topic = fact.as_deref().map_or(Topic::Findings, Topic::Fact);
    target.open(options, levels, topic, |explainer| {
        let facts = match &fact {
            Some(fact) => match explainer.verdict(fact, depth)? {
                Verdict::Holds(facts) => facts,
                Verdict::Fails(why_not) => return refute(&why_not, depth.is_some(), format),
            },
            None => findings(explainer, line.unwrap_or_default(), may_lack_lines)?,
        };
        // A program that reads a proof needs all of it.
        let depth = depth.or((format == Format::Json).then_some(usize::MAX));
        let proofs = Proofs::of(explainer, &facts, depth)?;
        terminal::print(|out| match format {
            Format::Human => proof::write_tree(&proofs, out, explainer),
            Format::Json => proof::write_json(&proofs, out, explainer),
            Format::Dot => proof::write_dot(&proofs, out, explainer),
        })?;
        Ok(Status::Passed)
    })
}

fn findings(
    explainer: &mut Explainer,
    line: usize,
    may_lack_lines: bool,
) -> Result<Vec<Fact>, Failure> {
    let facts = explainer.findings_at(line, None, None)?;
    if facts.is_empty() && may_lack_lines {
        return Err(Failure::message(
            "findings in naga IR, and in binary SPIR-V without debug information, have no line, \
             and none is on this one: name a fact, such as `unused_type(_)`",
        ));
    }
    if facts.is_empty() {
        terminal::eprint(|out| writeln!(out, "No enabled lint has a finding on line {line}."));
    }
    Ok(facts)
}

fn refute(reasons: &WhyNot, is_whole: bool, format: Format) -> Outcome {
    match format {
        Format::Human => terminal::print(|out| why_not::write_text(reasons, is_whole, out))?,
        Format::Json => terminal::print(|out| why_not::write_json(reasons, out))?,
        Format::Dot => {
            terminal::eprint(|out| why_not::write_text(reasons, is_whole, out));
            terminal::print(|out| writeln!(out, "digraph proof {{}}"))?;
        }
    }
    Ok(Status::Passed)
}
