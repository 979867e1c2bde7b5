//! The sizes past which a module is refused, and recursion that holds up to them.

/// Tokens in a module and its imports. A 200 kB shader has about 50,000.
pub(crate) const TOKENS: usize = 5_000_000;

/// Levels of an expression. Each operator of a long sum is one, as is a pair of parentheses. Tint allows 512.
pub(crate) const EXPRESSION_DEPTH: u32 = 10_000;

/// Levels of statements within statements. An `else if` adds none. Tint allows 127.
pub(crate) const STATEMENT_DEPTH: u32 = 512;

/// Constants and types that each need the next, and that are declared in the opposite order.
pub(crate) const DECLARATION_DEPTH: u32 = 50_000;

/// Such declarations and the levels of their expressions, all together. Each takes stack.
pub(crate) const RECURSION: u32 = 200_000;

/// Syntax errors and unknown names that are reported of one module.
pub(crate) const ERRORS: usize = 100;

/// Imports with `*` in one module. Each name is sought in all of them.
pub(crate) const WILDCARDS: usize = 256;

/// Steps in building the dependence graph: about the square of each variable's depth, summed.
pub(crate) const FLOW_STEPS: usize = 100_000_000;

/// Nodes of the dependence graph, which grows with variables times the depth of their assignments.
pub(crate) const NODES: usize = 12_000_000;

/// Runs one level of a recursion that is `depth` levels deep, on a new stack if this one runs low.
#[inline]
pub(crate) fn descend<T>(depth: u32, level: impl FnOnce() -> T) -> T {
    // Asking for the stack's size costs a system call, which shallow shaders never need.
    if depth % 32 == 31 {
        stacker::maybe_grow(1 << 20, 8 << 20, level)
    } else {
        level()
    }
}
