//! The solver, against plain evaluation and on the conditions that it is made for.

mod expression;
mod loops;
mod random;
mod shapes;
