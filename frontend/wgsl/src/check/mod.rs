//! Resolves names, gives each expression a type, evaluates constants and works out behaviours.
//! It refuses only what would leave the facts without meaning: it is not a full validator.

mod attributes;
pub(crate) mod builtins;
mod calls;
pub(crate) mod constants;
mod declarations;
mod expressions;
mod generators;
mod imports;
mod modules;
mod names;
mod predeclared;
pub(crate) mod program;
mod recursion;
mod statements;
mod suppressions;
pub(crate) mod types;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use shadelog_facts::{Facts, InputError, Source, Symbol};

use crate::arena::{Arena, Id};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Decl, Function, StmtId};
use crate::{Host, limits};
use declarations::Progress;
use modules::{Module, ModuleId, Task};
use names::{Entry, Locals};
use program::Program;
use types::TypeId;

/// More errors than these mostly repeat the first, and each costs a search for a near name.
const MOST_FAULTS: usize = 20;

/// Parses and checks `root`, and what it needs of the modules that it imports.
pub(crate) fn check(
    root: &Arc<Source>,
    host: &dyn Host,
    facts: &mut Facts,
) -> Result<Program, Vec<InputError>> {
    let mut checker = Checker::new(host, facts);
    let outcome = checker.load(root).map(drop);
    checker.recover(outcome);
    while checker.faults.len() < MOST_FAULTS
        && let Some((module, task)) = checker.tasks.pop_front()
    {
        checker.cx = Context::new(module, None);
        let outcome = checker.run(task);
        checker.recover(outcome);
    }
    let Checker {
        out, mut faults, ..
    } = checker;
    if faults.is_empty() {
        faults.extend(recursion::find(&out, facts.symbols()));
    }
    if faults.is_empty() {
        return Ok(out);
    }
    faults.sort_by_key(|fault| fault.span.start);
    Err(faults
        .into_iter()
        .map(|fault| fault.locate(&out.sources))
        .collect())
}

/// Why the checking of a statement or a declaration stopped.
enum Stop {
    Fault(Box<Fault>),
    /// It needs something whose fault has been reported.
    Reported,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

type Checked<T> = Result<T, Stop>;

struct Checker<'a> {
    host: &'a dyn Host,
    facts: &'a mut Facts,
    out: Program,
    faults: Vec<Fault>,
    modules: Arena<Module>,
    /// The modules, by the names of their files.
    loaded: FxHashMap<String, ModuleId>,
    /// What each module's names mean, and the predeclared names that it has used.
    scope: FxHashMap<(ModuleId, Symbol), Entry>,
    progress: FxHashMap<Decl, Progress>,
    /// The declarations under way, each needed by the one before.
    pending: Vec<Decl>,
    tasks: VecDeque<(ModuleId, Task)>,
    builtin_structs: FxHashMap<(Symbol, TypeId), TypeId>,
    locals: Locals,
    cx: Context,
    /// The depth of the checker's own recursion.
    stack: u32,
}

/// Where the checker is.
#[derive(Clone, Copy)]
struct Context {
    module: ModuleId,
    /// `None` in a `const_assert` at module scope.
    decl: Option<Decl>,
    /// The function whose body is being checked.
    function: Option<Id<Function>>,
    filter: Option<Id<Attribute>>,
    breaks: Option<StmtId>,
    continues: Option<StmtId>,
    expression_depth: u32,
    statement_depth: u32,
}

impl Context {
    fn new(module: ModuleId, decl: Option<Decl>) -> Self {
        let (function, filter, breaks, continues, expression_depth, statement_depth) =
            Default::default();
        Self {
            module,
            decl,
            function,
            filter,
            breaks,
            continues,
            expression_depth,
            statement_depth,
        }
    }
}

impl<'a> Checker<'a> {
    fn new(host: &'a dyn Host, facts: &'a mut Facts) -> Self {
        let (out, faults, modules, scope, progress, pending, tasks, builtin_structs, locals) =
            Default::default();
        let cx = Context::new(Module::ROOT, None);
        Self {
            host,
            facts,
            out,
            faults,
            modules,
            loaded: FxHashMap::default(),
            scope,
            progress,
            pending,
            tasks,
            builtin_structs,
            locals,
            cx,
            stack: 0,
        }
    }

    /// Notes a fault, so that checking can go on after it.
    fn recover<T>(&mut self, outcome: Checked<T>) -> Option<T> {
        match outcome {
            Ok(value) => return Some(value),
            Err(Stop::Fault(fault)) if self.is_news(fault.span) => self.faults.push(*fault),
            Err(_) => {}
        }
        None
    }

    /// Whether a fault at `span` would be reported. Each use of a broken import leads back to it.
    fn is_news(&self, span: Span) -> bool {
        self.faults.len() < MOST_FAULTS && self.faults.iter().all(|known| known.span != span)
    }

    /// Runs one level of recursion, which leaves the context as it found it.
    #[inline]
    fn nested<T>(&mut self, level: impl FnOnce(&mut Self) -> T) -> T {
        let cx = self.cx;
        self.stack += 1;
        let result = limits::descend(self.stack, || level(self));
        self.stack -= 1;
        self.cx = cx;
        result
    }

    fn name(&self, symbol: Symbol) -> &str {
        self.facts.symbols().text(symbol)
    }
}

fn too_deep(span: Span, what: &str, limit: u32) -> Stop {
    Fault::new(span, format!("{what} nested more than {limit} levels deep")).into()
}
