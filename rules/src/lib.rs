//! The built-in rules, and findings from their rows.
//!
//! [`Rules`] is the compiled program. [`Rules::select`] says which of its relations are wanted, and
//! so which facts a front end must state. [`Analysis`] runs it on one module.

mod analysis;
mod contract;
mod fixes;
mod formats;
mod lint;
mod places;
mod rules;
mod scopes;
mod severity;
mod solver;
mod story;
mod summary;
pub mod tally;
mod template;

pub use analysis::{Analysis, Finding};
pub use fixes::Remedy;
pub use formats::{Formats, title};
pub use lint::{Basis, Lint, summary};
pub use places::Places;
pub use rules::{Loaded, Rules, Selection};
pub use severity::Severity;
pub use shadelog_datalog::{DEFAULT_ROW_LIMIT, Fact, RelationId};
pub use solver::Solving;
pub use story::{Detail, Note, Story};
pub use summary::Summary;
