//! The id of everything in a module. Lowering, the listing and compaction each build the same index.
//!
//! What an item refers to mostly comes before it, as the search for cycles starts from the
//! references that do not.

use std::fmt;

use naga::{Module, TypeInner};
use shadelog_facts::{Function, Node, Stmt};

use crate::handles::Held;
use crate::outline::Outline;

/// The module itself, which holds `diagnostic_filter_leaf`.
pub(crate) const MODULE: Node = Node(0);
pub(crate) const SPECIAL_TYPES: Node = Node(1);
pub(crate) const DOC_COMMENTS: Node = Node(2);

pub(crate) struct Index<'m> {
    pub(crate) module: &'m Module,
    pub(crate) types: Run,
    /// For each type, the members of a struct.
    pub(crate) members: Vec<Run>,
    pub(crate) global_expressions: Run,
    pub(crate) constants: Run,
    pub(crate) overrides: Run,
    pub(crate) global_variables: Run,
    pub(crate) filters: Run,
    /// The functions, and then the entry points.
    pub(crate) bodies: Vec<Body<'m>>,
    /// The number of ids.
    pub(crate) len: usize,
}

/// A function or an entry point.
pub(crate) struct Body<'m> {
    pub(crate) function: &'m naga::Function,
    pub(crate) entry: Option<&'m naga::EntryPoint>,
    /// Its handle in the module.
    pub(crate) held: Held,
    pub(crate) arguments: Run,
    pub(crate) locals: Run,
    pub(crate) expressions: Run,
    pub(crate) id: Function,
    steps: Run,
    pub(crate) outline: Outline<'m>,
}

/// What a handle is an index into.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Arena {
    Types,
    Constants,
    Overrides,
    GlobalVariables,
    GlobalExpressions,
    DiagnosticFilters,
    Functions,
    EntryPoints,
    Arguments,
    LocalVariables,
    /// Those of the function at hand; outside any, the global ones.
    Expressions,
}

/// Consecutive ids.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    first: u32,
    len: u32,
}

impl<'m> Index<'m> {
    pub(crate) fn of(module: &'m Module) -> Self {
        let mut next = DOC_COMMENTS.0 + 1;
        let mut take = |len: usize| {
            let (first, len) = (next, len as u32);
            next += len;
            Run { first, len }
        };
        let types = take(module.types.len());
        let members = module
            .types
            .iter()
            .map(|(_, ty)| take(members(&ty.inner).len()))
            .collect();
        let global_expressions = take(module.global_expressions.len());
        let constants = take(module.constants.len());
        let overrides = take(module.overrides.len());
        let global_variables = take(module.global_variables.len());
        let filters = take(module.diagnostic_filters.len());

        let functions = module
            .functions
            .iter()
            .map(|(handle, f)| (Held::new(Arena::Functions, handle), f, None));
        let entries = module.entry_points.iter().enumerate();
        let entries =
            entries.map(|(index, e)| (Held::at(Arena::EntryPoints, index), &e.function, Some(e)));
        let bodies = functions.chain(entries).map(|(held, function, entry)| {
            let outline = Outline::of(&function.body);
            Body {
                function,
                entry,
                held,
                arguments: take(function.arguments.len()),
                locals: take(function.local_variables.len()),
                expressions: take(function.expressions.len()),
                id: Function(take(1).at(0)),
                steps: take(outline.len()),
                outline,
            }
        });
        let bodies = bodies.collect();
        Self {
            module,
            types,
            members,
            global_expressions,
            constants,
            overrides,
            global_variables,
            filters,
            bodies,
            len: next as usize,
        }
    }

    /// What `held` names when `body` holds it, if the module has such a thing.
    pub(crate) fn find(&self, held: Held, body: Option<&Body>) -> Option<Node> {
        let index = held.index as usize;
        let (functions, entry_points) = self.bodies.split_at(self.module.functions.len());
        let run = match held.arena {
            Arena::Functions => return functions.get(index).map(|f| f.id.0),
            Arena::EntryPoints => return entry_points.get(index).map(|f| f.id.0),
            Arena::Types => self.types,
            Arena::Constants => self.constants,
            Arena::Overrides => self.overrides,
            Arena::GlobalVariables => self.global_variables,
            Arena::GlobalExpressions => self.global_expressions,
            Arena::DiagnosticFilters => self.filters,
            Arena::Arguments => body?.arguments,
            Arena::LocalVariables => body?.locals,
            Arena::Expressions => self.expressions(body).0,
        };
        run.get(index)
    }

    /// The expressions of `body`; outside any, the global ones.
    pub(crate) fn expressions(
        &self,
        body: Option<&Body<'m>>,
    ) -> (Run, &'m naga::Arena<naga::Expression>) {
        match body {
            Some(body) => (body.expressions, &body.function.expressions),
            None => (self.global_expressions, &self.module.global_expressions),
        }
    }
}

impl<'m> Body<'m> {
    /// The id of the step at `at` in the outline.
    pub(crate) fn step(&self, at: usize) -> Stmt {
        Stmt(self.steps.at(at))
    }

    pub(crate) fn is_step(&self, node: Node) -> bool {
        (self.steps.first..self.steps.first + self.steps.len).contains(&node.0)
    }

    pub(crate) fn name(&self) -> Option<&'m str> {
        self.entry
            .map(|entry| &*entry.name)
            .or(self.function.name.as_deref())
    }
}

impl Run {
    /// The id at `index`, which the caller knows to be in range.
    pub(crate) fn at(self, index: usize) -> Node {
        debug_assert!(index < self.len());
        Node(self.first + index as u32)
    }

    pub(crate) fn get(self, index: usize) -> Option<Node> {
        (index < self.len()).then(|| self.at(index))
    }

    pub(crate) fn len(self) -> usize {
        self.len as usize
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Node> {
        (self.first..self.first + self.len).map(Node)
    }
}

/// The members of a struct. Other types have none.
pub(crate) fn members(inner: &TypeInner) -> &[naga::StructMember] {
    match inner {
        TypeInner::Struct { members, .. } => members,
        _ => &[],
    }
}

/// Where an item is, as a Rust program would reach it: `functions[0].expressions[5]`.
#[derive(Clone, Copy)]
pub(crate) struct Path {
    body: Option<Held>,
    held: Held,
}

impl Path {
    pub(crate) fn new(mut held: Held, body: Option<&Body>) -> Self {
        if held.arena == Arena::Expressions && body.is_none() {
            held.arena = Arena::GlobalExpressions;
        }
        let is_local = matches!(
            held.arena,
            Arena::Arguments | Arena::LocalVariables | Arena::Expressions
        );
        let body = body.filter(|_| is_local).map(|body| body.held);
        Self { body, held }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(body) = self.body {
            write!(f, "{body}.")?;
        }
        self.held.fmt(f)
    }
}

impl fmt::Display for Held {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let arena = match self.arena {
            Arena::Types => "types",
            Arena::Constants => "constants",
            Arena::Overrides => "overrides",
            Arena::GlobalVariables => "global_variables",
            Arena::GlobalExpressions => "global_expressions",
            Arena::DiagnosticFilters => "diagnostic_filters",
            Arena::Functions => "functions",
            Arena::EntryPoints => "entry_points",
            Arena::Arguments => "arguments",
            Arena::LocalVariables => "local_variables",
            Arena::Expressions => "expressions",
        };
        write!(f, "{arena}[{}]", self.index)
    }
}
