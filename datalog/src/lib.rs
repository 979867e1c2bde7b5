//! A Datalog engine with proofs, for a subset of Soufflé's language.
//!
//! [`compile`] checks and plans rule files into a [`Program`]. A [`Database`] takes input rows,
//! computes relations when they are asked for, and says why a row holds or why it does not.
//!
//! ```
//! use shadelog_datalog::{Database, Layer, Source, compile};
//!
//! let text = "
//!     .decl edge, path(from: number, to: number)
//!     path(a, b) :- edge(a, b).
//!     path(a, c) :- path(a, b), edge(b, c).";
//! let compiled = compile(&[Source { name: "path.dl", text, layer: Layer::User }]);
//! let program = compiled.program.unwrap();
//! let [edge, path] = ["edge", "path"].map(|name| program.relation_named(name).unwrap().id());
//!
//! let mut database = Database::new(&program);
//! database.load(edge, vec![1, 2, 2, 3]);
//! database.compute(path).unwrap();
//! assert_eq!(database.rows(path).len(), 3);
//! ```

mod check;
mod demand;
mod eval;
mod limits;
mod operator;
mod pattern;
mod plan;
mod program;
mod regex;
mod source;
mod suggest;
mod symbols;
mod syntax;
mod terms;
mod value;

pub use check::{Compiled, compile, extend};
pub use eval::{
    Attempt, Closure, Cost, Database, Derivation, Fact, Functors, Obstacle, Parcel, Reason,
    Returned, Scaffold, Stopped, push_row,
};
pub use limits::DEFAULT_ROW_LIMIT;
pub use pattern::{Blank, Pattern};
pub use program::{
    Annotation, Argument, ArgumentKind, Column, Constructor, Direction, Directive, Interned,
    Primitive, Program, Relation, RelationId, Rule, RuleId, Type, Variable, pack_image,
    unpack_image,
};
pub use source::{Diagnostic, Layer, Level, Source, Span};
pub use suggest::nearest;
pub use symbols::{Symbol, Symbols};
pub use syntax::quote;
pub use value::{Float, Misread, Piece, Record, Value};
