//! The parts of a program, as callers see them.

use super::*;

/// A declared relation.
#[derive(Clone, Copy)]
pub struct Relation<'p> {
    program: &'p Program,
    id: RelationId,
    data: &'p RelationData,
}

impl<'p> Relation<'p> {
    pub(super) fn new(program: &'p Program, id: RelationId) -> Self {
        Self {
            program,
            id,
            data: &program.data.relations[id.0],
        }
    }

    /// Its id.
    pub fn id(self) -> RelationId {
        self.id
    }

    /// Its name, which relations of other files may have too.
    pub fn name(self) -> &'p str {
        self.program.str(self.data.name)
    }

    /// The place of its name in its declaration.
    pub fn span(self) -> Span {
        self.data.span
    }

    /// The layer of the file that declares it.
    pub fn layer(self) -> Layer {
        self.program.data.files[self.data.span.file].layer
    }

    /// Its doc comment.
    pub fn doc(self) -> &'p str {
        self.program.str(self.data.doc)
    }

    /// Whether it is marked `@[public]` or `@[lint]`.
    pub fn is_public(self) -> bool {
        self.data.public.is_set()
    }

    /// Whether the program gives it no rows.
    pub fn is_input(self) -> bool {
        self.data.is_input()
    }

    /// The relations that its rules name.
    pub fn reads(self) -> impl Iterator<Item = Relation<'p>> {
        let ids = self.program.data.relation_ids[self.data.reads].iter();
        ids.map(move |&id| self.program.relation(id))
    }

    /// Whether it is declared `eqrel`.
    pub fn is_equivalence(self) -> bool {
        self.data.equivalence.is_set()
    }

    /// Whether the program writes out rows of it.
    pub fn has_facts(self) -> bool {
        !self.data.facts.is_empty()
    }

    /// Whether it depends on itself.
    pub fn is_recursive(self) -> bool {
        !self.program.data.strata[self.data.stratum]
            .recursive
            .is_empty()
    }

    /// Its columns.
    pub fn columns(self) -> impl ExactSizeIterator<Item = Column<'p>> + Clone {
        Column::all(self.program, self.data.columns)
    }

    /// Its name and columns, as they are declared.
    pub fn signature(self) -> String {
        format!("{}({})", self.name(), Column::list(self.columns()))
    }

    /// The annotations on its declaration.
    pub fn annotations(self) -> impl Iterator<Item = Annotation<'p>> {
        Annotation::all(self.program, self.data.annotations)
    }

    /// The first annotation with this key.
    pub fn annotation(self, key: &str) -> Option<Annotation<'p>> {
        self.annotations()
            .find(|annotation| annotation.key() == key)
    }

    /// The rules that give it rows, in written order.
    pub fn rules(self) -> impl Iterator<Item = Rule<'p>> {
        self.data
            .rules
            .indices()
            .map(move |id| self.program.rule(RuleId(id)))
    }
}

/// A column of a relation, or a field of a term.
#[derive(Clone, Copy)]
pub struct Column<'p> {
    /// Its name.
    pub name: &'p str,
    /// Its doc comment.
    pub doc: &'p str,
    /// Its type.
    pub of: Type<'p>,
}

impl<'p> Column<'p> {
    pub(super) fn all(
        program: &'p Program,
        list: List<ColumnData>,
    ) -> impl ExactSizeIterator<Item = Self> + Clone {
        program.data.columns[list].iter().map(move |column| Self {
            name: program.str(column.name),
            doc: program.str(column.doc),
            of: Type::new(program, column.of),
        })
    }

    /// `columns` as they are declared, without their brackets.
    pub(super) fn list(columns: impl Iterator<Item = Self>) -> String {
        let declared = |column: Self| format!("{}: {}", column.name, column.of.name());
        columns.map(declared).collect::<Vec<_>>().join(", ")
    }
}

/// A primitive or declared type.
#[derive(Clone, Copy)]
pub struct Type<'p> {
    program: &'p Program,
    id: TypeId,
}

impl<'p> Type<'p> {
    pub(crate) fn new(program: &'p Program, id: TypeId) -> Self {
        Self { program, id }
    }

    fn data(self) -> &'p TypeData {
        &self.program.data.types[self.id.0]
    }

    /// Its name.
    pub fn name(self) -> &'p str {
        self.program.str(self.data().name)
    }

    /// Its doc comment.
    pub fn doc(self) -> &'p str {
        self.program.str(self.data().doc)
    }

    /// Whether it is marked `@[public]`.
    pub fn is_public(self) -> bool {
        self.data().public.is_set()
    }

    /// What its values are.
    pub fn primitive(self) -> Primitive {
        self.data().primitive
    }

    /// The least other type that holds all of its values.
    pub fn parent(self) -> Option<Self> {
        let id = self.data().parent;
        (id != self.id).then_some(Self { id, ..self })
    }

    /// Whether it has values of its own, unlike an alias or a union.
    pub fn is_distinct(self) -> bool {
        self.program.data.type_ids[self.data().nodes] == [self.id]
    }

    /// Whether all of its values are values of `other`.
    pub fn is_within(self, other: Self) -> bool {
        std::iter::successors(Some(self), |of| of.parent()).any(|of| of.id == other.id)
    }

    /// The one constructor of a record, or the branches of an algebraic type.
    pub fn constructors(self) -> impl ExactSizeIterator<Item = Constructor<'p>> + Clone {
        let all = self.data().constructors.indices();
        all.map(move |id| Constructor::new(self.program, id))
    }

    /// What its `@[values]` lists.
    pub fn values(self) -> impl ExactSizeIterator<Item = &'p str> {
        let program = self.program;
        program.data.texts[self.data().values]
            .iter()
            .map(|&text| program.str(text))
    }
}

