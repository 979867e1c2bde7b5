//! Types, constants and variables, each after what it uses. An import may now mean a variable of a
//! later module, and another copy of a recursive type may be the one that stays.

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::Place;
use super::writer::Writer;
use crate::code::Instruction;

enum Step {
    Visit(Place),
    Write(Place),
}

impl Writer<'_> {
    pub(super) fn globals(&mut self) {
        let announcements = self.all(Op::TypeForwardPointer);
        let mut unannounced: FxHashSet<_> = announcements
            .filter_map(|(place, it)| self.resolve(place.module, it.operand(0)))
            .collect();
        let forward = unannounced.clone();
        let mut visited = FxHashSet::default();
        let mut steps = Vec::new();
        for (place, global) in self.module_scope() {
            let opens_function = global.op() == Op::Line
                && self.modules[place.module]
                    .function_at(place.index + 1)
                    .is_some();
            let among_functions =
                opens_function || global.is_inert() && self.follows_function(place);
            if is_global(global) && self.stays(place) && !among_functions {
                steps.push(Step::Visit(place));
            }
            while let Some(step) = steps.pop() {
                match step {
                    Step::Visit(place) if visited.insert(place) => {
                        steps.push(Step::Write(place));
                        let waits =
                            |used: &Place| !(self.at(place).is_type() && forward.contains(used));
                        steps.extend(self.globals_used(place).filter(waits).map(Step::Visit));
                    }
                    Step::Visit(_) => {}
                    Step::Write(place) => {
                        for pointer in Vec::from_iter(self.globals_used(place)) {
                            if unannounced.remove(&pointer) {
                                let operands = [self.result(pointer), self.at(pointer).operand(0)];
                                self.emit(Op::TypeForwardPointer, operands);
                            }
                        }
                        unannounced.remove(&place);
                        self.copy(place);
                    }
                }
            }
        }
    }

    /// What must be written before `user`. Debug information may refer to its own kind in any order.
    fn globals_used(&self, user: Place) -> impl Iterator<Item = Place> {
        let used = self
            .at(user)
            .all_uses()
            .filter_map(move |id| self.resolve(user.module, id));
        used.filter(|&used| {
            let is_local = self.modules[used.module].function_at(used.index).is_some();
            is_global(self.at(used)) && !self.at(used).is_inert() && !is_local
        })
    }
}

/// Whether an instruction at module scope belongs to the section of types, constants and variables.
fn is_global(instruction: Instruction) -> bool {
    match instruction.op() {
        Op::Line | Op::NoLine => true,
        Op::ExtInstImport | Op::String | Op::DecorationGroup => false,
        _ => instruction.result() != 0,
    }
}
