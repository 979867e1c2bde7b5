//! The records that a program is made of.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::{Inputs, List, Pool, Shelf, Text, pools, records};
use crate::demand::{Columns, Extent, Firing, Mode, Request, Schedule};
use crate::operator::Operator;
use crate::plan::Step;
use crate::{Layer, Span};

pools! {
    struct Data {
        files: Pool<FileData>,
        types: Pool<TypeData>,
        constructors: Pool<ConstructorData>,
        /// The words of the terms that the program writes out.
        terms: Pool<u32>,
        relations: Pool<RelationData>,
        columns: Pool<ColumnData>,
        facts: Pool<FactData>,
        cells: Pool<u32>,
        texts: Pool<Text>,
        /// In a stored program, the text of each symbol.
        symbols: Pool<Text>,
        rules: Pool<RuleData>,
        literals: Shelf<Literal>,
        operands: Shelf<Operand>,
        variables: Shelf<VariableData>,
        /// Each has the register of the same number.
        constants: Pool<Constant>,
        annotations: Pool<AnnotationData>,
        arguments: Pool<ArgumentData>,
        directives: Pool<DirectiveData>,
        strata: Pool<Stratum>,
        triggers: Pool<Trigger>,
        modes: Pool<Mode>,
        requests: Pool<Request>,
        firings: Pool<Firing>,
        relation_ids: Pool<RelationId>,
        rule_ids: Pool<RuleId>,
        type_ids: Pool<TypeId>,
    }
}

records! {
    struct FileData {
        name: Text,
        text: Text,
        layer: Layer,
        /// If so, a program that extends this one may parse it again to instantiate them.
        has_components: Flag,
    }

    struct TypeData {
        name: Text,
        span: Span,
        doc: Text,
        primitive: Primitive,
        /// The least type that holds all of this one's values. A primitive is its own.
        parent: TypeId,
        values: List<Text>,
        /// Its `@[others]` and `@[respell]`, which say more about its strings.
        hints: List<AnnotationData>,
        /// A record has one, and an algebraic type one for each branch.
        constructors: List<ConstructorData>,
        public: Flag,
        /// Its shape, kept for the checker of a program that extends this one.
        lineage: List<TypeId>,
        nodes: List<TypeId>,
    }

    /// A way to write a value: `[…]`, `$Name(…)` or `@name(…)`.
    struct ConstructorData {
        form: Form,
        /// Empty for a record.
        name: Text,
        span: Span,
        doc: Text,
        public: Flag,
        of: TypeId,
        fields: List<ColumnData>,
        /// The value of a named constant, or a branch's position among its type's, by name.
        cell: u32,
    }

    struct RelationData {
        name: Text,
        span: Span,
        doc: Text,
        columns: List<ColumnData>,
        annotations: List<AnnotationData>,
        public: Flag,
        equivalence: Flag,
        facts: List<FactData>,
        rules: List<RuleData>,
        /// What its rules name, in their bodies or in `@[ask]`.
        reads: List<RelationId>,
        stratum: u32,
        /// What to run when it gains rows.
        triggers: List<Trigger>,
        extent: Extent,
        /// The ways in which other strata can ask for its rows, if it is on demand.
        modes: List<Mode>,
        /// The columns of its `@[given]`. The keys of such a relation have all of theirs.
        given: Columns,
    }

    struct ColumnData {
        name: Text,
        doc: Text,
        of: TypeId,
        /// The same values by another name, which knows what strings they are: its `@[like]`.
        like: TypeId,
    }

    /// A row written out in the program.
    struct FactData {
        span: Span,
        cells: List<u32>,
    }

    /// One head and one conjunction.
    struct RuleData {
        span: Span,
        head: RelationId,
        arguments: List<Operand>,
        body: List<Literal>,
        /// How many literals of `body` were written there. The rest compute the head.
        written: u32,
        variables: List<VariableData>,
        annotations: List<AnnotationData>,
        /// The inputs without whose rows it gives none, however deep below it they are read.
        needs: Inputs,
        /// The relations of lower strata that must have rows, in written order.
        gates: List<RelationId>,
        /// Those that it negates or aggregates.
        consults: List<RelationId>,
        /// Empty if the rule is recursive: then its plans are triggers.
        plan: List<Step>,
        /// Whether `plan` never gives the same row twice.
        distinct: Flag,
        /// What it asks once of the relations on demand, which are not among its gates.
        requests: List<Request>,
    }

    /// A part of a body. Expressions are flattened, so that each operator is a literal.
    struct Literal {
        kind: LiteralKind,
        operator: Operator,
        relation: RelationId,
        operands: List<Operand>,
        body: List<Literal>,
        /// The whole atom or constraint that this is part of.
        span: Span,
    }

    struct VariableData {
        /// Empty if only a part of the rule can see it.
        name: Text,
        of: TypeId,
    }

    struct Constant {
        primitive: Primitive,
        cell: u32,
    }

    struct AnnotationData {
        key: Text,
        span: Span,
        readable: Flag,
        arguments: List<ArgumentData>,
        /// The atom of an `@[ask]`.
        asked: List<Literal>,
    }

    struct ArgumentData {
        name: Text,
        kind: ArgumentKind,
        text: Text,
        span: Span,
    }

    struct DirectiveData {
        direction: Direction,
        relation: RelationId,
        span: Span,
        parameters: List<ArgumentData>,
    }

    /// Relations that depend on one another.
    struct Stratum {
        relations: List<RelationId>,
        /// The rules that read only lower strata.
        base: List<RuleId>,
        recursive: List<RuleId>,
        /// Whether it is built in, and has the same rows whatever the input.
        constant: Flag,
        /// Whether any of its relations has facts.
        states_facts: Flag,
        /// The inputs without whose rows none of its relations has any.
        needs: Inputs,
        demand: Schedule,
    }

    /// A recursive rule, planned to start from the new rows of one of its atoms.
    struct Trigger {
        rule: RuleId,
        plan: List<Step>,
    }
}

