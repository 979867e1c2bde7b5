//! The dependence graph of each function. SPIR-V has blocks where WGSL has statements, so the graph
//! is built here and not by `shadelog-flow`: `control` follows the structured constructs, `locals`
//! puts variables in SSA form, and `values` joins the two.

mod cfg;
mod control;
mod locals;
mod sources;
mod values;

use rspirv::grammar::reflect::is_abort;
use rspirv::spirv::Op;
use rustc_hash::FxHashSet;
use shadelog_facts::{Function, Node, Role};
use shadelog_flow::Slot;

use super::{Lowering, Memory};
use crate::code::Instruction;
use crate::read::{Fault, layout};
use crate::vocabulary;
use cfg::Cfg;
use sources::Sources;

/// The output of a function that says whether it ended the invocation. An odd slot is otherwise
/// only an input.
const ENDED: i32 = 1;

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
        graph.function(function).map_err(|Exhausted| {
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

impl Graph<'_, '_> {
    fn function(&mut self, function: &layout::Function) -> Result<(), Exhausted> {
        if function.blocks.is_empty() {
            self.imported(function);
        } else {
            let cfg = Cfg::new(&self.lowering.spirv.code, function, &mut self.budget)?;
            let control = control::lower(self, &cfg)?;
            values::lower(self, &cfg, &control)?;
        }
        self.edges.sort_unstable();
        self.edges.dedup();
        for (node, on) in self.edges.drain(..).filter(|(node, on)| node != on) {
            self.lowering.facts.depends(node, on);
        }
        Ok(())
    }

    /// All that a function without a body hands back may depend on all that it is given.
    fn imported(&mut self, function: &layout::Function) {
        let code = &self.lowering.spirv.code;
        let head = function.head(code);
        let (f, result) = (Function(self.node(head)), self.fresh(head));
        self.lowering
            .facts
            .function_output(f, Slot::Result.number(), result);
        let mut slots = vec![(Slot::Control, head)];
        for (position, parameter) in function.parameters(code).enumerate() {
            slots.push((Slot::Value(position), parameter));
            if locals::is_tracked(parameter) {
                let slot = Slot::Contents(position);
                slots.push((slot, parameter));
                self.lowering
                    .facts
                    .function_output(f, slot.number(), result);
            }
        }
        for (slot, anchor) in slots {
            let input = self.fresh(anchor);
            self.lowering.facts.function_input(f, slot.number(), input);
            self.depend(result, input);
        }
    }

    /// States what goes into a call, but for what its pointers point to.
    fn call_inputs(&mut self, call: Instruction, control: Node) {
        let at = self.node(call);
        self.lowering
            .facts
            .call_input(at, Slot::Control.number(), control);
        for (position, argument) in vocabulary::arguments(call).enumerate() {
            let value = self.node(argument);
            self.lowering
                .facts
                .call_input(at, Slot::Value(position).number(), value);
        }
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

/// The steps left for work that contrived control flow can make quadratic.
struct Budget(usize);

struct Exhausted;

impl Budget {
    fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.0 = self.0.checked_sub(steps).ok_or(Exhausted)?;
        Ok(())
    }
}
