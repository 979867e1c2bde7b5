//! Control dependence, as the specification defines uniform control flow: invocations that part at
//! a branch meet again only at a merge block, and only if all of them leave through it.
//!
//! So a merge block's control depends on control before its construct, and on each jump that
//! escapes the construct some other way. Any other block's depends on the branches to it.

use rspirv::grammar::reflect::is_return;
use rspirv::spirv::Op;
use shadelog_facts::{Function, Node, Role};
use shadelog_flow::{Slot, Slots};

use super::{Body, Graph, ends_invocation};
use crate::code::Instruction;
use crate::lower::blocks::Header;

/// The control nodes of one function.
pub struct Control {
    first: usize,
    /// Control at each instruction. At a conditional branch, that is past its test.
    at: Vec<Node>,
}

impl Control {
    pub fn at(&self, instruction: Instruction) -> Node {
        self.at[instruction.index - self.first]
    }
}

/// A selection or a loop that the walk is inside.
struct Construct {
    block: usize,
    header: Header,
    before: Node,
    /// Control at each jump out that misses the merge block, with how many constructs it stays in.
    escapes: Vec<(usize, Node)>,
}

/// What a block is to an open construct, with the depth of that construct from 1.
#[derive(Clone, Copy)]
enum Target {
    Merge(usize),
    Continue(usize),
}

struct Walk<'w, 'a, 'b> {
    graph: &'w mut Graph<'a, 'b>,
    body: &'w Body<'w>,
    control: Control,
    /// By block: control on the way in. For a loop's header, that leaves out the back edge.
    entries: Vec<Node>,
    targets: Vec<Option<Target>>,
    open: Vec<Construct>,
    /// Depends on control wherever the invocation may end.
    ended: Node,
}

pub fn lower(graph: &mut Graph, body: &Body) -> Option<Control> {
    let blocks = body.blocks;
    let head = blocks.function.head(blocks.code);
    let entries = (0..blocks.len()).map(|block| match blocks.header(block) {
        Some(Header {
            continuing: Some(_),
            ..
        }) => graph.fresh(blocks.label(block)),
        _ => graph.node(blocks.label(block)),
    });
    let entries: Vec<_> = entries.collect();
    let (f, ended) = (Function(graph.node(head)), graph.fresh(head));
    graph.lowering.facts.receives(f, Slot::CONTROL, entries[0]);
    if graph.calls_may_end {
        graph.lowering.facts.hands_back(f, Slot::ENDED, ended);
    }
    let at = vec![entries[0]; blocks.function.instructions.len()];
    let mut walk = Walk {
        graph,
        body,
        control: Control {
            first: head.index,
            at,
        },
        entries,
        targets: vec![None; blocks.len()],
        open: Vec::new(),
        ended,
    };
    for block in structured_order(body) {
        if let Some(Target::Merge(depth)) = walk.targets[block] {
            walk.close(depth)?;
        }
        if body.dominance.is_reachable(block) {
            walk.block(block);
        }
    }
    walk.close(1)?;
    let mut states = walk.control.at.clone();
    states.sort_unstable();
    states.dedup();
    for state in states {
        walk.graph.lowering.facts.control_state(state);
    }
    Some(walk.control)
}

