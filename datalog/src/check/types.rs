//! Declared types, as sets of values.

use super::Checker;
use super::scope::Placed;
use crate::program::{Data, List, Primitive, Text, TypeData, TypeId};
use crate::syntax::ast::{Definition, Item, Name, TypeDeclaration};
use crate::{Span, limits};

/// Primitives and subtypes form trees. Any type's values are those of some of their nodes.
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

/// The types that need no declaration, in the order of [`Primitive`].
pub const PRIMITIVES: [(&str, Primitive); 4] = [
    ("number", Primitive::Number),
    ("symbol", Primitive::Symbol),
    ("unsigned", Primitive::Unsigned),
    ("float", Primitive::Float),
];

/// Those, and the one above all records and algebraic types, which rules cannot name.
pub const BUILT_IN: usize = PRIMITIVES.len() + 1;

/// A declaration, with the types that it names.
struct Declared<'a, 's> {
    declaration: &'a TypeDeclaration<'s>,
    members: Vec<(TypeId, Name<'s>)>,
}

impl<'s> Checker<'s> {
    pub(super) fn declare_types(&mut self, items: &[Placed<'_, 's>]) {
        let built_in = PRIMITIVES
            .into_iter()
            .chain([("record", Primitive::Record)]);
        for (name, primitive) in built_in.skip(self.types.0.len()) {
            let name = self.program.add_text(name);
            let public = (primitive != Primitive::Record).into();
            self.add_type(TypeData {
                public,
                ..TypeData::new(name, Span::default(), primitive)
            });
        }
        let mut declared = Vec::new();
        for placed in items {
            if let Item::Type(declaration) = self.enter(placed) {
                declared.extend(
                    self.declare_type(declaration)
                        .map(|id| (id, placed, declaration)),
                );
            }
        }
        let resolve = |(id, placed, declaration)| {
            self.enter(placed);
            self.resolve_members(id, declaration)
        };
        let declared: Vec<_> = declared.into_iter().map(resolve).collect();
        let mut progress = vec![Progress::Waiting; declared.len()];
        for index in 0..declared.len() {
            self.define_type(index, &declared, &mut progress, 0);
        }
        (0..self.types.0.len() as u32).for_each(|id| self.store_shape(TypeId(id)));
    }

    fn store_shape(&mut self, id: TypeId) {
        let (data, shape) = (&mut self.program.data, &self.types.0[id.0 as usize]);
        let stored = &mut data.types.edit()[id.0 as usize];
        stored.lineage = data.type_ids.add(shape.lineage.iter().copied());
        stored.nodes = data.type_ids.add(shape.values.0.iter().copied());
    }

    pub(super) fn type_named(&mut self, name: Name<'s>) -> Option<TypeId> {
        let name = self.scope.bind(name);
        let primitive = PRIMITIVES
            .into_iter()
            .find(|(known, _)| *known == name.text);
        match primitive {
            Some((_, primitive)) => Some(primitive.into()),
            None => self
                .type_names
                .resolve(name, &self.scope, &mut self.diagnostics)
                .map(TypeId),
        }
    }

    fn add_type(&mut self, data: TypeData) -> TypeId {
        let id = TypeId(self.types.0.len() as u32);
        let above =
            (data.primitive == Primitive::Record && data.parent != id).then_some(data.parent);
        self.types.0.push(Shape {
            lineage: std::iter::once(id).chain(above).collect(),
            values: Values(vec![id]),
        });
        self.program.data.types.add([data]);
        id
    }

    /// A type for terms that no declaration describes. It has yet to get its constructor.
    pub(super) fn add_record_type(&mut self, name: Text, span: Span) -> TypeId {
        let id = self.add_type(TypeData::new(name, span, Primitive::Record));
        self.store_shape(id);
        id
    }

    fn declare_type(&mut self, declaration: &TypeDeclaration<'s>) -> Option<TypeId> {
        let preamble = self.preamble(declaration.name.span.file, declaration.start);
        let public = self.scope.is_public(preamble.has("public"));
        let name = self.scope.bind(declaration.name);
        // The first release let `float` and `unsigned` be declared, though never used.
        if matches!(name.text, "number" | "symbol") {
            self.error(
                name.span,
                format!(
                    "`{}` is a primitive type, and cannot be declared",
                    name.text
                ),
            );
            return None;
        }
        let (name, span) = self.scope.qualify(name);
        let id = self.types.0.len() as u32;
        if !self
            .type_names
            .declare((name.clone(), span), id, public, &mut self.diagnostics)
        {
            return None;
        }
        let primitive = match declaration.definition {
            Definition::Record(_) | Definition::Branches(_) => Primitive::Record,
            _ => Primitive::Number,
        };
        let is_alias = matches!(declaration.definition, Definition::Union(_));
        let data = TypeData {
            doc: self.doc(&preamble),
            values: self.listed_values(&preamble, is_alias),
            hints: self.hints(&preamble),
            public: public.into(),
            ..TypeData::new(self.program.add_text(&name), span, primitive)
        };
        Some(self.add_type(data))
    }

