//! Calls. The graph stops at their slots: what crosses a call is for the rules to say.

use shadelog_facts::{Facts, Node, Role};

use crate::{Flow, Local, Slot, Slots, depend_on_each, point};

/// What a pointer argument points into.
#[derive(Clone, Copy)]
pub enum Pointee {
    /// The whole of a tracked variable.
    Whole(Local),
    /// A part of a tracked variable.
    Part(Local),
    /// Memory that is not tracked, with the node of a read from it.
    Untracked(Node),
}

/// A call of a declared function whose arguments are being walked.
#[must_use]
pub struct Call {
    at: Node,
    /// Each pointer argument into a tracked variable: position, argument and target.
    pointers: Vec<(usize, Node, Pointee)>,
}

impl Flow {
    /// States the control under which the built-in call `at` is made.
    pub fn builtin_call(&self, facts: &mut Facts, at: Node) {
        facts.goes_in(at, Slot::CONTROL, self.control);
    }

    /// Starts the call `at` of a declared function, which takes control in the same way.
    pub fn begin_call(&self, facts: &mut Facts, at: Node) -> Call {
        self.builtin_call(facts, at);
        Call {
            at,
            pointers: Vec::new(),
        }
    }

    /// Passes the argument at `position`, before the next one is walked.
    pub fn pass(
        &self,
        facts: &mut Facts,
        call: &mut Call,
        position: usize,
        value: Node,
        pointee: Option<Pointee>,
    ) {
        facts.goes_in(call.at, Slot::value(position), value);
        let Some(pointee) = pointee else { return };
        let held = match pointee {
            Pointee::Whole(local) | Pointee::Part(local) => self.load(local),
            Pointee::Untracked(read) => read,
        };
        let contents = point(facts, value, Role::Contents, call.at);
        depend_on_each(
            facts,
            contents,
            [Some(held), Some(value), Some(self.control)],
        );
        facts.goes_in(call.at, Slot::contents(position), contents);
        call.pointers.push((position, value, pointee));
    }

    /// Ends the call, whose value, if it has one, is the node `result`.
    pub fn end_call(&mut self, facts: &mut Facts, call: Call, result: Option<Node>) {
        if let Some(result) = result {
            facts.comes_out(call.at, Slot::RESULT, result);
            facts.depends(result, self.control);
        }
        for (position, argument, pointee) in call.pointers {
            let (local, old) = match pointee {
                Pointee::Whole(local) => (local, None),
                Pointee::Part(local) => (local, Some(self.load(local))),
                Pointee::Untracked(_) => continue,
            };
            let output = point(
                facts,
                argument,
                Role::CallStore,
                self.values.variable(local),
            );
            facts.comes_out(call.at, Slot::contents(position), output);
            depend_on_each(facts, output, [old, Some(self.control)]);
            self.values.set(local, output);
        }
    }
}
