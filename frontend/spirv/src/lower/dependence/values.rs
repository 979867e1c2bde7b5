//! What each value depends on. Every value depends on control where it is computed: that is how one
//! made inside a loop differs after it, if invocations left in different rounds.

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;
use shadelog_facts::{ExprKind, Function, Node, Role};
use shadelog_flow::Slot;

use super::cfg::Cfg;
use super::control::Control;
use super::locals::{Local, Locals, is_tracked};
use super::{Exhausted, Graph};
use crate::code::Instruction;
use crate::lower::memory::{Effect, effects};
use crate::vocabulary;

struct Walk<'w, 'a, 'b> {
    graph: &'w mut Graph<'a, 'b>,
    cfg: &'w Cfg<'w>,
    control: &'w Control,
    locals: Locals<'w>,
    function: Function,
    result: Node,
    /// For each pointer parameter, the node that the caller sees afterwards.
    outputs: Vec<(Local, Node)>,
}

enum Step {
    Enter(usize),
    Restore(usize),
}

pub fn lower(graph: &mut Graph, cfg: &Cfg, control: &Control) -> Result<(), Exhausted> {
    let head = cfg.function.head(cfg.code);
    let mut walk = Walk {
        locals: Locals::new(graph, cfg)?,
        function: Function(graph.node(head)),
        result: graph.fresh(head),
        outputs: Vec::new(),
        graph,
        cfg,
        control,
    };
    walk.signature();
    let (tree, mut steps) = (cfg.dominator_tree(), vec![Step::Enter(0)]);
    while let Some(step) = steps.pop() {
        match step {
            Step::Restore(mark) => walk.locals.restore(mark),
            Step::Enter(block) => {
                steps.push(Step::Restore(walk.locals.enter(block)));
                steps.extend(tree[block].iter().map(|&child| Step::Enter(child)));
                for instruction in cfg.instructions(block).filter(|i| !i.is_inert()) {
                    walk.instruction(instruction)?;
                }
                for &next in &cfg.successors[block] {
                    walk.locals.arrive(walk.graph, next)?;
                }
            }
        }
    }
    Ok(())
}

