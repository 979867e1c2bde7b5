//! Natural loops, each known by its header.

use crate::dominators::Tree;
use crate::graph::Graph;

pub(crate) struct Loops {
    /// The innermost loop around each block.
    pub innermost: Vec<Option<usize>>,
    /// For a header, the loop around its own.
    pub outer: Vec<Option<usize>>,
}

impl Loops {
    /// Walks back from the ends of each loop's rounds, inner loops first. A loop that is done
    /// counts as its header, so no block is walked twice.
    pub fn new(graph: &Graph, tree: &Tree) -> Self {
        let (mut innermost, mut outer) = (vec![None; graph.len()], vec![None; graph.len()]);
        let mut merged = Vec::from_iter(0..graph.len());
        let mut pending = Vec::new();
        for header in (0..graph.len()).rev() {
            let edges_in = graph.predecessors[header].iter().copied();
            pending.extend(edges_in.filter(|&from| tree.dominates(header, from)));
            if !pending.is_empty() {
                innermost[header] = Some(header);
            }
            while let Some(mut block) = pending.pop() {
                while merged[block] != block {
                    merged[block] = merged[merged[block]];
                    block = merged[block];
                }
                if block != header {
                    merged[block] = header;
                    match innermost[block] {
                        Some(_) => outer[block] = Some(header),
                        None => innermost[block] = Some(header),
                    }
                    pending.extend(&graph.predecessors[block]);
                }
            }
        }
        Self { innermost, outer }
    }

    /// A place for each block, with all of a loop moved up to its header.
    pub fn order(&self) -> Vec<i32> {
        let blocks = 0..self.innermost.len();
        let holder = |block: usize| match self.innermost[block] == Some(block) {
            true => self.outer[block],
            false => self.innermost[block],
        };
        let mut sizes = vec![1; blocks.len()];
        for block in blocks.clone().rev() {
            if let Some(header) = holder(block) {
                sizes[header] += sizes[block];
            }
        }
        // The next free place within each loop, and outside all.
        let (mut within, mut outside) = (vec![0; blocks.len()], 0);
        Vec::from_iter(blocks.map(|block| {
            let free = holder(block).map_or(&mut outside, |header| &mut within[header]);
            let place = std::mem::replace(free, *free + sizes[block]);
            within[block] = place + 1;
            place
        }))
    }

    /// The loops that the edge from `from` to `to` leaves.
    pub fn left(&self, from: usize, to: usize, tree: &Tree) -> impl Iterator<Item = usize> {
        let is_entering = self.innermost[to] == Some(to) && !tree.dominates(to, from);
        let kept = if is_entering {
            self.outer[to]
        } else {
            self.innermost[to]
        };
        std::iter::successors(self.innermost[from], |&header| self.outer[header])
            .take_while(move |&header| Some(header) != kept)
    }
}