    fn resolve_members<'a>(
        &mut self,
        id: TypeId,
        declaration: &'a TypeDeclaration<'s>,
    ) -> Declared<'a, 's> {
        let names = match &declaration.definition {
            Definition::Subtype(name) => std::slice::from_ref(name),
            Definition::Union(names) => names,
            Definition::Record(fields) => {
                self.declare_record(id, fields);
                &[]
            }
            Definition::Branches(branches) => {
                self.declare_branches(id, branches);
                &[]
            }
        };
        let members = names
            .iter()
            .filter_map(|&name| Some((self.type_named(name)?, name)));
        Declared {
            declaration,
            members: members.collect(),
        }
    }

    /// Works out the values of a type, after those of the types that it names.
    fn define_type(
        &mut self,
        index: usize,
        all: &[Declared],
        progress: &mut [Progress],
        depth: u32,
    ) {
        if progress[index] != Progress::Waiting {
            return;
        }
        progress[index] = Progress::Started;
        let (declaration, first) = (all[index].declaration, self.types.0.len() - all.len());
        let mut members = Vec::new();
        for &(member, name) in &all[index].members {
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
        let TypeData {
            values,
            constructors,
            ..
        } = self.program.data.types[id.0];
        let parent = self.join_types(members);
        let primitive_of = |of: TypeId| self.program.data.types[of.0].primitive;
        if !values.is_empty() && primitive_of(parent.unwrap_or(id)) != Primitive::Symbol {
            self.program.data.types.edit()[id.0 as usize].values = List::default();
            if parent.is_some() || !constructors.is_empty() {
                self.error(name.span, "only a type of symbols can list its `values`");
            }
        }
        if !constructors.is_empty() {
            return;
        }
        let Some(parent) = parent.filter(|&parent| parent != Primitive::Record.into()) else {
            // Fitting everywhere keeps it from being reported again.
            self.types.0[id.0 as usize].values = Values((0..BUILT_IN as u32).map(TypeId).collect());
            let mut kinds = members.iter().map(|&member| self.root(member));
            if let Some(first) = kinds.next()
                && let Some(other) = kinds.find(|&other| other != first)
            {
                let [a, b] = [first, other].map(|of| self.plural(of));
                self.error(name.span, format!("`{}` mixes {a} and {b}", name.text));
            }
            return;
        };
        let mut nodes: Vec<_> = members
            .iter()
            .flat_map(|&m| &self.types.values(m).0)
            .copied()
            .collect();
        nodes.sort();
        nodes.dedup();
        match (&declaration.definition, &nodes[..]) {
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
            _ => self.types.0[id.0 as usize].values = Values(nodes),
        }
        let types = self.program.data.types.edit();
        let TypeData {
            primitive,
            values,
            hints,
            constructors,
            ..
        } = types[parent.0 as usize];
        let data = &mut types[id.0 as usize];
        (data.primitive, data.parent, data.constructors) = (primitive, parent, constructors);
        if !data.has_vocabulary() {
            (data.values, data.hints) = (values, hints);
        }
    }

    fn plural(&self, root: TypeId) -> String {
        match self.program.data.types[root.0].primitive {
            Primitive::Record => format!("`{}`", self.type_name(root)),
            Primitive::Unsigned => "unsigned numbers".into(),
            _ => format!("{}s", self.type_name(root)),
        }
    }

    pub(super) fn type_name(&self, of: TypeId) -> &str {
        self.program.str(self.program.data.types[of.0].name)
    }

    /// The widest type whose values can be compared with those of `of`.
    pub(super) fn root(&self, of: TypeId) -> TypeId {
        let data = &self.program.data;
        let TypeData {
            constructors,
            primitive,
            ..
        } = data.types[of.0];
        data.constructors[constructors]
            .first()
            .map_or(primitive.into(), |first| first.of)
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

impl TypeData {
    /// Whether anything is known of the strings that it can hold.
    pub(super) fn has_vocabulary(&self) -> bool {
        !(self.values.is_empty() && self.hints.is_empty())
    }

    fn new(name: Text, span: Span, primitive: Primitive) -> Self {
        let (doc, values, hints, constructors, public, lineage, nodes) = Default::default();
        let parent = primitive.into();
        Self {
            name,
            span,
            doc,
            primitive,
            parent,
            values,
            hints,
            constructors,
            public,
            lineage,
            nodes,
        }
    }
}