impl RelationData {
    /// Whether all of its rows come from outside.
    pub fn is_input(&self) -> bool {
        self.rules.is_empty()
            && self.facts.is_empty()
            && !self.equivalence.is_set()
            && !self.grows()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub(crate) enum Form {
    Record,
    Branch,
    Constant,
    /// A function of the host, whose name starts with `@`.
    Functor,
    /// A constant whose value is not worked out yet, or is in error.
    Undefined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub(crate) enum LiteralKind {
    /// The operands are the columns.
    Atom,
    Negation,
    /// A constraint on two operands.
    Test,
    /// The first operand is the operator applied to the others.
    Compute,
    /// The operands are the result, the target, and the outer variables that the body uses.
    Aggregate,
}

/// A variable of a rule, a constant of the program, or `_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Operand(u32);

impl Operand {
    pub const ANY: Self = Self(u32::MAX);
    const CONSTANT: u32 = 1 << 31;

    pub fn of_variable(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn of_constant(index: usize) -> Self {
        Self(index as u32 | Self::CONSTANT)
    }

    pub fn variable(self) -> Option<usize> {
        (self.0 < Self::CONSTANT).then_some(self.0 as usize)
    }

    pub fn constant(self) -> Option<u32> {
        (self.0 >= Self::CONSTANT && self != Self::ANY).then(|| self.0 - Self::CONSTANT)
    }
}

/// A `bool` that is a whole word, so that records need no padding.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flag(u32);

impl Flag {
    pub fn is_set(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    fn from(set: bool) -> Self {
        Self(set.into())
    }
}

/// Names a relation of a program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct RelationId(pub(crate) u32);

impl RelationId {
    /// The relation at a position in [`Program::relations`](super::Program::relations).
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its position in [`Program::relations`](super::Program::relations).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names a rule of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct RuleId(pub(crate) u32);

impl RuleId {
    /// Its position in [`Program::rules`](super::Program::rules).
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct TypeId(pub u32);

impl From<Primitive> for TypeId {
    fn from(primitive: Primitive) -> Self {
        Self(primitive as u32)
    }
}

/// What the cells of a column hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum Primitive {
    /// The bits of an `i32`.
    Number,
    /// A [`Symbol`](crate::Symbol).
    Symbol,
    /// A `u32`.
    Unsigned,
    /// The bits of an `f32`.
    Float,
    /// A record or a branch of an algebraic type. Equal terms are one cell, and `nil` is 0.
    Record,
}

impl Primitive {
    /// Whether arithmetic works on it.
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Unsigned | Self::Float)
    }
}

/// What a directive does with its relation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum Direction {
    /// Reads its rows.
    Input,
    /// Writes its rows.
    Output,
    /// Prints how many rows it has.
    PrintSize,
}

/// The form of an annotation's or a directive's argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit, CheckedBitPattern)]
#[repr(u32)]
pub enum ArgumentKind {
    /// Text in quotes.
    String,
    /// A bare name.
    Word,
    /// Anything else.
    Other,
}
