//! From a module to its facts.

mod declarations;
mod dependence;
mod evaluation;
mod expressions;
mod model;
mod references;
mod statements;
mod types;
mod values;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use shadelog_facts::{Access, Expr, Facts, Format, InputError, Module, Node, Relation, Wanted};

use crate::Ir;
use crate::handles::Held;
use crate::index::{Body, Index, Path};
use crate::listing::{Extra, Listed};
pub(crate) use model::Typing;

/// States the `wanted` facts about `ir`, which findings will call `name`. It fails only where the
/// module exceeds a limit.
pub fn lower(name: &str, ir: &Arc<Ir>, wanted: Wanted) -> Result<Module, InputError> {
    let index = Index::of(ir);
    let mut lowering = Lowering::new(&index, wanted);
    lowering.module_references();
    lowering.types();
    let globals = lowering.expressions(None);
    lowering.globals(&globals);
    let mut bodies = Vec::with_capacity(index.bodies.len());
    for (number, body) in index.bodies.iter().enumerate() {
        lowering.function_references(number, body);
        lowering.evaluation(body)?;
        let values = lowering.expressions(Some(body));
        lowering.function(body, &values);
        lowering.statements(body, &values);
        if lowering.facts.wants(Relation::Depends) {
            lowering.dependence(body, &values)?;
        }
        bodies.push(values);
    }
    let ids = lowering.types.ids;
    let typing = Typing {
        globals,
        bodies,
        ids,
    };
    Ok(Module {
        facts: lowering.facts,
        origin: Box::new(Listed::new(name, Arc::clone(ir), lowering.extras, typing)),
        suppressions: Vec::new(),
        errors: Vec::new(),
    })
}

struct Lowering<'m> {
    index: &'m Index<'m>,
    module: &'m naga::Module,
    facts: Facts,
    types: types::Types,
    has_task_stage: bool,
    /// The nodes that the index does not have.
    extras: FxHashMap<Node, Extra>,
    /// The nodes of what dangling handles name, by path.
    missing: FxHashMap<String, Node>,
    /// How often a statement has evaluated an expression that another evaluates too.
    repeated_evaluations: usize,
    /// The pointers whose reading or writing is stated. Many loads and stores may share one.
    accesses: FxHashSet<(Expr, Access)>,
    /// The cost so far of following variables through nested blocks.
    tracking_cost: usize,
}

impl<'m> Lowering<'m> {
    fn new(index: &'m Index<'m>, wanted: Wanted) -> Self {
        let mut facts = Facts::new(wanted);
        facts.reserve(index.len);
        facts.module_format(Format::Naga);
        Self {
            index,
            module: index.module,
            facts,
            types: types::Types::default(),
            has_task_stage: index
                .module
                .entry_points
                .iter()
                .any(|entry| entry.stage == naga::ShaderStage::Task),
            extras: FxHashMap::default(),
            missing: FxHashMap::default(),
            repeated_evaluations: 0,
            accesses: FxHashSet::default(),
            tracking_cost: 0,
        }
    }

    fn extra(&mut self, extra: Extra) -> Node {
        let node = self.facts.reserve(1);
        self.extras.insert(node, extra);
        node
    }

    /// The node that `held` names when `body` holds it, whether or not the module has such a thing.
    fn target(&mut self, held: Held, body: Option<&Body>) -> Node {
        let found = self.index.find(held, body);
        found.unwrap_or_else(|| self.missing(Path::new(held, body).to_string()))
    }

    fn missing(&mut self, path: String) -> Node {
        if let Some(&node) = self.missing.get(&path) {
            return node;
        }
        let node = self.extra(Extra::Unlisted(path.clone()));
        self.missing.insert(path, node);
        node
    }
}

/// `items` in order, each once.
fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort_unstable();
    items.dedup();
    items
}
