//! Resolves names, gives each expression a type, evaluates constants and works out behaviours.
//! It goes on after every fault, and gives a program together with what is wrong with it.

pub(crate) mod access;
pub(crate) mod assumptions;
pub(crate) mod attributes;
pub(crate) mod builtins;
mod calls;
pub(crate) mod constants;
mod constructors;
mod conversions;
mod declarations;
mod expressions;
mod generators;
pub(crate) mod holes;
mod imports;
pub(crate) mod misfit;
mod modules;
mod names;
mod operators;
mod overloads;
mod overrides;
mod preconditions;
mod predeclared;
pub(crate) mod program;
mod recursion;
pub(crate) mod scalars;
mod statements;
mod suppressions;
mod textures;
pub(crate) mod types;
mod unknown;

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Facts, InputError, Source, Symbol};

use crate::arena::{Arena, Id};
use crate::fault::Fault;
use crate::span::Span;
use crate::syntax::ast::{Attribute, Decl, ExprId, Function, StmtId};
use crate::{Host, limits};
use declarations::Progress;
use modules::{Module, ModuleId, Task};
use names::{Entry, Locals};
use program::Program;

/// Parses and checks `root`, and what it needs of the modules that it imports. Only a module that
/// cannot be read to its end, as one past a limit, has no program.
pub(crate) fn check(
    root: &Arc<Source>,
    host: &dyn Host,
    facts: &mut Facts,
) -> Result<Program, Vec<InputError>> {
    let mut checker = Checker::new(host, facts);
    let outcome = checker.load(root);
    checker.is_refused |= checker.recover(outcome).is_none();
    while !checker.is_refused
        && let Some((module, task)) = checker.tasks.pop_front()
    {
        checker.cx = Context::new(module, None);
        let outcome = checker.run(task);
        checker.recover(outcome);
    }
    checker.cx = Context::new(Module::ROOT, None);
    for fault in recursion::cut(&mut checker.out, checker.facts.symbols()) {
        checker.report(fault);
    }
    checker.settle_holes();
    let Checker {
        mut out,
        mut faults,
        is_refused,
        ..
    } = checker;
    faults.sort_by_key(|fault| fault.span.start);
    let errors = faults.into_iter().map(|fault| fault.locate(&out.sources));
    out.errors = errors.collect();
    if is_refused { Err(out.errors) } else { Ok(out) }
}

/// Why a name, an import or an attribute has no meaning.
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
    /// The places of `faults`.
    reported: FxHashSet<Span>,
    /// Whether one of them ends the checking.
    is_refused: bool,
    modules: Arena<Module>,
    /// The modules, by the names of their files.
    loaded: FxHashMap<String, ModuleId>,
    /// What each module's names mean, and the predeclared names that it has used.
    scope: FxHashMap<(ModuleId, Symbol), Entry>,
    progress: FxHashMap<Decl, Progress>,
    /// The declarations under way, each needed by the one before.
    pending: Vec<Decl>,
    tasks: VecDeque<(ModuleId, Task)>,
    /// Room for the arguments of a call.
    spare_list: Vec<ExprId>,
    locals: Locals,
    allowance: holes::Allowance,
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
    /// Where the innermost scope starts among the locals.
    scope: usize,
    /// The call that is the current statement, and so needs to give no value.
    called: Option<ExprId>,
    /// Whether a constant on the left of `&&` or `||` keeps this from being evaluated.
    is_unevaluated: bool,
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
            scope: 0,
            called: None,
            is_unevaluated: false,
            expression_depth,
            statement_depth,
        }
    }
}

impl<'a> Checker<'a> {
    fn new(host: &'a dyn Host, facts: &'a mut Facts) -> Self {
        let (out, faults, modules, scope, progress, pending, tasks, spare_list, locals) =
            Default::default();
        let cx = Context::new(Module::ROOT, None);
        Self {
            host,
            facts,
            out,
            faults,
            reported: FxHashSet::default(),
            is_refused: false,
            modules,
            loaded: FxHashMap::default(),
            scope,
            progress,
            pending,
            tasks,
            spare_list,
            locals,
            allowance: holes::Allowance::default(),
            cx,
            stack: 0,
        }
    }

    /// Notes a fault, so that checking can go on after it.
    fn recover<T>(&mut self, outcome: Checked<T>) -> Option<T> {
        match outcome {
            Ok(value) => return Some(value),
            Err(Stop::Fault(fault)) => self.report(*fault),
            Err(Stop::Reported) => self.mark_incomplete(),
        }
        None
    }

    #[cold]
    fn report(&mut self, fault: Fault) {
        self.mark_incomplete();
        if !fault.is_fatal && self.has_hole(fault.span) {
            return;
        }
        let is_first_refusal = fault.is_fatal && !self.is_refused;
        if is_first_refusal || self.is_news(fault.span) {
            self.is_refused = fault.is_fatal;
            self.reported.insert(fault.span);
            let is_surplus = self.faults.len() == limits::ERRORS && !fault.is_fatal;
            (self.faults).push(if is_surplus {
                Fault::too_many(fault.span)
            } else {
                fault
            });
        }
    }

    /// Whether more faults are reported. Wording one may cost a search for a near name.
    fn has_room(&self) -> bool {
        self.faults.len() <= limits::ERRORS && !self.is_refused
    }

    /// Whether a fault at `span` would be reported. Each use of a broken import leads back to it.
    fn is_news(&self, span: Span) -> bool {
        self.has_room() && !self.reported.contains(&span)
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
