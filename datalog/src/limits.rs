//! The bounds that turn a runaway program into an error.

/// The rows that rules may derive, unless the caller sets another limit.
pub const DEFAULT_ROW_LIMIT: u32 = 20_000_000;
/// The steps that joins may take, for each row of the limit.
pub(crate) const WORK_PER_ROW: i64 = 30;
/// The bytes of symbols and terms that rules may make, for each row of the limit.
pub(crate) const TEXT_PER_ROW: i64 = 16;
/// A wider row counts against the limit once for each this many columns.
pub(crate) const COLUMNS_PER_ROW: usize = 4;

/// The bytes of the sources that are compiled together.
pub(crate) const SOURCE_BYTES: usize = 32 << 20;
/// The depth of a term, and of a chain of types.
pub(crate) const NESTING: u32 = 200;
/// The columns of a relation, so that a set of them fits a word.
pub(crate) const COLUMNS: usize = 64;
/// The fields of a record or a branch, so that their number fits a byte.
pub(crate) const FIELDS: usize = 255;
/// The depth of a record or a branch that rules make or a file gives.
pub(crate) const TERM_DEPTH: u32 = 100_000;
/// The bytes of one term in an output file. Shared parts can make its text vast.
pub(crate) const TERM_TEXT: usize = 16 << 20;
/// The depth of components, in one another or through instances and bases.
pub(crate) const COMPONENT_NESTING: usize = 100;
/// The rules that one rule's disjunctions and heads multiply out to.
pub(crate) const ALTERNATIVES: usize = 4096;
/// The atoms, constraints and operators of one rule.
pub(crate) const LITERALS: usize = 400;
/// The literals of all rules, once disjunctions are multiplied out.
pub(crate) const PROGRAM_LITERALS: usize = 1_000_000;
/// The pairs of literals that the planner may weigh against each other.
pub(crate) const PLANNING: usize = 50_000_000;
/// The relations on demand that may ask one another in a chain. Any above them are computed whole.
pub(crate) const DEMAND_DEPTH: u32 = 64;
/// The distinct constants of all rules. Those of facts do not count.
pub(crate) const CONSTANTS: usize = 10_000;
/// The mistakes after which a file is not read further.
pub(crate) const DIAGNOSTICS: usize = 500;
/// The variables that one part of a rule can see.
pub(crate) const VARIABLES: usize = 1000;
/// The parameters of a functor. With the functor itself, they are the inputs of one step.
pub const PARAMETERS: usize = 2;
