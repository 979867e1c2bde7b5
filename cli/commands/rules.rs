//! `shadelog rules`

use std::io::{self, Write};

use shadelog_datalog::{Constructor, Layer, Relation, Type};
use shadelog_driver::diagnostic::{Diagnostic, Place};
use shadelog_driver::outcome::{Outcome, Status};
use shadelog_driver::text::escape;
use shadelog_rules::{Lint, Rules, summary};

use crate::explain::is_in_schema;
use crate::options::{Levels, Options};
use crate::terminal;

// Of the shared options, those that mean nothing here are hidden.
#[derive(clap::Args)]
#[command(mut_arg("define", |arg| arg.hide(true)))]
#[command(mut_arg("row_limit", |arg| arg.hide(true)))]
pub struct Args {
    /// A lint, a relation or a type, to show its page
    name: Option<String>,

    #[command(flatten)]
    options: Options,
}

pub fn run(args: Args) -> Outcome {
    let workspace = args.options.workspace(Levels::default());
    let project = workspace.project(workspace.files.working_folder())?;
    let ruleset = workspace.ruleset(&project)?;
    terminal::aside(&ruleset.warnings);
    let (rules, program) = (&ruleset.rules, ruleset.rules.program());
    let Some(name) = args.name else {
        return terminal::print(|out| write_list(out, rules)).map(|()| Status::Passed);
    };

    let relation = rules
        .lint(&name)
        .map(Lint::relation)
        .or_else(|| program.relation_named(&name));
    let page = relation.map(|relation| relation_page(rules, relation));
    let page = page
        .or_else(|| program.types().find(|of| of.name() == name).map(type_page))
        .ok_or_else(|| {
            let names = program
                .relations()
                .map(Relation::name)
                .chain(program.types().map(Type::name));
            Diagnostic::invalid(
                Place::Nowhere,
                format!("there is no lint, relation or type called `{name}`"),
            )
            .with_help("`shadelog rules` lists them")
            .suggest(&name, names)
        })?;
    terminal::print(|out| {
        join(page)
            .lines()
            .try_for_each(|line| writeln!(out, "{}", escape(line)))
    })?;
    Ok(Status::Passed)
}

fn write_list(out: &mut dyn Write, rules: &Rules) -> io::Result<()> {
    let mut lints: Vec<_> = rules.lints().collect();
    lints.sort_by_key(|lint| lint.name());
    let width = lints
        .iter()
        .map(|lint| lint.name().len())
        .max()
        .unwrap_or(0)
        .min(40);
    writeln!(out, "Lints")?;
    for lint in lints {
        let level = if lint.is_on_by_default() {
            lint.severity().word()
        } else {
            "off"
        };
        writeln!(
            out,
            "  {:width$}  {level:7}  {}",
            lint.name(),
            escape(&lint.summary())
        )?;
    }

    let readable = |relation: &Relation| relation.is_public() || relation.layer() == Layer::User;
    let relations = rules
        .program()
        .relations()
        .filter(readable)
        .filter(|&relation| Lint::of(relation).is_none());
    let (facts, derived): (Vec<_>, Vec<_>) =
        relations.partition(|&relation| is_in_schema(relation));
    for (heading, relations) in [
        ("Facts about a module", facts),
        ("Relations that rules derive", derived),
    ] {
        writeln!(out, "\n{heading}")?;
        for relation in relations {
            writeln!(out, "  {}", relation.signature())?;
            if !relation.doc().is_empty() {
                writeln!(out, "      {}", escape(&summary(relation.doc())))?;
            }
        }
    }
    writeln!(
        out,
        "\n`shadelog rules NAME` shows the page of a lint, a relation or a type."
    )
}

/// The `sections` of a page as one text.
pub fn join(mut sections: Vec<String>) -> String {
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}

pub fn relation_page(rules: &Rules, relation: Relation) -> Vec<String> {
    let source = rules.program().source(relation.span().file);
    let formats = format!("Formats: {}.", rules.formats(relation));
    let declared = format!(
        "Declared at {}:{}.",
        source.name,
        source.position(relation.span().start).0
    );
    let column = |column: shadelog_datalog::Column| {
        let listed =
            (column.of.values().len() > 0).then(|| format!("\n    One of {}.", values(column.of)));
        format!(
            "- {}: {}. {}",
            column.name,
            column.of.name(),
            summary(column.doc)
        )
        .trim_end()
        .to_owned()
            + &listed.unwrap_or_default()
    };
    let (doc, columns) = (
        relation.doc().to_owned(),
        relation
            .columns()
            .map(column)
            .collect::<Vec<_>>()
            .join("\n"),
    );
    match Lint::of(relation) {
        Some(lint) => {
            let default = if lint.is_on_by_default() { "on" } else { "off" };
            let title = format!(
                "# {} ({}, {default} by default)",
                lint.name(),
                lint.severity().word()
            );
            let settings = ["message", "help", "since"]
                .map(|key| lint.setting(key).map(|text| format!("{key}: {text}\n")));
            let fixes = rules.remedies(lint);
            let fixes = fixes.map(|it| format!("{} fix: {}\n", it.safety().word(), it.title()));
            let settings: String = settings.into_iter().flatten().chain(fixes).collect();
            vec![
                title,
                doc,
                formats,
                format!("{settings}relation: {}", relation.signature()),
                declared,
            ]
        }
        None => {
            let private = !relation.is_public() && relation.layer() == Layer::BuiltIn;
            let warning = if private {
                "Private: queries may name it, rule files may not, and it may change."
            } else {
                ""
            };
            vec![
                format!("# {}", relation.signature()),
                doc,
                columns,
                if private { String::new() } else { formats },
                warning.to_owned(),
                declared,
            ]
        }
    }
}

pub fn type_page(of: Type) -> Vec<String> {
    let parent = of
        .parent()
        .map_or(String::new(), |parent| format!(" <: {}", parent.name()));
    vec![
        format!("# {}{parent}", of.name()),
        of.doc().to_owned(),
        values(of),
        of.constructors()
            .map(constructor)
            .collect::<Vec<_>>()
            .join("\n"),
    ]
}

fn constructor(it: Constructor) -> String {
    format!("- {} {}", it.signature(), summary(it.doc()))
        .trim_end()
        .to_owned()
}

fn values(of: Type) -> String {
    of.values()
        .map(shadelog_datalog::quote)
        .collect::<Vec<_>>()
        .join(", ")
}