impl Walk<'_, '_, '_> {
    fn signature(&mut self) {
        let (f, graph) = (self.function, &mut *self.graph);
        graph
            .lowering
            .facts
            .function_output(f, Slot::Result.number(), self.result);
        for (position, parameter) in self.cfg.function.parameters(self.cfg.code).enumerate() {
            let value = graph.node(parameter);
            graph
                .lowering
                .facts
                .function_input(f, Slot::Value(position).number(), value);
            if let Some(local) = self.locals.behind(graph.memory, parameter) {
                let (slot, after) = (Slot::Contents(position).number(), graph.fresh(parameter));
                graph
                    .lowering
                    .facts
                    .function_input(f, slot, self.locals.get(local));
                graph.lowering.facts.function_output(f, slot, after);
                self.outputs.push((local, after));
            }
        }
    }

    fn instruction(&mut self, it: Instruction) -> Result<(), Exhausted> {
        match it.op() {
            Op::Phi => self.phi(it),
            Op::FunctionCall => self.call(it),
            Op::Return | Op::ReturnValue => self.leave(it)?,
            op if op.is_control_flow() || op == Op::Undef || it.is_variable() => {}
            _ => self.compute(it),
        }
        Ok(())
    }

    /// Makes `node` depend on `value`. What is declared outside the function is the same for all.
    fn depend_on(&mut self, node: Node, value: Instruction) {
        if self.cfg.function.instructions.contains(&value.index) && !value.is_variable() {
            self.graph.depend(node, self.graph.node(value));
        }
    }

    fn compute(&mut self, it: Instruction) {
        let (node, control) = (self.graph.node(it), self.control.at(it));
        self.graph.depend(node, control);
        if vocabulary::expression_kind(it) == Some(ExprKind::BuiltinCall) {
            self.graph
                .lowering
                .facts
                .call_input(node, Slot::Control.number(), control);
            if self.graph.shares_result(it) {
                return;
            }
            self.graph.read_image(it);
        }
        for input in it.inputs() {
            self.depend_on(node, input);
        }
        for (pointer, _) in effects(it).filter(|&(_, effect)| effect != Effect::Write) {
            self.read(node, it, pointer);
        }
        for (pointer, effect) in effects(it).filter(|&(_, effect)| effect != Effect::Read) {
            let Some(local) = self.locals.behind(self.graph.memory, pointer) else {
                continue;
            };
            let whole = effect == Effect::Write && self.graph.memory.view(pointer).whole;
            let role = if whole {
                Role::Assign
            } else {
                Role::AssignPart
            };
            let stored = self.store(it, role, local, whole);
            self.graph.edges.extend([(stored, node), (stored, control)]);
        }
    }

    /// Makes `node` depend on what the instruction `reader` finds behind `pointer`.
    fn read(&mut self, node: Node, reader: Instruction, pointer: Instruction) {
        match self.locals.behind(self.graph.memory, pointer) {
            Some(local) => self.graph.depend(node, self.locals.get(local)),
            None => self.graph.read_memory(node, reader, pointer),
        }
    }

    /// Gives `local` a new value, which takes in the old one unless it replaces the `whole`.
    fn store(&mut self, at: Instruction, role: Role, local: Local, whole: bool) -> Node {
        let variable = self.graph.node(self.locals.declarations[local]);
        let stored = self.graph.point(at, role, variable);
        if !whole {
            self.graph.depend(stored, self.locals.get(local));
        }
        self.locals.set(local, stored);
        stored
    }

    /// A phi depends on its values, and on the branches that choose between them.
    fn phi(&mut self, phi: Instruction) {
        let (node, code) = (self.graph.node(phi), self.cfg.code);
        let incoming = phi.operands().chunks_exact(2).filter_map(|pair| {
            let parent = self.cfg.block(code.definition(pair[1])?)?;
            self.cfg
                .is_reachable(parent)
                .then_some((code.definition(pair[0])?, parent))
        });
        let incoming = Vec::from_iter(incoming);
        let chooses = incoming
            .windows(2)
            .any(|pair| pair[0].0.index != pair[1].0.index);
        self.graph.lowering.facts.point(node, Role::Phi, node);
        self.graph.depend(node, self.control.at(phi));
        for (value, parent) in incoming {
            self.depend_on(node, value);
            if chooses {
                self.graph
                    .depend(node, self.control.at(self.cfg.terminator(parent)));
            }
        }
    }

    fn call(&mut self, call: Instruction) {
        let (at, control) = (self.graph.node(call), self.control.at(call));
        self.graph.call_inputs(call, control);
        self.graph
            .lowering
            .facts
            .call_output(at, Slot::Result.number(), at);
        self.graph.depend(at, control);
        let pointers = || {
            vocabulary::arguments(call)
                .enumerate()
                .filter(|&(_, a)| is_tracked(a))
        };
        for (position, pointer) in pointers() {
            let contents = self.graph.point(call, Role::Contents, at);
            self.read(contents, call, pointer);
            self.depend_on(contents, pointer);
            self.graph
                .lowering
                .facts
                .call_input(at, Slot::Contents(position).number(), contents);
        }
        let mut passed = FxHashSet::default();
        for (position, pointer) in pointers() {
            let Some(local) = self.locals.behind(self.graph.memory, pointer) else {
                continue;
            };
            let whole = passed.insert(local) && self.graph.memory.view(pointer).whole;
            let output = self.store(call, Role::CallStore, local, whole);
            self.graph
                .lowering
                .facts
                .call_output(at, Slot::Contents(position).number(), output);
        }
    }

    fn leave(&mut self, exit: Instruction) -> Result<(), Exhausted> {
        if let Some(value) = exit.input(0) {
            let given = self.graph.point(exit, Role::Result, self.function.0);
            self.depend_on(given, value);
            self.graph
                .edges
                .extend([(given, self.control.at(exit)), (self.result, given)]);
        }
        self.graph.budget.spend(self.outputs.len())?;
        let outputs = self
            .outputs
            .iter()
            .map(|&(local, after)| (after, self.locals.get(local)));
        self.graph.edges.extend(outputs);
        Ok(())
    }
}
