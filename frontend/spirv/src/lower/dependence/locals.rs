//! Function-local variables in SSA form, after Cytron and others: a join for each variable at the
//! dominance frontiers of its stores, and a current value that is undone on leaving a subtree.

use std::ops::Range;

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashMap;
use shadelog_facts::Node;

use super::{Body, Graph};
use crate::code::Instruction;
use crate::lower::Memory;
use crate::lower::memory::{Effect, effects};

/// Whether the graph follows what `pointer` points to.
pub fn is_tracked(pointer: Instruction) -> bool {
    pointer.points_into() == Some(StorageClass::Function)
}

/// The number of one part of a tracked variable or pointer parameter.
pub type Local = usize;

pub struct Locals<'a> {
    /// The first of each declaration, by its index.
    numbers: FxHashMap<u32, Local>,
    /// By local.
    pub declarations: Vec<Instruction<'a>>,
    values: Vec<Node>,
    /// Each change, with the value before it.
    log: Vec<(Local, Node)>,
    /// By block.
    joins: Vec<Vec<(Local, Node)>>,
}

impl<'a> Locals<'a> {
    pub fn new(graph: &mut Graph, body: &Body<'a>) -> Option<Self> {
        let all = body
            .blocks
            .code
            .range(body.blocks.function.instructions.clone());
        let declared = all.filter(|i| i.is_variable() || i.op() == Op::FunctionParameter);
        let (mut numbers, mut declarations) = (FxHashMap::default(), Vec::new());
        for variable in declared.filter(|&i| is_tracked(i)) {
            let parts = graph.memory.parts.count(variable.pointee());
            graph.budget.spend(parts)?;
            numbers.insert(variable.index as u32, declarations.len());
            declarations.extend(std::iter::repeat_n(variable, parts));
        }
        let mut locals = Self {
            numbers,
            values: declarations.iter().map(|&i| graph.fresh(i)).collect(),
            declarations,
            log: Vec::new(),
            joins: vec![Vec::new(); body.blocks.len()],
        };
        if !locals.declarations.is_empty() {
            locals.place_joins(graph, body)?;
        }
        Some(locals)
    }

    fn place_joins(&mut self, graph: &mut Graph, body: &Body) -> Option<()> {
        let count = self.declarations.len();
        // A temporary, which each block sets before it reads it, needs no joins.
        let mut outlives_block = Vec::from_iter(self.declarations.iter().map(|i| !i.is_variable()));
        let (mut stores, mut replaced_in) = (vec![Vec::new(); count], vec![None; count]);
        for block in (0..body.blocks.len()).filter(|&block| body.dominance.is_reachable(block)) {
            // A copy reads its second operand before it writes its first.
            let accesses = body
                .blocks
                .instructions(block)
                .flat_map(|i| Vec::from_iter(effects(i)).into_iter().rev());
            let accesses = accesses.flat_map(|(pointer, effect)| {
                let locals = self.behind(graph.memory, pointer).unwrap_or_default();
                locals.map(move |local| (pointer, effect, local))
            });
            for (pointer, effect, local) in accesses {
                graph.budget.spend(1)?;
                if effect == Effect::Write && graph.memory.view(pointer).whole {
                    replaced_in[local] = Some(block);
                }
                outlives_block[local] |= replaced_in[local] != Some(block);
                if effect != Effect::Read && stores[local].last() != Some(&block) {
                    stores[local].push(block);
                }
            }
        }

        let frontiers = body.dominance.frontiers(&mut graph.budget)?;
        for (local, mut pending) in stores.into_iter().enumerate() {
            while let Some(block) = pending.pop().filter(|_| outlives_block[local]) {
                graph.budget.spend(frontiers[block].len())?;
                for &meeting in &frontiers[block] {
                    if self.joins[meeting]
                        .last()
                        .is_none_or(|join| join.0 != local)
                    {
                        self.joins[meeting].push((local, graph.fresh(self.declarations[local])));
                        pending.push(meeting);
                    }
                }
            }
        }
        Some(())
    }

    /// The tracked parts that `pointer` points into.
    pub fn behind(&self, memory: &Memory, pointer: Instruction) -> Option<Range<Local>> {
        let view = memory.view(pointer);
        let first = self.numbers.get(&view.root?)? + usize::from(view.parts.0);
        Some(first..first + usize::from(view.parts.1))
    }

    pub fn get(&self, local: Local) -> Node {
        self.values[local]
    }

    pub fn set(&mut self, local: Local, value: Node) {
        self.log
            .push((local, std::mem::replace(&mut self.values[local], value)));
    }

    /// Starts on `block`. Pass the result to [`Locals::restore`] after all that it dominates.
    pub fn enter(&mut self, block: usize) -> usize {
        let mark = self.log.len();
        for position in 0..self.joins[block].len() {
            let (local, join) = self.joins[block][position];
            self.set(local, join);
        }
        mark
    }

    /// Takes the current values to the joins of `block`.
    pub fn arrive(&self, graph: &mut Graph, block: usize) -> Option<()> {
        graph.budget.spend(self.joins[block].len())?;
        let joins = self.joins[block].iter();
        graph
            .edges
            .extend(joins.map(|&(local, join)| (join, self.get(local))));
        Some(())
    }

    pub fn restore(&mut self, mark: usize) {
        for (local, old) in self.log.drain(mark..).rev() {
            self.values[local] = old;
        }
    }
}
