//! What each value depends on. Every value depends on control where it is computed: that is how one
//! made inside a loop differs after it, if invocations left in different rounds.
//!
//! A struct has a node as a whole, and may have one for each of its parts too.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;
use shadelog_facts::{ExprKind, Node, Role};

use super::control::Control;
use super::locals::{Local, Locals};
use super::{Body, Graph};
use crate::code::Instruction;
use crate::lower::memory::{Effect, effects};
use crate::vocabulary;

pub struct Walk<'w, 'a, 'b> {
    pub graph: &'w mut Graph<'a, 'b>,
    pub body: &'w Body<'w>,
    pub control: &'w Control,
    pub locals: Locals<'w>,
    /// The nodes of the parts of each struct that has any, by the index of its instruction.
    pub parts: FxHashMap<usize, Vec<Node>>,
    /// What the caller gets for each part of the result.
    pub results: Vec<Node>,
    /// For each part behind a pointer parameter, the node that the caller sees afterwards.
    pub outputs: Vec<(Local, Node)>,
}

enum Step {
    Enter(usize),
    Restore(usize),
}

pub fn lower(graph: &mut Graph, body: &Body, control: &Control) -> Option<()> {
    let mut walk = Walk {
        locals: Locals::new(graph, body)?,
        parts: FxHashMap::default(),
        results: Vec::new(),
        outputs: Vec::new(),
        graph,
        body,
        control,
    };
    walk.signature();
    let (mut steps, mut phis) = (vec![Step::Enter(0)], Vec::new());
    while let Some(step) = steps.pop() {
        match step {
            Step::Restore(mark) => walk.locals.restore(mark),
            Step::Enter(block) => {
                steps.push(Step::Restore(walk.locals.enter(block)));
                steps.extend(
                    body.dominance
                        .children(block)
                        .iter()
                        .map(|&child| Step::Enter(child)),
                );
                for instruction in body.blocks.instructions(block).filter(|i| !i.is_inert()) {
                    walk.instruction(instruction)?;
                    phis.extend((instruction.op() == Op::Phi).then_some(instruction));
                }
                for &next in &body.successors[block] {
                    walk.locals.arrive(walk.graph, next)?;
                }
            }
        }
    }
    phis.into_iter().try_for_each(|phi| walk.phi(phi))
}

