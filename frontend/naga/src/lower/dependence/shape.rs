//! What the walk of a function must know before it starts.

use naga::Statement as S;
use shadelog_facts::Part;

use crate::index::Body;
use crate::lower::values::{Memory, Values};
use crate::outline::Kind;

const HAND_BACK_COST: usize = 25;

pub(super) struct Shape {
    /// For each `else` block that is an `else if`, the position of that `If`.
    else_ifs: Vec<Option<usize>>,
    /// The position of each statement that may write to tracked memory, with the memory, in order.
    writes: Vec<(usize, usize)>,
    /// A variable gets a node at each block around a write to it, and each block looks over the
    /// nodes within. This is the sum of the squares of the variables' depths, and a charge for what
    /// each `return` hands back through each argument.
    pub(super) cost: usize,
}

impl Shape {
    pub(super) fn of(body: &Body, values: &Values) -> Self {
        let outline = &body.outline;
        let mut jumps_before = vec![0];
        for (at, step) in outline.iter().enumerate() {
            let may_jump = matches!(
                step.kind,
                Kind::Statement(S::Break | S::Continue | S::Return { .. } | S::Loop { .. })
            );
            jumps_before.push(jumps_before[at] + usize::from(may_jump));
        }
        // The statements before the `If` work out its condition, and must be sure to reach it.
        let else_if = |at: usize| {
            matches!(outline[at].kind, Kind::Part(Part::Else, _)).then_some(())?;
            let last = outline.children(at).last()?;
            let is_if = matches!(outline[last].kind, Kind::Statement(S::If { .. }));
            (is_if && jumps_before[at] == jumps_before[last]).then_some(last)
        };
        let else_ifs: Vec<_> = (0..outline.len()).map(else_if).collect();

        let mut writes = Vec::new();
        let mut depths = vec![0; outline.len()];
        let mut deepest = vec![0_usize; body.arguments.len() + body.locals.len()];
        for (at, step) in outline.iter().enumerate() {
            let nests = step.kind.block().is_some() && else_ifs[at].is_none();
            depths[at] = depths[step.parent] + usize::from(nests);
            for view in values
                .operands(step.kind.handles())
                .filter_map(|operand| operand?.view)
            {
                if let Memory::Tracked(memory) = view.memory {
                    writes.push((at, memory));
                    deepest[memory] = deepest[memory].max(depths[at]);
                }
            }
        }
        let returns = outline
            .iter()
            .filter(|step| matches!(step.kind, Kind::Statement(S::Return { .. })));
        let handing_back = HAND_BACK_COST * returns.count() * body.arguments.len();
        let cost = deepest.iter().map(|depth| depth * depth).sum::<usize>() + handing_back;
        Self {
            else_ifs,
            writes,
            cost,
        }
    }

    pub(super) fn else_if(&self, block: usize) -> Option<usize> {
        self.else_ifs[block]
    }

    /// The tracked memory that the steps in `steps` may write to.
    pub(super) fn written(&self, steps: std::ops::Range<usize>) -> impl Iterator<Item = usize> {
        let position = |step| self.writes.partition_point(|&(at, _)| at < step);
        self.writes[position(steps.start)..position(steps.end)]
            .iter()
            .map(|&(_, memory)| memory)
    }
}
