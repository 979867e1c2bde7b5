//! Turns rules into steps for the machine.

mod code;
mod cuts;
mod emit;
mod estimate;
mod order;
mod shape;
mod sieves;

pub(crate) use code::*;
pub(crate) use emit::{Goal, Plan, plan, plan_in_order};
pub(crate) use estimate::{Size, better_order};
pub(crate) use shape::Shape;

use crate::program::{LiteralKind, RuleId, Trigger};
use crate::{Diagnostic, Program, limits};

/// Plans each rule that `base` lacks: once, or if it is recursive, once for each recursive atom.
pub(crate) fn plan_all(program: &mut Program, base: &Program) -> Result<(), Box<Diagnostic>> {
    let (mut code, mut catalog) = (base.code.clone(), Catalog::default());
    let mut triggers = vec![Vec::new(); program.data.relations.len()];
    let mut effort = 0;
    for id in (base.data.rules.len() as u32..program.data.rules.len() as u32).map(RuleId) {
        let data = &program.data;
        let rule = &data.rules[id.0];
        let head = &data.relations[rule.head.0];
        // As written, such a rule only proves rows.
        if head.is_given() && head.rules.indices().contains(&id.0) {
            continue;
        }
        let stratum = head.stratum;
        let recursive: Vec<_> = (0..)
            .zip(&data.literals[rule.body])
            .filter(|(_, atom)| {
                atom.kind == LiteralKind::Atom && data.relations[atom.relation.0].stratum == stratum
            })
            .collect();
        effort +=
            recursive.len().max(1) * rule.body.len() * (rule.body.len() + rule.variables.len());
        if effort > limits::PLANNING {
            let error = Diagnostic::error(rule.span, "the program is too large to plan");
            return Err(error.help("split its longest rules").into());
        }
        for &(position, atom) in &recursive {
            let steps = plan(program, id, Goal::Delta(position), &mut code, &mut catalog).steps;
            triggers[atom.relation.index()].push(Trigger {
                rule: id,
                plan: steps,
            });
        }
        if recursive.is_empty() {
            let steps = plan(program, id, Goal::All, &mut code, &mut catalog).steps;
            let distinct = Shape::new(program, &code, steps).is_distinct();
            let rule = &mut program.data.rules.edit()[id.index()];
            (rule.plan, rule.distinct) = (steps, distinct.into());
        }
    }
    for (index, triggers) in triggers
        .into_iter()
        .enumerate()
        .skip(base.data.relations.len())
    {
        program.data.relations.edit()[index].triggers = program.data.triggers.add(triggers);
    }
    code.indexes.add(catalog.into_specifications());
    program.code = code;
    Ok(())
}