/// One head of a written rule, with one alternative of its body.
#[derive(Clone, Copy)]
pub struct Rule<'p> {
    program: &'p Program,
    id: RuleId,
    data: &'p RuleData,
}

impl<'p> Rule<'p> {
    pub(super) fn new(program: &'p Program, id: RuleId) -> Self {
        Self {
            program,
            id,
            data: &program.data.rules[id.0],
        }
    }

    /// Its id.
    pub fn id(self) -> RuleId {
        self.id
    }

    /// The written rule.
    pub fn span(self) -> Span {
        self.data.span
    }

    /// The relation that it gives rows.
    pub fn head(self) -> Relation<'p> {
        self.program.relation(self.data.head)
    }

    /// The annotations on its head.
    pub fn annotations(self) -> impl Iterator<Item = Annotation<'p>> {
        Annotation::all(self.program, self.data.annotations)
    }

    /// Its named variables, less those of aggregates.
    pub fn variables(self) -> impl Iterator<Item = Variable<'p>> {
        let program = self.program;
        let all = program.data.variables[self.data.variables]
            .iter()
            .enumerate();
        all.filter(|(_, data)| !data.name.is_empty())
            .map(move |(index, data)| Variable {
                name: program.str(data.name),
                of: Type::new(program, data.of),
                index,
            })
    }

    /// The relations of its positive atoms.
    pub fn premises(self) -> impl Iterator<Item = RelationId> + 'p {
        let body = self.program.data.literals[self.data.body].iter();
        body.filter(|literal| literal.kind == LiteralKind::Atom)
            .map(|atom| atom.relation)
    }

    /// The cells of the constants that its positive atoms of `relation` name.
    pub fn constants_given(self, relation: RelationId) -> impl Iterator<Item = u32> + 'p {
        let data = &self.program.data;
        let body = data.literals[self.data.body].iter();
        body.filter(move |it| it.kind == LiteralKind::Atom && it.relation == relation)
            .flat_map(|atom| &data.operands[atom.operands])
            .filter_map(|operand| Some(data.constants[operand.constant()?].cell))
    }

    /// The places of its negations and constraints.
    pub fn conditions(self) -> Vec<Span> {
        let body = &self.program.data.literals[self.data.body][..self.data.written as usize];
        let parts = body.chunk_by(|a, b| a.span == b.span);
        let last = parts.filter_map(<[_]>::last);
        last.filter(|last| last.kind != LiteralKind::Atom)
            .map(|last| last.span)
            .collect()
    }
}

/// A variable of a rule.
#[derive(Clone, Copy)]
pub struct Variable<'p> {
    /// Its name.
    pub name: &'p str,
    /// The narrowest type that the rule gives it.
    pub of: Type<'p>,
    /// Where a [`Derivation`](crate::Derivation) holds its value.
    pub index: usize,
}

/// An `@[key]` or `@[key(arguments)]`.
#[derive(Clone, Copy)]
pub struct Annotation<'p> {
    program: &'p Program,
    pub(crate) data: &'p AnnotationData,
}

impl<'p> Annotation<'p> {
    fn all(program: &'p Program, list: List<AnnotationData>) -> impl Iterator<Item = Self> {
        program.data.annotations[list]
            .iter()
            .map(move |data| Self { program, data })
    }

    /// Its key.
    pub fn key(self) -> &'p str {
        self.program.str(self.data.key)
    }

    /// Its place.
    pub fn span(self) -> Span {
        self.data.span
    }

    /// Whether it has one of those two forms. Soufflé allows any balanced tokens.
    pub fn is_readable(self) -> bool {
        self.data.readable.is_set()
    }

    /// Its arguments.
    pub fn arguments(self) -> impl Iterator<Item = Argument<'p>> {
        Argument::all(self.program, self.data.arguments)
    }

    /// The first argument written `name = …`, or the first without a name if `name` is empty.
    pub fn argument(self, name: &str) -> Option<Argument<'p>> {
        self.arguments().find(|argument| argument.name == name)
    }

    /// The relation that an `@[ask]` names.
    pub fn asked(self) -> Option<RelationId> {
        self.program.data.literals[self.data.asked]
            .first()
            .map(|atom| atom.relation)
    }
}

/// A `value` or `name = value` of an annotation or a directive.
#[derive(Clone, Copy)]
pub struct Argument<'p> {
    /// Empty if it has none.
    pub name: &'p str,
    /// The form of the value.
    pub kind: ArgumentKind,
    /// The value, without quotes and escapes.
    pub text: &'p str,
    /// The place of the whole argument.
    pub span: Span,
}

impl<'p> Argument<'p> {
    fn all(program: &'p Program, list: List<ArgumentData>) -> impl Iterator<Item = Self> {
        program.data.arguments[list].iter().map(move |data| Self {
            name: program.str(data.name),
            kind: data.kind,
            text: program.str(data.text),
            span: data.span,
        })
    }
}

/// An `.input`, `.output` or `.printsize` of one relation.
#[derive(Clone)]
pub struct Directive<'p> {
    /// Which of them it is.
    pub direction: Direction,
    /// Its relation.
    pub relation: Relation<'p>,
    /// The place where it names the relation.
    pub span: Span,
    /// What follows in parentheses.
    pub parameters: Vec<Argument<'p>>,
}

impl<'p> Directive<'p> {
    pub(super) fn new(program: &'p Program, data: &DirectiveData) -> Self {
        Self {
            direction: data.direction,
            relation: program.relation(data.relation),
            span: data.span,
            parameters: Argument::all(program, data.parameters).collect(),
        }
    }
}
