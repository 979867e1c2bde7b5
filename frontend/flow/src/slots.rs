//! The ways into and out of a function, which join a caller's graph to its callee's.

use shadelog_facts::{Facts, Function, Node, SlotKind};

/// A way into or out of a function.
#[derive(Clone, Copy)]
pub struct Slot {
    kind: SlotKind,
    position: usize,
    part: usize,
}

impl Slot {
    /// Control at the call.
    pub const CONTROL: Self = Self::new(SlotKind::Control, 0);
    /// The value returned.
    pub const RESULT: Self = Self::new(SlotKind::Result, 0);
    /// Whether the callee has ended the invocation.
    pub const ENDED: Self = Self::new(SlotKind::Ended, 0);

    /// The value of the argument at `position`.
    pub fn value(position: usize) -> Self {
        Self::new(SlotKind::Value, position)
    }

    /// What the argument at `position` points to.
    pub fn contents(position: usize) -> Self {
        Self::new(SlotKind::Contents, position)
    }

    /// A slot for each of the `count` parts that a struct in this slot is followed in.
    pub fn parts(self, count: usize) -> impl Iterator<Item = Self> {
        (0..count).map(move |part| Self { part, ..self })
    }

    const fn new(kind: SlotKind, position: usize) -> Self {
        Self {
            kind,
            position,
            part: 0,
        }
    }

    fn id(self, facts: &mut Facts) -> i32 {
        facts.slot_id(self.kind, self.position as i32, self.part as i32)
    }
}

/// Writes the relations that have a slot.
pub trait Slots {
    /// States what goes into the call `at`.
    fn goes_in(&mut self, at: Node, slot: Slot, node: Node);

    /// States what comes out of the call `at`.
    fn comes_out(&mut self, at: Node, slot: Slot, node: Node);

    /// States what `f` receives.
    fn receives(&mut self, f: Function, slot: Slot, node: Node);

    /// States what `f` hands back.
    fn hands_back(&mut self, f: Function, slot: Slot, node: Node);
}

impl Slots for Facts {
    fn goes_in(&mut self, at: Node, slot: Slot, node: Node) {
        let slot = slot.id(self);
        self.call_input(at, slot, node);
    }

    fn comes_out(&mut self, at: Node, slot: Slot, node: Node) {
        let slot = slot.id(self);
        self.call_output(at, slot, node);
    }

    fn receives(&mut self, f: Function, slot: Slot, node: Node) {
        let slot = slot.id(self);
        self.function_input(f, slot, node);
    }

    fn hands_back(&mut self, f: Function, slot: Slot, node: Node) {
        let slot = slot.id(self);
        self.function_output(f, slot, node);
    }
}
