//! Declared types, as sets of values.

use super::Checker;
use crate::program::{Data, List, Primitive, TypeData, TypeId};
use crate::syntax::ast::{Definition, Item, Name, TypeDeclaration};
use crate::{Diagnostic, limits};

/// Primitives and subtypes form two trees. Any type's values are those of some of their nodes.
pub struct Types(Vec<Shape>);

#[derive(Clone)]
struct Shape {
    /// For a node of the trees, itself and the nodes above it.
    lineage: Vec<TypeId>,
    values: Values,
}

/// The union of some nodes of the trees.
#[derive(Clone, PartialEq)]
pub struct Values(Vec<TypeId>);

impl Types {
    /// Those that a checked program declares.
    pub fn of(data: &Data) -> Self {
        let shape = |known: &TypeData| Shape {
            lineage: data.type_ids[known.lineage].to_vec(),
            values: Values(data.type_ids[known.nodes].to_vec()),
        };
        Self(data.types.iter().map(shape).collect())
    }

    pub fn values(&self, of: TypeId) -> &Values {
        &self.0[of.0 as usize].values
    }

    /// The values that both have, if there are any.
    pub fn common(&self, a: &Values, b: &Values) -> Option<Values> {
        let mut common: Vec<_> = self.inside(a, b).chain(self.inside(b, a)).collect();
        common.sort();
        common.dedup();
        (!common.is_empty()).then_some(Values(common))
    }

    pub fn is_within(&self, inner: &Values, outer: &Values) -> bool {
        self.inside(inner, outer).count() == inner.0.len()
    }

