//! Declares what `[…]`, `$Name(…)` and `@name(…)` can be: records, branches, named constants and functors.

use rustc_hash::FxHashMap;

use super::Checker;
use super::infer::infer;
use super::lower::Lowering;
use super::scope::Placed;
use crate::program::{ColumnData, ConstructorData, Form, List, Primitive, Text, TypeId};
use crate::syntax::ast::{Field, Item, Kind, Name, Term};
use crate::{Diagnostic, Span, limits};

/// The constants that are yet to be worked out, each with its place and its value.
type Waiting<'p, 'a, 's> = FxHashMap<u32, (&'p Placed<'a, 's>, &'a Term<'s>)>;

impl ConstructorData {
    fn new(form: Form, of: TypeId, fields: List<ColumnData>) -> Self {
        let (name, span, doc, public, cell) = Default::default();
        Self {
            form,
            name,
            span,
            doc,
            public,
            of,
            fields,
            cell,
        }
    }
}

impl<'s> Checker<'s> {
    pub(super) fn declare_record(&mut self, of: TypeId, fields: &[Field<'s>]) {
        if let Some(fields) = self.columns(fields, "field", limits::FIELDS) {
            self.define_record(of, fields);
        }
    }

    fn define_record(&mut self, of: TypeId, fields: List<ColumnData>) {
        let data = &mut self.program.data;
        let record = data
            .constructors
            .add([ConstructorData::new(Form::Record, of, fields)]);
        data.types.edit()[of.0 as usize].constructors = record;
    }

    /// The type of a record at `span` that nothing but the types of its fields describes.
    pub(super) fn anonymous_record(&mut self, fields: Vec<TypeId>, span: Span) -> TypeId {
        if let Some(&known) = self.anonymous.get(&fields) {
            return known;
        }
        let name = self.program.add_text("[…]");
        let of = self.add_record_type(name, span);
        let field = |&of: &TypeId| ColumnData {
            name: Text::default(),
            doc: Text::default(),
            of,
            like: of,
        };
        let columns = self.program.data.columns.add(fields.iter().map(field));
        self.define_record(of, columns);
        self.anonymous.insert(fields, of);
        of
    }

    pub(super) fn declare_branches(&mut self, of: TypeId, branches: &[(Name<'s>, Vec<Field<'s>>)]) {
        let first = self.program.data.constructors.len();
        let public = self.program.data.types[of.0].public;
        for (name, fields) in branches {
            let preamble = self.preamble(name.span.file, name.span.start);
            let Some(fields) = self.columns(fields, "field", limits::FIELDS) else {
                self.branches.damage(name.text);
                continue;
            };
            let branch = ConstructorData {
                doc: self.doc(&preamble),
                public,
                ..ConstructorData::new(Form::Branch, of, fields)
            };
            self.declare_constructor(self.scope.bind(*name), branch);
        }
        let data = &mut self.program.data;
        data.types.edit()[of.0 as usize].constructors = List::new(first..data.constructors.len());
        let mut by_name: Vec<_> = (first as u32..data.constructors.len() as u32).collect();
        by_name.sort_by_key(|&id| self.program.str(self.program.data.constructors[id].name));
        for (position, id) in (0..).zip(by_name) {
            self.program.data.constructors.edit()[id as usize].cell = position;
        }
    }

    /// Whether `of` is an algebraic type none of whose branches has fields.
    pub(super) fn is_enumeration(&self, of: TypeId) -> bool {
        let data = &self.program.data;
        let branches = &data.constructors[data.types[of.0].constructors];
        !branches.is_empty()
            && branches
                .iter()
                .all(|it| it.form == Form::Branch && it.fields.is_empty())
    }

    fn declare_constructor(&mut self, name: Name<'s>, data: ConstructorData) -> Option<u32> {
        let id = self.program.data.constructors.len() as u32;
        let (name, span) = self.scope.qualify(name);
        let text = self.program.add_text(&name);
        self.branches
            .declare(
                (name, span),
                id,
                data.public.is_set(),
                &mut self.diagnostics,
            )
            .then(|| {
                self.program.data.constructors.add([ConstructorData {
                    name: text,
                    span,
                    ..data
                }]);
                id
            })
    }

    pub(super) fn declare_functors(&mut self, items: &[Placed<'_, 's>]) {
        for placed in items {
            let Item::Functor(functor) = self.enter(placed) else {
                continue;
            };
            let preamble = self.preamble(functor.name.span.file, functor.start);
            let fields = self.columns(&functor.parameters, "parameter", limits::PARAMETERS);
            let Some((fields, of)) = fields.zip(self.type_named(functor.result)) else {
                continue;
            };
            let (name, span) = (format!("@{}", functor.name.text), functor.name.span);
            let data = ConstructorData {
                name: self.program.add_text(&name),
                span,
                doc: self.doc(&preamble),
                ..ConstructorData::new(Form::Functor, of, fields)
            };
            let id = self.program.data.constructors.len() as u32;
            if (self.branches).declare((name.into(), span), id, false, &mut self.diagnostics) {
                self.program.data.constructors.add([data]);
            }
        }
    }

    pub(super) fn declare_constants(&mut self, items: &[Placed<'_, 's>]) {
        let first = self.program.data.constructors.len() as u32;
        let mut waiting = Waiting::default();
        for placed in items {
            let Item::Constants(constants) = self.enter(placed) else {
                continue;
            };
            let preamble = self.preamble(constants.span.file, constants.span.start);
            let constant = ConstructorData {
                doc: self.doc(&preamble),
                public: self.scope.is_public(preamble.has("public")).into(),
                ..ConstructorData::new(Form::Undefined, Primitive::Number.into(), List::default())
            };
            for setting in &constants.settings {
                let Kind::Named(name, value) = &setting.kind else {
                    self.error(setting.span, "expected `NAME = value`");
                    continue;
                };
                waiting.extend(
                    self.declare_constructor(*name, constant)
                        .map(|id| (id, (placed, &**value))),
                );
            }
        }
        for id in first..self.program.data.constructors.len() as u32 {
            self.define_constant(id, &mut waiting, &mut Vec::new());
        }
    }

    /// Works out a constant, after those that it names. Those of `path` wait for it.
    fn define_constant(&mut self, id: u32, waiting: &mut Waiting<'_, '_, 's>, path: &mut Vec<u32>) {
        let Some((placed, value)) = waiting.remove(&id) else {
            return;
        };
        path.push(id);
        let mut terms = vec![value];
        while let Some(term) = terms.pop() {
            terms.extend(term.children());
            let Kind::Branch(used) = &term.kind else {
                continue;
            };
            match self
                .branches
                .resolve(used.name, &placed.scope, &mut Vec::new())
            {
                Some(other) if path.contains(&other) => self.error(
                    term.span,
                    format!("`${}` is defined in terms of itself", used.name.text),
                ),
                Some(_) if path.len() == limits::NESTING as usize => self.error(
                    term.span,
                    format!("constants are nested more than {} deep", path.len()),
                ),
                Some(other) => self.define_constant(other, waiting, path),
                None => {}
            }
        }
        path.pop();
        self.enter(placed);
        if let Some((of, cell)) = self.evaluate(value) {
            let constant = &mut self.program.data.constructors.edit()[id as usize];
            (constant.form, constant.of, constant.cell) = (Form::Constant, of, cell);
        }
    }

    fn evaluate(&mut self, value: &Term<'s>) -> Option<(TypeId, u32)> {
        let before = self.diagnostics.len();
        let (mut clause, result) = Lowering::lower_value(self, value)?;
        infer(self, &mut clause);
        if self.has_error_since(before) {
            return None;
        }
        self.fold(&mut clause);
        let result = &clause.variables[result];
        let Some((known, constant)) = result.inferred.as_ref().zip(result.constant()) else {
            let error = Diagnostic::error(value.span, "this has no one value before the rules run");
            self.report(error.help("a constant is made of numbers, strings, terms and arithmetic"));
            return None;
        };
        Some((known.of, constant.cell))
    }
}
