//! The blocks of a function as a graph, with its dominators. Blocks are numbered as written.

use std::collections::BTreeSet;

use rspirv::spirv::Op;

use super::{Budget, Exhausted};
use crate::code::{Code, Instruction};
use crate::read::layout::{self, Function};

pub struct Cfg<'a> {
    pub code: &'a Code,
    pub function: &'a Function,
    pub successors: Vec<Vec<usize>>,
    /// The immediate dominator of each block that can be reached. The first block has itself.
    dominators: Vec<Option<usize>>,
    /// The reachable predecessors of each block.
    predecessors: Vec<Vec<usize>>,
}

/// What a block's merge instruction says.
#[derive(Clone, Copy)]
pub struct Header {
    pub merge: usize,
    /// The continue target, if the construct is a loop.
    pub continuing: Option<usize>,
}

impl<'a> Cfg<'a> {
    pub fn new(
        code: &'a Code,
        function: &'a Function,
        budget: &mut Budget,
    ) -> Result<Self, Exhausted> {
        let count = function.blocks.len();
        let mut cfg = Self {
            code,
            function,
            successors: Vec::new(),
            dominators: vec![None; count],
            predecessors: vec![Vec::new(); count],
        };
        cfg.successors = Vec::from_iter((0..count).map(|block| {
            let mut targets = Vec::from_iter(cfg.targets(cfg.terminator(block)));
            targets.sort_unstable();
            targets.dedup();
            targets
        }));
        cfg.find_dominators(budget)?;
        Ok(cfg)
    }

    pub fn len(&self) -> usize {
        self.function.blocks.len()
    }

    pub fn is_reachable(&self, block: usize) -> bool {
        self.dominators[block].is_some()
    }

    pub fn instructions(
        &self,
        block: usize,
    ) -> impl DoubleEndedIterator<Item = Instruction<'a>> + use<'a> {
        let code = self.code;
        self.function.blocks[block]
            .clone()
            .map(|index| code.at(index))
    }

    pub fn label(&self, block: usize) -> Instruction<'a> {
        self.code.at(self.function.blocks[block].start)
    }

    pub fn terminator(&self, block: usize) -> Instruction<'a> {
        self.code.at(self.function.blocks[block].end - 1)
    }

    /// The block that starts with `label`.
    pub fn block(&self, label: Instruction) -> Option<usize> {
        let blocks = &self.function.blocks;
        blocks
            .binary_search_by_key(&label.index, |block| block.start)
            .ok()
    }

    pub fn header(&self, block: usize) -> Option<Header> {
        let last = self
            .instructions(block)
            .rev()
            .skip(1)
            .find(|i| !i.is_inert());
        let mut targets =
            self.targets(last.filter(|i| matches!(i.op(), Op::SelectionMerge | Op::LoopMerge))?);
        let (merge, continuing) = (targets.next()?, targets.next());
        Some(Header { merge, continuing })
    }

    fn targets(&self, instruction: Instruction<'a>) -> impl Iterator<Item = usize> {
        layout::labels(instruction).filter_map(|label| self.block(label))
    }

    /// The blocks in an order that has each construct's own between its header and its merge block.
    pub fn structured_order(&self) -> Vec<usize> {
        reverse_postorder(self.len(), |block| {
            let header = self.header(block).into_iter();
            let ends = header.flat_map(|header| [Some(header.merge), header.continuing]);
            ends.flatten().chain(self.successors[block].iter().copied())
        })
    }

    /// The algorithm of Cooper, Harvey and Kennedy.
    fn find_dominators(&mut self, budget: &mut Budget) -> Result<(), Exhausted> {
        let order = reverse_postorder(self.len(), |block| self.successors[block].iter().copied());
        let mut rank = vec![0; self.len()];
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position;
            for &next in &self.successors[block] {
                self.predecessors[next].push(block);
            }
        }
        self.dominators[0] = Some(0);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &order[1..] {
                let dominator = self.common_dominator(block, &rank, budget)?;
                changed |= std::mem::replace(&mut self.dominators[block], dominator) != dominator;
            }
        }
        Ok(())
    }

    /// Where the ways up from the predecessors of `block` meet. They climb together, the latest
    /// first, so that a loop with many exits is climbed once.
    fn common_dominator(
        &self,
        block: usize,
        rank: &[usize],
        budget: &mut Budget,
    ) -> Result<Option<usize>, Exhausted> {
        budget.spend(self.predecessors[block].len())?;
        let known = self.predecessors[block]
            .iter()
            .filter(|&&p| self.is_reachable(p));
        let mut climbers = BTreeSet::from_iter(known.map(|&p| (rank[p], p)));
        while let Some((_, latest)) = climbers.pop_last() {
            if climbers.is_empty() {
                return Ok(Some(latest));
            }
            budget.spend(1)?;
            climbers.extend(self.dominators[latest].map(|above| (rank[above], above)));
        }
        Ok(None)
    }

    /// For each block, the blocks that it dominates immediately.
    pub fn dominator_tree(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.len()];
        for (block, dominator) in self.dominators.iter().enumerate().skip(1) {
            if let Some(dominator) = *dominator {
                children[dominator].push(block);
            }
        }
        children
    }

    /// For each block, the blocks where paths through it meet paths that avoid it.
    pub fn frontiers(&self, budget: &mut Budget) -> Result<Vec<Vec<usize>>, Exhausted> {
        let mut frontiers = vec![Vec::new(); self.len()];
        for (block, predecessors) in self.predecessors.iter().enumerate() {
            for &(mut runner) in predecessors {
                while Some(runner) != self.dominators[block]
                    && frontiers[runner].last() != Some(&block)
                {
                    budget.spend(1)?;
                    frontiers[runner].push(block);
                    runner = self.dominators[runner].unwrap_or(0);
                }
            }
        }
        Ok(frontiers)
    }
}

/// The blocks that `next` leads to from the first. Earlier successors come later.
fn reverse_postorder<I: Iterator<Item = usize>>(
    count: usize,
    next: impl Fn(usize) -> I,
) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; count]);
    let mut path = vec![(0, next(0))];
    seen[0] = true;
    while let Some((block, successors)) = path.last_mut() {
        match successors.find(|&successor| !std::mem::replace(&mut seen[successor], true)) {
            Some(successor) => path.push((successor, next(successor))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
