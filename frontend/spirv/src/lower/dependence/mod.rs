//! The dependence graph of each function. It lies over the model's blocks and dominators, and adds
//! what uniformity needs: `control` follows the structured constructs, `locals` follows variables member
//! by member, also when they are lent, and `values` and `calls` join the two.

mod calls;
mod control;
mod locals;
mod sources;
mod values;

use rspirv::grammar::reflect::is_abort;
use rspirv::spirv::Op;
use rustc_hash::FxHashSet;
use shadelog_facts::{Node, Role};
use shadelog_model::{Budget, Dominance};

use super::blocks::Blocks;
use super::{Lowering, Memory};
use crate::code::Instruction;
use crate::read::{Fault, layout};
use sources::Sources;

/// The steps that any module may spend on joins, and those that each of its words adds.
const FREE_STEPS: usize = 8_000_000;
const STEPS_PER_WORD: usize = 8;

/// States the dependence graph of every function.
pub fn lower(lowering: &mut Lowering, memory: &Memory) -> Result<(), Fault> {
    let (spirv, code) = (lowering.spirv, &lowering.spirv.code);
    let calls = code.iter().filter(|i| i.op() == Op::FunctionCall);
    let called: FxHashSet<_> = calls.map(|call| call.operand(0)).collect();
    let is_called = |f: &layout::Function| called.contains(&f.head(code).result());
    let mut ends = code.iter().filter(|&i| ends_invocation(i));
    let mut graph = Graph {
        calls_may_end: ends.any(|end| spirv.function_at(end.index).is_some_and(is_called)),
        sources: Sources::new(spirv),
        budget: Budget(FREE_STEPS + STEPS_PER_WORD * code.words().len()),
        edges: Vec::new(),
        lowering,
        memory,
    };
    for function in &spirv.functions {
        graph.function(function).ok_or_else(|| {
            let message = "this function's control flow is too tangled to analyse";
            Fault(function.instructions.start, message.into())
        })?;
    }
    Ok(())
}

struct Graph<'a, 'b> {
    lowering: &'b mut Lowering<'a>,
    memory: &'b Memory,
    sources: Sources,
    /// Whether a function that is called can end the invocation.
    calls_may_end: bool,
    budget: Budget,
    /// The rows of `depends` for the function under way, perhaps repeated.
    edges: Vec<(Node, Node)>,
}

/// A function that has blocks.
struct Body<'a> {
    blocks: Blocks<'a>,
    successors: Vec<Vec<usize>>,
    dominance: Dominance,
}

/// Each step fails if the budget runs out.
impl Graph<'_, '_> {
    fn function(&mut self, function: &layout::Function) -> Option<()> {
        if function.blocks.is_empty() {
            self.imported(function);
        } else {
            let blocks = Blocks {
                code: &self.lowering.spirv.code,
                function,
            };
            let successors = Vec::from_iter((0..blocks.len()).map(|it| blocks.successors(it)));
            let body = Body {
                dominance: Dominance::new(&successors),
                blocks,
                successors,
            };
            let control = control::lower(self, &body)?;
            values::lower(self, &body, &control)?;
        }
        self.edges.sort_unstable();
        self.edges.dedup();
        for (node, on) in self.edges.drain(..).filter(|(node, on)| node != on) {
            self.lowering.facts.depends(node, on);
        }
        Some(())
    }

    fn node(&self, instruction: Instruction) -> Node {
        self.lowering.node(instruction)
    }

    /// A new node at the place of `anchor`.
    fn fresh(&mut self, anchor: Instruction) -> Node {
        self.lowering.facts.node_at(self.node(anchor))
    }

    /// A new node at the place of `anchor` that a story should mention.
    fn point(&mut self, anchor: Instruction, role: Role, subject: Node) -> Node {
        let node = self.fresh(anchor);
        self.lowering.facts.point(node, role, subject);
        node
    }

    fn depend(&mut self, node: Node, on: Node) {
        self.edges.push((node, on));
    }
}

/// `OpKill` and its like. `OpDemoteToHelperInvocation` is not: helpers go on taking derivatives.
fn ends_invocation(instruction: Instruction) -> bool {
    is_abort(instruction.op()) && instruction.op() != Op::Unreachable
}
