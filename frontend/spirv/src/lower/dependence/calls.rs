//! What goes into a function and what comes out, on the caller's side and on the callee's.

use rustc_hash::FxHashSet;
use shadelog_facts::{Function, Node, Role};
use shadelog_flow::{Slot, Slots};

use super::Graph;
use super::locals::is_tracked;
use super::values::Walk;
use crate::code::Instruction;
use crate::read::layout;
use crate::vocabulary;

impl Graph<'_, '_> {
    /// All that a function without a body hands back may depend on all that it is given.
    pub(super) fn imported(&mut self, function: &layout::Function) {
        let (code, parts) = (&self.lowering.spirv.code, &self.memory.parts);
        let head = function.head(code);
        let (f, result) = (Function(self.node(head)), self.fresh(head));
        let mut outputs = Vec::from_iter(Slot::RESULT.parts(parts.count(head.ty())));
        let mut inputs = vec![(Slot::CONTROL, head)];
        for (position, parameter) in function.parameters(code).enumerate() {
            let values = Slot::value(position).parts(parts.count(parameter.ty()));
            inputs.extend(values.map(|slot| (slot, parameter)));
            if is_tracked(parameter) {
                let contents = || Slot::contents(position).parts(parts.count(parameter.pointee()));
                inputs.extend(contents().map(|slot| (slot, parameter)));
                outputs.extend(contents());
            }
        }
        for slot in outputs {
            self.lowering.facts.hands_back(f, slot, result);
        }
        for (slot, anchor) in inputs {
            let input = self.fresh(anchor);
            self.lowering.facts.receives(f, slot, input);
            self.depend(result, input);
        }
    }

    pub(super) fn controls_call(&mut self, call: Instruction, control: Node) {
        let at = self.node(call);
        self.lowering.facts.goes_in(at, Slot::CONTROL, control);
    }

    /// States that the function `f` receives `parts` of `parameter` in `slot`.
    fn receives(&mut self, f: Function, slot: Slot, parameter: Instruction, parts: &[Node]) {
        let parameter = self.node(parameter);
        for (slot, &part) in slot.parts(parts.len()).zip(parts) {
            self.lowering.facts.receives(f, slot, part);
            if parts.len() > 1 {
                self.lowering.facts.point(part, Role::Member, parameter);
            }
        }
    }
}

impl Walk<'_, '_, '_> {
    fn function(&self) -> Function {
        let blocks = self.body.blocks;
        Function(self.graph.node(blocks.function.head(blocks.code)))
    }

    pub(super) fn signature(&mut self) {
        let (blocks, f) = (self.body.blocks, self.function());
        let head = blocks.function.head(blocks.code);
        for slot in Slot::RESULT.parts(self.graph.memory.parts.count(head.ty())) {
            let result = self.graph.fresh(head);
            self.graph.lowering.facts.hands_back(f, slot, result);
            self.results.push(result);
        }
        for (position, parameter) in blocks.function.parameters(blocks.code).enumerate() {
            let parts = self.new_parts(parameter);
            self.graph
                .receives(f, Slot::value(position), parameter, &parts);
            let Some(locals) = self.locals.behind(self.graph.memory, parameter) else {
                continue;
            };
            let before = Vec::from_iter(locals.clone().map(|local| self.locals.get(local)));
            self.graph
                .receives(f, Slot::contents(position), parameter, &before);
            for (slot, local) in Slot::contents(position).parts(locals.len()).zip(locals) {
                let after = self.graph.fresh(parameter);
                self.graph.lowering.facts.hands_back(f, slot, after);
                self.outputs.push((local, after));
            }
        }
    }

    pub(super) fn call(&mut self, call: Instruction) -> Option<()> {
        let (at, control) = (self.graph.node(call), self.control.at(call));
        self.graph.controls_call(call, control);
        let results = self.new_parts(call);
        for (slot, result) in Slot::RESULT.parts(results.len()).zip(results) {
            self.graph.lowering.facts.comes_out(at, slot, result);
            self.graph.depend(result, control);
        }
        let arguments = || vocabulary::arguments(call).enumerate();
        for (position, argument) in arguments() {
            let parts = self.parts_of(argument);
            self.graph.budget.spend(parts.len())?;
            for (slot, part) in Slot::value(position).parts(parts.len()).zip(parts) {
                self.graph.lowering.facts.goes_in(at, slot, part);
            }
            if is_tracked(argument) {
                self.lend(call, Slot::contents(position), argument)?;
            }
        }
        let mut passed = FxHashSet::default();
        for (position, pointer) in arguments() {
            let (memory, slot) = (self.graph.memory, Slot::contents(position));
            let Some(locals) = self.locals.behind(memory, pointer) else {
                continue;
            };
            let count = memory.parts.count(pointer.pointee());
            let whole = memory.view(pointer).whole && locals.len() == count;
            // The parts of a struct in an array all go to the one local that is the array.
            for (slot, local) in slot.parts(count).zip(locals.cycle()) {
                let output =
                    self.store(call, Role::CallStore, local, passed.insert(local) && whole);
                self.graph.lowering.facts.comes_out(at, slot, output);
            }
        }
        Some(())
    }

    /// States what a call finds behind its argument `pointer`.
    fn lend(&mut self, call: Instruction, slot: Slot, pointer: Instruction) -> Option<()> {
        let (at, count) = (
            self.graph.node(call),
            self.graph.memory.parts.count(pointer.pointee()),
        );
        let locals = self.locals.behind(self.graph.memory, pointer);
        self.graph.budget.spend(count)?;
        for (part, slot) in slot.parts(count).enumerate() {
            let contents = self.graph.point(call, Role::Contents, at);
            match locals.clone().filter(|locals| locals.len() == count) {
                Some(locals) => self
                    .graph
                    .depend(contents, self.locals.get(locals.start + part)),
                None => self.read(contents, pointer),
            }
            self.depend_on(contents, pointer);
            self.graph.lowering.facts.goes_in(at, slot, contents);
        }
        Some(())
    }

    pub(super) fn leave(&mut self, exit: Instruction) -> Option<()> {
        let (f, control) = (self.function(), self.control.at(exit));
        let parts = exit
            .input(0)
            .map_or_else(Vec::new, |value| self.parts_of(value));
        for (&result, part) in self.results.iter().zip(parts) {
            let given = self.graph.point(exit, Role::Result, f.0);
            self.graph
                .edges
                .extend([(given, part), (given, control), (result, given)]);
        }
        self.graph.budget.spend(self.outputs.len())?;
        let outputs = self.outputs.iter();
        self.graph
            .edges
            .extend(outputs.map(|&(local, after)| (after, self.locals.get(local))));
        Some(())
    }
}
