//! From a module to rows. Each instruction is a node, which also stands for its result.

mod blocks;
mod declarations;
mod dependence;
mod expressions;
mod layouts;
mod memory;
pub mod model;
mod parts;
mod references;
mod shapes;
mod types;

use std::sync::Arc;

use shadelog_facts::{Facts, Format, InputError, Module, Node, Relation, Wanted};

use crate::code::Instruction;
use crate::read::Spirv;
use crate::show::Places;
use memory::Memory;

/// The facts of one module, for `analyze`.
pub fn analysis(spirv: Spirv, wanted: Wanted) -> Result<Module, Vec<InputError>> {
    let spirv = Arc::new(spirv);
    let (mut facts, mut places) = (Facts::new(wanted), Places::default());
    let mut lowering = Lowering::new(&spirv, &mut facts, &mut places);
    let memory = Memory::new(&spirv);
    lowering.handles();
    lowering.references();
    lowering.types();
    lowering.declarations(&memory);
    lowering.expressions(&memory);
    if lowering.facts.wants(Relation::Shape) {
        lowering.shapes();
    }
    if spirv.is_kernel() {
        lowering.facts.opencl_module(lowering.first);
    } else if lowering.facts.wants(Relation::Depends) {
        dependence::lower(&mut lowering, &memory).map_err(|fault| vec![spirv.error(fault)])?;
    }
    Ok(finish(facts, places))
}

/// The facts that linking needs, and the node of each module's first instruction.
pub fn linkage(modules: &[Arc<Spirv>], wanted: Wanted) -> (Module, Vec<Node>) {
    let (mut facts, mut places) = (Facts::new(wanted), Places::default());
    places.by_symbol = true;
    let firsts = modules.iter().map(|spirv| {
        let mut lowering = Lowering::new(spirv, &mut facts, &mut places);
        lowering.handles();
        lowering.shapes();
        lowering.symbols();
        lowering.facts.linked_module(lowering.first);
        lowering.first
    });
    let firsts = firsts.collect();
    (finish(facts, places), firsts)
}

fn finish(mut facts: Facts, places: Places) -> Module {
    facts.module_format(Format::Spirv);
    Module {
        facts,
        origin: Box::new(places),
        suppressions: Vec::new(),
        errors: Vec::new(),
    }
}

struct Lowering<'a> {
    spirv: &'a Spirv,
    facts: &'a mut Facts,
    places: &'a mut Places,
    /// The node of the first instruction.
    first: Node,
}

impl<'a> Lowering<'a> {
    fn new(spirv: &'a Arc<Spirv>, facts: &'a mut Facts, places: &'a mut Places) -> Self {
        let first = places.add(facts, spirv.clone());
        Self {
            spirv,
            facts,
            places,
            first,
        }
    }

    fn node(&self, instruction: Instruction) -> Node {
        self.node_of(instruction.index)
    }

    fn node_of(&self, index: usize) -> Node {
        Node(self.first.0 + index as u32)
    }
}
