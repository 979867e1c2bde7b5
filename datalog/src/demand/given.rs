//! Relations marked `@[given]`, whose rules leave some columns to their readers. Such a relation is
//! on demand by those columns, and has no mode for all of its rows.

use super::calls::Call;
use super::data::{Columns, select};
use super::modes;
use crate::program::RelationId;
use crate::{Diagnostic, Program};

type Outcome = Result<(), Box<Diagnostic>>;

/// Notes the given columns of the relations that `base` lacks, before their rules are checked.
pub(crate) fn mark_given(program: &mut Program, base: &Program) {
    for index in base.data.relations.len()..program.data.relations.len() {
        if let Ok(Some(columns)) = modes::given(program.relation(RelationId(index as u32))) {
            program.data.relations.edit()[index].given = Columns::new(columns);
        }
    }
}

/// Refuses a stratum that has a given relation, and would have to be computed whole.
pub(super) fn check_stratum(
    program: &Program,
    members: &[RelationId],
    is_on_demand: bool,
) -> Outcome {
    let is_given = |member: &&RelationId| program.data.relations[member.0].is_given();
    let Some(given) = members.iter().find(is_given) else {
        return Ok(());
    };
    let given = program.relation(*given);
    let name = given.name();
    let (span, message) = match members.iter().find(|member| !is_given(member)) {
        Some(&other) => {
            let other = program.relation(other);
            let message = format!("`{}` is recursive with `{name}`", other.name());
            (other.span(), message + ", so it needs `@[given]` too")
        }
        None if is_on_demand => return Ok(()),
        None => (
            given.span(),
            format!("`{name}` is `@[given]`, but cannot be on demand"),
        ),
    };
    Err(Diagnostic::error(span, message).into())
}

/// Refuses an atom that does not give its relation what that needs.
pub(super) fn check_calls(program: &Program, calls: &[Call]) -> Outcome {
    for call in calls.iter().filter(|call| call.columns == 0) {
        let atom = &program.data.literals[call.literal];
        let (relation, given) = (
            program.relation(atom.relation),
            program.data.relations[atom.relation.0].given.bits(),
        );
        if given != 0 {
            let names: Vec<_> = relation.columns().map(|column| column.name).collect();
            let names: Vec<_> = select(given, &names).collect();
            let message = format!(
                "`{}` must be given `{}`",
                relation.name(),
                names.join("`, `")
            );
            let help = "give those values in other atoms of the rule";
            return Err(Diagnostic::error(atom.span, message).help(help).into());
        }
    }
    Ok(())
}