    fn inside(&self, some: &Values, outer: &Values) -> impl Iterator<Item = TypeId> {
        let lineage = |node: TypeId| self.0[node.0 as usize].lineage.iter();
        let covered =
            move |&node: &TypeId| lineage(node).any(|up| outer.0.binary_search(up).is_ok());
        some.0.iter().copied().filter(covered)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Started,
    Done,
}

pub const PRIMITIVES: [(&str, Primitive); 2] =
    [("number", Primitive::Number), ("symbol", Primitive::Symbol)];

impl<'s> Checker<'s> {
    pub(super) fn declare_types(&mut self, files: &[Vec<Item<'s>>]) {
        for (name, primitive) in PRIMITIVES.into_iter().skip(self.types.0.len()) {
            let (name, parent) = (self.program.add_text(name), primitive.into());
            let (span, doc, values, lineage, nodes) = Default::default();
            self.add_type(TypeData {
                name,
                span,
                lineage,
                nodes,
                doc,
                primitive,
                parent,
                values,
                public: true.into(),
            });
        }
        let mut declarations = Vec::new();
        for item in files.iter().flatten() {
            if let Item::Type(declaration) = item
                && self.declare_type(declaration)
            {
                declarations.push(declaration);
            }
        }
        let mut progress = vec![Progress::Waiting; declarations.len()];
        for index in 0..declarations.len() {
            self.define_type(index, &declarations, &mut progress, 0);
        }
        let data = &mut self.program.data;
        for (stored, shape) in data.types.edit().iter_mut().zip(&self.types.0) {
            stored.lineage = data.type_ids.add(shape.lineage.iter().copied());
            stored.nodes = data.type_ids.add(shape.values.0.iter().copied());
        }
    }

    pub(super) fn type_named(&mut self, name: Name) -> Option<TypeId> {
        match name.text {
            "number" => return Some(Primitive::Number.into()),
            "symbol" => return Some(Primitive::Symbol.into()),
            "float" => self.report(Diagnostic::unsupported(name.span, "floats")),
            "unsigned" => self.report(Diagnostic::unsupported(name.span, "unsigned numbers")),
            _ => {
                return self
                    .type_names
                    .resolve(name, &mut self.diagnostics)
                    .map(TypeId);
            }
        }
        None
    }

    fn add_type(&mut self, data: TypeData) {
        let id = TypeId(self.types.0.len() as u32);
        self.types.0.push(Shape {
            lineage: vec![id],
            values: Values(vec![id]),
        });
        self.program.data.types.add([data]);
    }

    fn declare_type(&mut self, declaration: &TypeDeclaration<'s>) -> bool {
        let name = declaration.name;
        let preamble = self.preamble(name.span.file, declaration.start);
        let public = preamble
            .annotations
            .iter()
            .any(|annotation| annotation.key.text == "public");
        if PRIMITIVES
            .iter()
            .any(|(primitive, _)| *primitive == name.text)
        {
            self.error(
                name.span,
                format!(
                    "`{}` is a primitive type, and cannot be declared",
                    name.text
                ),
            );
            return false;
        }
        let id = self.types.0.len() as u32;
        let new = self
            .type_names
            .declare(name, id, public, &mut self.diagnostics);
        if new {
            let data = TypeData {
                name: self.program.copy_text(name.span),
                span: name.span,
                lineage: List::default(),
                nodes: List::default(),
                doc: self.doc(&preamble),
                primitive: Primitive::Number,
                parent: Primitive::Number.into(),
                values: self.listed_values(&preamble),
                public: public.into(),
            };
            self.add_type(data);
        }
        new
    }

    /// Works out the values of a type, after those of the types that it names.
    fn define_type(
        &mut self,
        index: usize,
        all: &[&TypeDeclaration],
        progress: &mut [Progress],
        depth: u32,
    ) {
        if progress[index] != Progress::Waiting {
            return;
        }
        progress[index] = Progress::Started;
        let (declaration, first) = (all[index], self.types.0.len() - all.len());
        let names = match &declaration.definition {
            Definition::Subtype(name) => std::slice::from_ref(name),
            Definition::Union(names) => names,
        };
        let mut members = Vec::new();
        for &name in names {
            let Some(member) = self.type_named(name) else {
                continue;
            };
            let declared = (member.0 as usize).checked_sub(first);
            if declared.is_some_and(|other| progress[other] == Progress::Started) {
                self.error(
                    name.span,
                    format!("the type `{}` is defined in terms of itself", name.text),
                );
                continue;
            }
            if let Some(other) = declared.filter(|_| depth < limits::NESTING) {
                self.define_type(other, all, progress, depth + 1);
            }
            if depth.max(self.ancestors(member).count() as u32) >= limits::NESTING {
                self.error(
                    name.span,
                    format!("types are nested more than {} deep", limits::NESTING),
                );
            } else {
                members.push(member);
            }
        }
        self.shape_type(TypeId((first + index) as u32), declaration, &members);
        progress[index] = Progress::Done;
    }

    fn shape_type(&mut self, id: TypeId, declaration: &TypeDeclaration, members: &[TypeId]) {
        let name = declaration.name;
        if members.is_empty() {
            // Already reported. Fitting everywhere keeps it from being reported again.
            self.types.0[id.0 as usize].values = Values(PRIMITIVES.map(|(_, p)| p.into()).into());
            return;
        }
        let Some(parent) = self.join_types(members) else {
            return self.error(
                name.span,
                format!("`{}` mixes numbers and symbols", name.text),
            );
        };
        let mut nodes: Vec<_> = members
            .iter()
            .flat_map(|&m| &self.types.values(m).0)
            .copied()
            .collect();
        nodes.sort();
        nodes.dedup();
        match (&declaration.definition, &nodes[..]) {
            (Definition::Union(_), _) => self.types.0[id.0 as usize].values = Values(nodes),
            (Definition::Subtype(_), &[node]) => {
                let above = self.types.0[node.0 as usize].lineage.clone();
                self.types.0[id.0 as usize].lineage.extend(above);
            }
            (Definition::Subtype(base), _) => {
                self.error(
                    base.span,
                    format!("`{}` is a union, and cannot have subtypes", base.text),
                );
            }
        }
        let types = self.program.data.types.edit();
        let TypeData {
            primitive, values, ..
        } = types[parent.0 as usize];
        let data = &mut types[id.0 as usize];
        (data.primitive, data.parent) = (primitive, parent);
        if data.values.is_empty() {
            data.values = values;
        } else if primitive == Primitive::Number {
            data.values = List::default();
            self.error(name.span, "only a type of symbols can list its `values`");
        }
    }

    /// The least type that holds all of `members`.
    pub(super) fn join_types(&self, members: &[TypeId]) -> Option<TypeId> {
        let holds = |member, up| self.ancestors(member).any(|ancestor| ancestor == up);
        self.ancestors(*members.first()?)
            .find(|&up| members.iter().all(|&member| holds(member, up)))
    }

    fn ancestors(&self, of: TypeId) -> impl Iterator<Item = TypeId> {
        let parent = |of: &TypeId| Some(self.program.data.types[of.0].parent).filter(|up| up != of);
        std::iter::successors(Some(of), parent)
    }
}
