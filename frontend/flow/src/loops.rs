//! Loops, and the jumps out of them.

use shadelog_facts::{Facts, Node, Role};

use crate::values::Mark;
use crate::{Behaviors, Flow, Local, Target};

/// What an assignment costs each loop around it, against one entry of a scan of the log.
const STEPS_PER_ASSIGNMENT: usize = 64;

/// How a loop is written. Tint draws the back edges of each a little differently.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopKind {
    /// `loop` with no statement in `continuing`.
    Plain,
    /// `loop` with a statement in `continuing`.
    Continuing,
    /// `for`.
    For,
    /// `while`.
    While,
}

/// A loop under way.
#[must_use]
pub struct Loop {
    kind: LoopKind,
    control: Node,
    before: Behaviors,
    head: Node,
    /// Each variable that the loop assigns, with its node at the head.
    carried: Vec<(Local, Node)>,
    back_edges: Vec<(Node, Node)>,
    body_start: Mark,
    /// The behaviours of the loop's test and body.
    exits: Behaviors,
    /// Whether the body can lead to another round.
    repeats: bool,
}

impl Flow {
    /// Starts the loop at `at`. `assigned` holds each variable declared so far that the loop's test,
    /// body or `continuing` stores to or passes by pointer.
    pub fn begin_loop(
        &mut self,
        facts: &mut Facts,
        at: Node,
        kind: LoopKind,
        mut assigned: Vec<Local>,
    ) -> Loop {
        let (control, before) = (self.control, self.exits);
        let head = facts.node_at(at);
        facts.control_state(head);
        self.values.steps += STEPS_PER_ASSIGNMENT * assigned.len();
        assigned.sort_unstable();
        assigned.dedup();
        let mut back_edges = vec![(head, control)];
        let mut carried = Vec::with_capacity(assigned.len());
        for local in assigned {
            let node = facts.node_at(self.values.variable(local));
            back_edges.push((node, self.values.get(local)));
            self.values.set(local, node);
            carried.push((local, node));
        }
        let continues = Some(self.values.open_join());
        self.targets.push(Target {
            breaks: self.values.join(),
            continues,
        });
        self.control = head;
        self.exits = Behaviors::NEXT;
        let (body_start, exits) = (self.values.mark(), Behaviors::NONE);
        Loop {
            kind,
            control,
            before,
            head,
            carried,
            back_edges,
            body_start,
            exits,
            repeats: false,
        }
    }

    /// The test of a `for` or `while`, after its condition has been walked.
    pub fn loop_test(&mut self, facts: &mut Facts, looping: &mut Loop, at: Node, value: Node) {
        self.arrive_at_exit();
        self.test(facts, at, Role::LoopTest, value);
        looping.exits = Behaviors::BREAK;
        looping.body_start = self.values.mark();
    }

    /// Ends the body. Walk `continuing`, or the update of a `for`, only if the flow is then live.
    pub fn end_body(&mut self, facts: &mut Facts, looping: &mut Loop) {
        let Some(mut join) = self.targets.last_mut().and_then(|t| t.continues.take()) else {
            return;
        };
        looping.exits = looping.exits.with(self.exits);
        looping.repeats = self.is_live() || join.is_reached();
        if self.is_live() {
            self.values.arrive(&mut join);
        } else if looping.kind != LoopKind::Continuing {
            // Tint lets the values at a dead end reach the head.
            if looping.kind != LoopKind::Plain {
                self.values.restore(looping.body_start);
            }
            if looping.repeats || looping.kind != LoopKind::Plain {
                self.carry(looping);
            }
        }
        self.values.resume(facts, join);
        self.exits = if looping.repeats {
            Behaviors::NEXT
        } else {
            Behaviors::NONE
        };
    }

    /// `break if`, after its condition has been walked.
    pub fn break_if(&mut self, facts: &mut Facts, at: Node, value: Node) {
        self.arrive_at_exit();
        self.test(facts, at, Role::LoopTest, value);
        self.exits = self.exits.with(Behaviors::BREAK);
    }

    /// Ends the loop. Only a `return` in it keeps control from reconverging.
    pub fn end_loop(&mut self, facts: &mut Facts, mut looping: Loop) {
        if looping.repeats {
            self.carry(&mut looping);
        }
        if looping.repeats || looping.kind == LoopKind::While {
            looping.back_edges.push((looping.head, self.control));
        }
        looping.back_edges.sort_unstable();
        looping.back_edges.dedup();
        for &(node, value) in looping
            .back_edges
            .iter()
            .filter(|(node, value)| node != value)
        {
            facts.depends(node, value);
        }
        self.values.restore(looping.body_start);
        if let Some(target) = self.targets.pop() {
            self.values.resume(facts, target.breaks);
        }
        let exits = looping.exits.with(self.exits).looped();
        self.exits = looping.before.then(exits);
        if !exits.has(Behaviors::RETURN) {
            self.control = looping.control;
        }
    }

    /// A `break` at `at`.
    pub fn break_out(&mut self, facts: &mut Facts, at: Node) {
        self.arrive_at_exit();
        self.jump(facts, at, Role::Break, Behaviors::BREAK);
    }

    /// A `continue` at `at`.
    pub fn continue_on(&mut self, facts: &mut Facts, at: Node) {
        if let Some(join) = self
            .targets
            .iter_mut()
            .rev()
            .find_map(|t| t.continues.as_mut())
        {
            self.values.arrive(join);
        }
        self.jump(facts, at, Role::Continue, Behaviors::CONTINUE);
    }

    fn arrive_at_exit(&mut self) {
        if let Some(target) = self.targets.last_mut() {
            self.values.arrive(&mut target.breaks);
        }
    }

    fn carry(&self, looping: &mut Loop) {
        let values = looping
            .carried
            .iter()
            .map(|&(local, head)| (head, self.values.get(local)));
        looping.back_edges.extend(values);
    }
}
