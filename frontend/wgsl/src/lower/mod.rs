//! From a checked program to facts.

mod assumptions;
mod attributes;
mod declarations;
mod dependence;
mod expressions;
mod gaps;
mod meanings;
mod model;
mod nesting;
pub(crate) mod nodes;
mod origin;
mod spelling;
mod statements;
mod types;
mod typing;
mod written_types;

use shadelog_facts::{Facts, Format, InputError, Module, Relation};

use crate::check::program::Program;
use nodes::Nodes;

pub(crate) fn lower(mut program: Program, mut facts: Facts) -> Result<Module, InputError> {
    let nodes = Nodes::reserve(&program, &mut facts);
    make_room(
        &mut facts,
        program.ast.exprs.len() + program.ast.stmts.len(),
    );
    facts.module_format(Format::Wgsl);
    let mut writer = Writer {
        program: &program,
        nodes: &nodes,
        facts: &mut facts,
    };
    let type_names = writer.types();
    writer.written_types(&type_names);
    writer.declarations();
    writer.gaps();
    writer.assumptions();
    writer.statements();
    writer.expressions();
    writer.typing(&type_names);
    writer.nesting();
    if writer.facts.wants(Relation::Depends) {
        writer
            .dependence()
            .map_err(|fault| fault.locate(&program.sources))?;
    }
    let suppressions = std::mem::take(&mut program.suppressions);
    let errors = std::mem::take(&mut program.errors);
    Ok(Module {
        facts,
        origin: Box::new(origin::Places {
            program,
            nodes,
            type_names,
            surroundings: Default::default(),
        }),
        suppressions,
        errors,
    })
}

/// In a large module, the relations with a row for most expressions are sized at once.
fn make_room(facts: &mut Facts, nodes: usize) {
    use Relation::*;
    if nodes > 4096 {
        let quarters = [
            (Depends, 5),
            (Parent, 4),
            (InFunction, 4),
            (TypeOf, 3),
            (Expression, 3),
            (RefersTo, 2),
            (ViewOf, 1),
        ];
        for (relation, quarters) in quarters {
            facts.expect_rows(relation, nodes * quarters / 4);
        }
    }
}

/// Writes one family of facts after another.
struct Writer<'a> {
    program: &'a Program,
    nodes: &'a Nodes,
    facts: &'a mut Facts,
}
