//! Blocks, `if`, `switch` and the short-circuit operators.

use shadelog_facts::{Facts, Node, Role};

use crate::values::{Join, Mark};
use crate::{Behaviors, Flow, Target, point};

/// An `if` with all its `else if`s, a `switch`, or a short-circuit operator.
#[must_use]
pub struct Branch {
    control: Node,
    before: Behaviors,
    exits: Behaviors,
    /// `None` for a switch, whose join is where its `break`s go.
    join: Option<Join>,
    /// Control at the end of each arm that may not rejoin the others.
    strays: Vec<Node>,
}

/// One way through a [`Branch`].
#[must_use]
pub struct Arm {
    control: Node,
    start: Mark,
}

/// A block that stands alone as a statement.
#[must_use]
pub struct Block(Mark);

impl Flow {
    /// Starts an `if` or a short-circuit operator. Call it before the first [`Flow::test`].
    pub fn begin_if(&mut self) -> Branch {
        self.branch(Some(self.values.join()))
    }

    /// Starts a `switch`. Call it before the [`Flow::test`] of its selector.
    pub fn begin_switch(&mut self) -> Branch {
        self.targets.push(Target {
            breaks: self.values.join(),
            continues: None,
        });
        self.branch(None)
    }

    fn branch(&self, join: Option<Join>) -> Branch {
        let (control, before) = (self.control, self.exits);
        Branch {
            control,
            before,
            exits: Behaviors::NONE,
            join,
            strays: Vec::new(),
        }
    }

    /// Makes control depend on `value`, written at `at`, until the branch ends.
    pub fn test(&mut self, facts: &mut Facts, at: Node, role: Role, value: Node) {
        let node = point(facts, at, role, at);
        facts.control_state(node);
        crate::depend_on_each(facts, node, [Some(value), Some(self.control)]);
        self.control = node;
    }

    /// Starts an arm. An `if` without `else` still needs an empty arm for it.
    pub fn begin_arm(&mut self) -> Arm {
        self.exits = Behaviors::NEXT;
        Arm {
            control: self.control,
            start: self.values.mark(),
        }
    }

    /// Ends an arm, and goes back to the state at its start.
    pub fn end_arm(&mut self, branch: &mut Branch, arm: Arm) {
        let breaks = self.targets.last_mut().map(|target| &mut target.breaks);
        if let Some(join) = branch.join.as_mut().or(breaks)
            && self.exits.has(Behaviors::NEXT)
        {
            self.values.arrive(join);
        }
        if self.exits != Behaviors::NEXT {
            branch.strays.push(self.control);
        }
        branch.exits = branch.exits.with(self.exits);
        self.values.restore(arm.start);
        self.control = arm.control;
        self.exits = Behaviors::NEXT;
    }

    /// Ends the branch at `at`. Control reconverges unless an arm can jump out of it.
    pub fn end_branch(&mut self, facts: &mut Facts, at: Node, mut branch: Branch) {
        let exits = if branch.join.is_some() {
            branch.exits
        } else {
            branch.exits.caught()
        };
        if let Some(join) = branch.join.or_else(|| Some(self.targets.pop()?.breaks)) {
            self.values.resume(facts, join);
        }
        self.exits = branch.before.then(exits);
        self.control = branch.control;
        if exits != Behaviors::NEXT {
            self.control = facts.node_at(at);
            facts.control_state(self.control);
            branch.strays.dedup();
            for stray in branch.strays {
                facts.depends(self.control, stray);
            }
        }
    }

    /// Starts a block that is a statement of its own.
    pub fn begin_block(&mut self) -> Block {
        Block(self.values.mark())
    }

    /// Ends such a block. If its end cannot be reached, Tint forgets its assignments.
    pub fn end_block(&mut self, Block(start): Block) {
        if !self.is_live() {
            self.values.restore(start);
        }
    }
}