impl Walk<'_, '_, '_> {
    fn instruction(&mut self, it: Instruction) -> Option<()> {
        match it.op() {
            Op::Phi => _ = self.new_parts(it),
            Op::FunctionCall => self.call(it)?,
            Op::Return | Op::ReturnValue => self.leave(it)?,
            op if op.is_control_flow() || op == Op::Undef || it.is_variable() => {}
            Op::CompositeExtract => self.extract(it),
            _ => {
                let parts = self.gathered(it).filter(|parts| parts.len() > 1);
                self.parts.extend(parts.map(|parts| (it.index, parts)));
                self.compute(it);
            }
        }
        Some(())
    }

    /// The nodes of the parts of `value`. Where those are not known apart, each is the whole.
    pub fn parts_of(&self, value: Instruction) -> Vec<Node> {
        let count = self.graph.memory.parts.count(value.ty());
        let known = self.parts.get(&value.index).filter(|it| it.len() == count);
        known.map_or_else(|| vec![self.graph.node(value); count], Vec::clone)
    }

    /// Gives each part of `value` a node of its own, on which the whole depends.
    pub fn new_parts(&mut self, value: Instruction) -> Vec<Node> {
        let (whole, count) = (
            self.graph.node(value),
            self.graph.memory.parts.count(value.ty()),
        );
        if count == 1 {
            return vec![whole];
        }
        let parts = Vec::from_iter((0..count).map(|_| self.graph.fresh(value)));
        self.graph
            .edges
            .extend(parts.iter().map(|&part| (whole, part)));
        self.parts.insert(value.index, parts.clone());
        parts
    }

    /// The parts of a struct that `it` only puts together or hands on.
    fn gathered(&self, it: Instruction) -> Option<Vec<Node>> {
        let memory = self.graph.memory;
        if memory.parts.count(it.ty()) == 1 {
            return None;
        }
        match it.op() {
            Op::CompositeConstruct if it.operands().len() <= memory.parts.count(it.ty()) => Some(
                it.inputs()
                    .flat_map(|member| self.parts_of(member))
                    .collect(),
            ),
            Op::CopyObject | Op::CopyLogical => Some(self.parts_of(it.input(0)?)),
            Op::CompositeInsert => {
                let (new, whole) = (self.parts_of(it.input(0)?), it.input(1)?);
                let (changed, is_all) = memory.parts.select(whole.ty(), path(&it.operands()[2..]));
                let mut parts = self.parts_of(whole);
                match is_all && new.len() == changed.len() {
                    true => parts[changed].copy_from_slice(&new),
                    false => parts[changed].fill(self.graph.node(it)),
                }
                Some(parts)
            }
            Op::Load if memory.view(it.input(0)?).whole => {
                let locals = self.locals.behind(memory, it.input(0)?)?;
                Some(locals.map(|local| self.locals.get(local)).collect())
            }
            _ => None,
        }
    }

    fn extract(&mut self, it: Instruction) {
        let Some(whole) = it.input(0) else { return };
        let (picked, _) = self
            .graph
            .memory
            .parts
            .select(whole.ty(), path(&it.operands()[1..]));
        let (node, parts) = (self.graph.node(it), &self.parts_of(whole)[picked]);
        self.graph.depend(node, self.control.at(it));
        self.graph
            .edges
            .extend(parts.iter().map(|&part| (node, part)));
        if parts.len() > 1 {
            self.parts.insert(it.index, parts.to_vec());
        }
    }

    /// Makes `node` depend on `value`. What is declared outside the function is the same for all.
    pub fn depend_on(&mut self, node: Node, value: Instruction) {
        let own = &self.body.blocks.function.instructions;
        if own.contains(&value.index) && !value.is_variable() {
            self.graph.depend(node, self.graph.node(value));
        }
    }

    fn compute(&mut self, it: Instruction) {
        let (node, control) = (self.graph.node(it), self.control.at(it));
        self.graph.depend(node, control);
        if vocabulary::expression_kind(it) == Some(ExprKind::BuiltinCall) {
            self.graph.controls_call(it, control);
            if self.graph.shares_result(it) {
                return;
            }
            self.graph.read_image(it);
        }
        for input in it.inputs() {
            self.depend_on(node, input);
        }
        for (pointer, _) in effects(it).filter(|&(_, effect)| effect != Effect::Write) {
            self.read(node, pointer);
        }
        for (pointer, effect) in effects(it).filter(|&(_, effect)| effect != Effect::Read) {
            let Some(locals) = self.locals.behind(self.graph.memory, pointer) else {
                continue;
            };
            let whole = effect == Effect::Write && self.graph.memory.view(pointer).whole;
            let role = if whole {
                Role::Assign
            } else {
                Role::AssignPart
            };
            let value = it
                .input(1)
                .filter(|_| whole && it.op() == Op::Store && locals.len() > 1);
            let parts = value
                .map(|value| self.parts_of(value))
                .filter(|it| it.len() == locals.len());
            for (position, local) in locals.enumerate() {
                let stored = self.store(it, role, local, whole);
                let part = parts.as_ref().map_or(node, |parts| parts[position]);
                self.graph.edges.extend([(stored, part), (stored, control)]);
            }
        }
    }

    /// Makes `node` depend on all that is behind `pointer`.
    pub fn read(&mut self, node: Node, pointer: Instruction) {
        match self.locals.behind(self.graph.memory, pointer) {
            Some(locals) => self.read_locals(node, locals),
            None => self.graph.read_memory(node, pointer),
        }
    }

    pub fn read_locals(&mut self, node: Node, locals: Range<Local>) {
        let edges = locals.map(|local| (node, self.locals.get(local)));
        self.graph.edges.extend(edges);
    }

    /// Gives `local` a new value, which takes in the old one unless it replaces the `whole`.
    pub fn store(&mut self, at: Instruction, role: Role, local: Local, whole: bool) -> Node {
        let variable = self.graph.node(self.locals.declarations[local]);
        let stored = self.graph.point(at, role, variable);
        if !whole {
            self.graph.depend(stored, self.locals.get(local));
        }
        self.locals.set(local, stored);
        stored
    }

    /// A phi depends on its values, and on the branches that choose between them.
    fn phi(&mut self, phi: Instruction) -> Option<()> {
        let (blocks, own) = (self.body.blocks, self.parts_of(phi));
        let incoming = phi.operands().chunks_exact(2).filter_map(|pair| {
            let parent = blocks.block(blocks.code.definition(pair[1])?)?;
            let value = blocks.code.definition(pair[0])?;
            self.body
                .dominance
                .is_reachable(parent)
                .then_some((value, parent))
        });
        let incoming = Vec::from_iter(incoming);
        self.graph.budget.spend(incoming.len() * own.len())?;
        let values = Vec::from_iter(incoming.iter().map(|&(value, _)| self.parts_of(value)));
        for (position, &node) in own.iter().enumerate() {
            let parts = values
                .iter()
                .filter_map(|parts| parts.get(position).copied());
            let parts = Vec::from_iter(parts);
            self.graph.lowering.facts.point(node, Role::Phi, node);
            self.graph.depend(node, self.control.at(phi));
            if parts.windows(2).any(|pair| pair[0] != pair[1]) {
                for &(_, parent) in &incoming {
                    self.graph
                        .depend(node, self.control.at(blocks.terminator(parent)));
                }
            }
            self.graph
                .edges
                .extend(parts.into_iter().map(|part| (node, part)));
        }
        Some(())
    }
}

fn path(indices: &[u32]) -> impl Iterator<Item = Option<u32>> {
    indices.iter().copied().map(Some)
}
