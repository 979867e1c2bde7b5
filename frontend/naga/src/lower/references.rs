//! What there is, and what refers to what: the facts behind liveness, cycles and dangling handles.

use naga::{Expression, Scalar, ShaderStage, Statement, TypeInner};
use shadelog_facts::{ItemKind, Node};

use super::{Lowering, distinct};
use crate::handles::{Held, Holder, without_function};
use crate::index::{Arena, Body, DOC_COMMENTS, MODULE, Run, SPECIAL_TYPES};
use crate::outline::Kind;

/// The numbers of the ordered arenas. Each function's expressions follow.
#[derive(Clone, Copy)]
enum Ordered {
    Types,
    GlobalExpressions,
    DiagnosticFilters,
    Functions,
    Expressions,
}

impl Lowering<'_> {
    /// States all that lies outside functions.
    pub(super) fn module_references(&mut self) {
        let naga::Module {
            types,
            special_types,
            constants,
            overrides,
            global_variables,
            global_expressions,
            functions: _,
            entry_points: _,
            diagnostic_filters,
            diagnostic_filter_leaf,
            doc_comments,
        } = self.module;
        let index = self.index;
        self.items(index.types, types.iter(), Some(ItemKind::Type), None);
        self.items(
            index.global_expressions,
            global_expressions.iter(),
            Some(ItemKind::Expression),
            None,
        );
        self.items(
            index.constants,
            constants.iter(),
            Some(ItemKind::Constant),
            None,
        );
        self.items(
            index.overrides,
            overrides.iter(),
            Some(ItemKind::Override),
            None,
        );
        self.items(
            index.global_variables,
            global_variables.iter(),
            Some(ItemKind::Variable),
            None,
        );
        self.items(index.filters, diagnostic_filters.iter(), None, None);
        for (run, arena) in [
            (index.types, Ordered::Types),
            (index.global_expressions, Ordered::GlobalExpressions),
            (index.filters, Ordered::DiagnosticFilters),
        ] {
            run.iter()
                .for_each(|node| self.facts.in_arena(node, arena as i32));
        }

        let leaf = diagnostic_filter_leaf.map(|leaf| Held::new(Arena::DiagnosticFilters, leaf));
        self.holds(MODULE, leaf, None);
        for ty in self.holds(SPECIAL_TYPES, special_types.handles(), None) {
            self.keep(ty, "a special type");
        }
        if let Some(doc_comments) = doc_comments {
            self.doc_comments(doc_comments);
        }
        self.keep_mesh_index_type();
    }

    /// States the function or entry point `body`, which is the module's `number`th.
    pub(super) fn function_references(&mut self, number: usize, body: &Body) {
        let naga::Function {
            name: _,
            arguments,
            result,
            local_variables,
            expressions: _,
            named_expressions,
            body: _,
            diagnostic_filter_leaf,
        } = body.function;
        self.facts.defined(body.id);
        self.facts.item(body.id, ItemKind::Function);
        if body.entry.is_none() {
            self.facts.in_arena(body.id, Ordered::Functions as i32);
        }
        self.items(
            body.arguments,
            arguments.iter().enumerate(),
            None,
            Some(body),
        );
        self.items(body.locals, local_variables.iter(), None, Some(body));
        self.function_expressions(body, Ordered::Expressions as i32 + number as i32);

        let mut own: Vec<_> = result.iter().flat_map(Holder::handles).collect();
        own.extend(
            named_expressions
                .keys()
                .map(|&e| Held::new(Arena::Expressions, e)),
        );
        own.extend(diagnostic_filter_leaf.map(|leaf| Held::new(Arena::DiagnosticFilters, leaf)));
        own.extend(
            body.entry
                .iter()
                .flat_map(|entry| without_function(entry).handles()),
        );
        let mut needed = self.holds(body.id.0, own, Some(body));
        needed.extend(body.arguments.iter().chain(body.locals.iter()));
        for (at, step) in body.outline.iter().enumerate() {
            needed.extend(self.holds(body.step(at).0, step.kind.handles(), Some(body)));
        }
        self.refers(body.id.0, distinct(needed));
    }

    fn function_expressions(&mut self, body: &Body, arena: i32) {
        // A `CallResult` that only repeats its call's handle is no reference of its own: the cycle
        // of a recursion is one of functions.
        let expressions = &body.function.expressions;
        let mut repeats_call = vec![false; expressions.len()];
        for step in body.outline.iter() {
            if let Kind::Statement(&Statement::Call {
                function,
                result: Some(result),
                ..
            }) = step.kind
                && expressions.try_get(result) == Ok(&Expression::CallResult(function))
            {
                repeats_call[result.index()] = true;
            }
        }
        for (node, (handle, expression)) in body.expressions.iter().zip(expressions.iter()) {
            self.facts.defined(node);
            self.facts.item(node, ItemKind::Expression);
            self.facts.local_item(node, body.id);
            self.facts.in_arena(node, arena);
            let targets = self.holds(node, expression.handles(), Some(body));
            if !repeats_call[handle.index()] {
                self.refers(node, targets);
            }
        }
    }

    /// States the entries of an arena. Those without a `kind` are never removed on their own.
    fn items<'a, K, T: Holder + 'a>(
        &mut self,
        run: Run,
        entries: impl Iterator<Item = (K, &'a T)>,
        kind: Option<ItemKind>,
        body: Option<&Body>,
    ) {
        for (node, (_, entry)) in run.iter().zip(entries) {
            self.facts.defined(node);
            if let Some(kind) = kind {
                self.facts.item(node, kind);
            }
            let targets = self.holds(node, entry.handles(), body);
            self.refers(node, targets);
        }
    }

    /// States that `holder` holds `handles`, and returns what they name in the module.
    fn holds(
        &mut self,
        holder: Node,
        handles: impl IntoIterator<Item = Held>,
        body: Option<&Body>,
    ) -> Vec<Node> {
        let mut targets = distinct(handles.into_iter().map(|held| self.target(held, body)));
        for &target in &targets {
            self.facts.handle(holder, target);
        }
        targets.retain(|target| (target.0 as usize) < self.index.len);
        targets
    }

    fn refers(&mut self, from: Node, targets: Vec<Node>) {
        for (position, to) in (0..).zip(targets) {
            self.facts.reference(from, position, to);
        }
    }

    pub(super) fn keep(&mut self, node: Node, reason: &str) {
        let reason = self.facts.symbol(reason);
        self.facts.kept(node, reason);
    }

    /// A comment keeps nothing alive, but its key may dangle.
    fn doc_comments(&mut self, comments: &naga::DocComments) {
        let naga::DocComments {
            types,
            struct_members,
            entry_points,
            functions,
            constants,
            global_variables,
            module: _,
        } = comments;
        let mut keys: Vec<_> = types
            .keys()
            .map(|&key| Held::new(Arena::Types, key))
            .collect();
        keys.extend(
            struct_members
                .keys()
                .map(|&(key, _)| Held::new(Arena::Types, key)),
        );
        keys.extend(
            entry_points
                .keys()
                .map(|&key| Held::at(Arena::EntryPoints, key)),
        );
        keys.extend(
            functions
                .keys()
                .map(|&key| Held::new(Arena::Functions, key)),
        );
        keys.extend(
            constants
                .keys()
                .map(|&key| Held::new(Arena::Constants, key)),
        );
        keys.extend(
            global_variables
                .keys()
                .map(|&key| Held::new(Arena::GlobalVariables, key)),
        );
        self.holds(DOC_COMMENTS, keys, None);
        for &(ty, member) in struct_members.keys() {
            if self
                .index
                .members
                .get(ty.index())
                .is_some_and(|members| members.get(member).is_none())
            {
                let target = self.missing(format!("types{ty:?}.members[{member}]"));
                self.facts.handle(DOC_COMMENTS, target);
            }
        }
    }

    fn keep_mesh_index_type(&mut self) {
        let has_meshes =
            |entry: &naga::EntryPoint| matches!(entry.stage, ShaderStage::Task | ShaderStage::Mesh);
        if self.module.entry_points.iter().any(has_meshes)
            && let Some(at) = self
                .module
                .types
                .iter()
                .position(|(_, ty)| ty.inner == TypeInner::Scalar(Scalar::U32))
        {
            self.keep(
                self.index.types.at(at),
                "the `u32` that task and mesh stages need",
            );
        }
    }
}