/// The blocks in an order that has each construct's own between its header and its merge block: the
/// reverse of that in which a search, which tries merge blocks first, is done with them.
fn structured_order(body: &Body) -> Vec<usize> {
    let next = |block: usize| {
        let header = body.blocks.header(block).into_iter();
        let ends = header.flat_map(|header| [Some(header.merge), header.continuing]);
        ends.flatten().chain(body.successors[block].iter().copied())
    };
    let (mut order, mut seen) = (Vec::new(), vec![false; body.blocks.len()]);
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

impl Walk<'_, '_, '_> {
    fn block(&mut self, block: usize) {
        let mut control = self.graph.node(self.body.blocks.label(block));
        self.graph.depend(control, self.entries[block]);
        let header = self.body.blocks.header(block);
        if let Some(header) = header.filter(|header| header.continuing.is_some()) {
            self.open(block, header, self.entries[block]);
        }
        let last = self.body.blocks.terminator(block);
        for instruction in self.body.blocks.instructions(block) {
            self.control.at[instruction.index - self.control.first] = control;
            if instruction.op() == Op::FunctionCall && self.graph.calls_may_end {
                control = self.after_call(instruction, control);
            }
        }
        if let Some(header) = header.filter(|header| header.continuing.is_none()) {
            self.open(block, header, control);
        }
        if self.body.successors[block].len() > 1 {
            control = self.test(block, header, control);
            self.control.at[last.index - self.control.first] = control;
        }
        for &next in &self.body.successors[block] {
            self.branch(last, next, control);
        }
        if is_return(last.op()) {
            self.escape(last, Role::Return, 0, control);
        } else if ends_invocation(last) {
            let end = self.escape(last, Role::Terminate, 0, control);
            self.graph.depend(self.ended, end);
        }
    }

    /// Control among the invocations that come back from a call.
    fn after_call(&mut self, call: Instruction, control: Node) -> Node {
        let (ended, after) = (self.graph.fresh(call), self.graph.fresh(call));
        self.graph
            .lowering
            .facts
            .comes_out(self.graph.node(call), Slot::ENDED, ended);
        self.graph
            .edges
            .extend([(after, control), (after, ended), (self.ended, ended)]);
        if let Some(construct) = self.open.last_mut() {
            construct.escapes.push((0, ended));
        }
        after
    }

    fn test(&mut self, block: usize, header: Option<Header>, control: Node) -> Node {
        let branch = self.body.blocks.terminator(block);
        let Some(condition) = branch.input(0).map(|value| self.graph.node(value)) else {
            return control;
        };
        let leaves_loop = |&next: &usize| match self.targets[next] {
            Some(Target::Merge(depth)) => self.open[depth - 1].header.continuing.is_some(),
            _ => false,
        };
        let is_selection = header.is_some_and(|header| header.continuing.is_none());
        let role = match branch.op() {
            Op::Switch => Role::Switch,
            _ if !is_selection && self.body.successors[block].iter().any(leaves_loop) => {
                Role::LoopTest
            }
            _ => Role::If,
        };
        let test = self.graph.point(branch, role, condition);
        self.graph
            .edges
            .extend([(test, condition), (test, control)]);
        test
    }

    fn branch(&mut self, branch: Instruction, next: usize, control: Node) {
        match self.targets[next] {
            Some(Target::Merge(depth)) if depth == self.open.len() => {}
            Some(Target::Merge(depth)) => _ = self.escape(branch, Role::Break, depth, control),
            Some(Target::Continue(depth)) => {
                let jump = match depth == self.open.len() {
                    true => control,
                    false => self.escape(branch, Role::Continue, depth, control),
                };
                self.graph
                    .depend(self.graph.node(self.body.blocks.label(next)), jump);
            }
            None => self.graph.depend(self.entries[next], control),
        }
    }

    /// A jump out of all constructs but the outermost `depth`.
    fn escape(&mut self, jump: Instruction, role: Role, depth: usize, control: Node) -> Node {
        let node = self.graph.point(jump, role, self.graph.node(jump));
        self.graph.depend(node, control);
        if let Some(construct) = self.open.last_mut() {
            construct.escapes.push((depth, node));
        }
        node
    }

    fn open(&mut self, block: usize, header: Header, before: Node) {
        let depth = self.open.len() + 1;
        // A merge block that is not the construct's own is invalid, and stays the outer one's.
        self.targets[header.merge].get_or_insert(Target::Merge(depth));
        for target in header.continuing.into_iter().flat_map(|c| [c, block]) {
            self.targets[target].get_or_insert(Target::Continue(depth));
        }
        let escapes = Vec::new();
        self.open.push(Construct {
            block,
            header,
            before,
            escapes,
        });
    }

    /// Ends the construct at `depth`, and those within it.
    fn close(&mut self, depth: usize) -> Option<()> {
        while self.open.len() >= depth
            && let Some(mut construct) = self.open.pop()
        {
            let Header { merge, continuing } = construct.header;
            let outer = self.open.len();
            for block in [Some(construct.block), Some(merge), continuing]
                .into_iter()
                .flatten()
            {
                self.targets[block].take_if(|(Target::Merge(d) | Target::Continue(d))| *d > outer);
            }
            self.graph.depend(self.entries[merge], construct.before);
            // Jumps to the same place go on as one, so that deep nesting stays linear.
            self.graph.budget.spend(construct.escapes.len())?;
            construct.escapes.sort_unstable();
            for jumps in construct.escapes.chunk_by(|a, b| a.0 == b.0) {
                let (stays_in, mut node) = jumps[0];
                if jumps.len() > 1 {
                    node = self.graph.fresh(self.body.blocks.label(merge));
                    self.graph
                        .edges
                        .extend(jumps.iter().map(|&(_, jump)| (node, jump)));
                }
                self.graph.depend(self.entries[merge], node);
                if let Some(around) = self.open.last_mut().filter(|_| stays_in < outer) {
                    around.escapes.push((stays_in, node));
                }
            }
        }
        Some(())
    }
}
