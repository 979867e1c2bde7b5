//! Reads the rows that users' rule files ask for with `.input`.

use shadelog_datalog::{Database, Direction, Directive, Layer, Program};
use shadelog_rules::{Places, Rules};

use crate::diagnostic::Diagnostic;
use crate::files::{Files, RealPath};
use crate::outcome::Failure;
use crate::table::{Layout, failure};

/// `rules` with their rows. `paths` are those of the users' files, in order.
pub fn read(
    rules: Rules,
    files: &Files,
    paths: &[&RealPath],
    warnings: &mut Vec<Diagnostic>,
) -> Result<Rules, Failure> {
    if inputs(rules.program()).next().is_none() {
        return Ok(rules);
    }
    rules.with_inputs(|database| {
        let program = database.program();
        let built_in = program
            .sources()
            .take_while(|it| it.layer == Layer::BuiltIn)
            .count();
        let mut faults = Vec::new();
        for input in inputs(program) {
            if input.relation.layer() == Layer::BuiltIn {
                let message = format!(
                    "`{}` is built in, so no file is read for it",
                    input.relation.name()
                );
                let warning = shadelog_datalog::Diagnostic::warning(input.span, message);
                warnings.push(Diagnostic::suspicious_rule(
                    Places::new(program.sources()).error(warning),
                ));
                continue;
            }
            let rule_file = paths[input.relation.span().file as usize - built_in];
            let written_in = (input.span.file as usize)
                .checked_sub(built_in)
                .map_or(rule_file, |at| paths[at]);
            faults.extend(
                read_one(database, &input, files, written_in)
                    .err()
                    .into_iter()
                    .flat_map(|it| it.0),
            );
        }
        faults.is_empty().then_some(()).ok_or(faults.into())
    })
}

fn inputs(program: &Program) -> impl Iterator<Item = Directive<'_>> {
    program
        .directives()
        .filter(|it| it.direction == Direction::Input)
}

fn read_one(
    database: &mut Database,
    input: &Directive,
    files: &Files,
    rule_file: &RealPath,
) -> Result<(), Failure> {
    let program = database.program();
    let refuse = |message: String, help| {
        failure(
            program,
            shadelog_datalog::Diagnostic::error(input.span, message).help(help),
        )
    };
    let layout = Layout::of(input).map_err(|error| failure(program, *error))?;
    let Some(name) = &layout.file else {
        return Err(refuse(
            "a lint's rules cannot read standard input".into(),
            "put the rows in a file",
        ));
    };
    let path = files.locate(&rule_file.with_file_name("").join(name));
    if !files.is_file(&path) {
        let message = format!(
            "there is no file `{}` to read `{}` from",
            files.name(&path),
            input.relation.name()
        );
        return Err(refuse(
            message,
            "it is sought from the folder of the rule file",
        ));
    }
    let source = files.text(&path)?;
    layout.read(
        &source.name,
        &mut source.text.as_bytes(),
        input.relation,
        database,
    )
}
