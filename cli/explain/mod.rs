//! What `query`, `explain` and `facts` ask about, and how proofs are printed.

pub mod proof;
mod target;
pub mod why_not;

pub use target::{Target, open_module};

/// Whether `relation` holds facts about a module. The schema is the first file of the rules.
pub fn is_in_schema(relation: shadelog_datalog::Relation) -> bool {
    relation.span().file == 0
}
