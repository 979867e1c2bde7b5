//! Lets a scan pass over the rows that a later lookup would turn away.
//!
//! Many rules scan the same new rows, each for the few that another relation has. Testing a bit for
//! each costs a tenth of trying the next step.

use super::cuts::Draft;
use super::{Action, Catalog, Key, Register};
use crate::Program;
use crate::program::RelationId;

/// Gives each scan among `drafts` its sieve, if it can have one. `keys` holds those of the steps.
pub fn add(
    drafts: &mut [Draft],
    keys: &[Key],
    program: &Program,
    catalog: &mut Catalog,
    is_complete: impl Fn(RelationId) -> bool,
) {
    for position in 0..drafts.len() {
        let scan = drafts[position].step;
        if !drafts[position].choice || !matches!(scan.action, Action::Scan | Action::Delta) {
            continue;
        }
        let arity = program.data.relations[scan.relation.0].columns.len();
        let column_of = |register: Register| (0..arity).find(|&it| scan.out.cell(it) == register);
        // What an aggregate's body lacks does not fail the rule, nor the reverse.
        let later = drafts[position + 1..].iter().map(|draft| &draft.step);
        let sieve = later
            .take_while(|step| !matches!(step.action, Action::Begin | Action::Fold))
            .filter(|step| step.action.is_lookup() && !step.negated.is_set())
            .filter(|step| is_complete(step.relation))
            .find_map(|step| {
                let mut keys = keys[step.keys.range()].iter();
                keys.find_map(|key| Some((step.relation, *key, column_of(key.register)?)))
            });
        if let Some((relation, key, column)) = sieve {
            let scan = &mut drafts[position].step;
            (scan.index, scan.detail) = (catalog.index(program, relation, &[key]), column as u32);
        }
    }
}
