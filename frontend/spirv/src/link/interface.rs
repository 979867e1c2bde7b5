//! Entry points. Each must list the variables that it uses, and now uses those of other modules.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::FxHashSet;

use super::header::VERSION_1_4;
use super::writer::Writer;
use super::{Place, Refusal};
use crate::code::{Id, string};

impl Writer<'_> {
    pub(super) fn entry_points(&mut self, version: u32) -> Result<(), Refusal> {
        let mut seen = FxHashSet::default();
        for (place, entry) in self.all(Op::EntryPoint) {
            if !seen.insert((entry.operand(0), string(&entry.operands()[2..]))) {
                let message = "an earlier entry point has the same stage and name";
                return Err(Refusal(place, message.into()));
            }
            let mut words = self.renumbered(place.module, entry);
            let mut interface =
                words.split_off(entry.use_positions().nth(1).unwrap_or(words.len()));
            interface
                .extend(self.variables_used(self.resolve(place.module, entry.operand(1)), version));
            let mut listed = FxHashSet::default();
            words.extend(interface.into_iter().filter(|&id| listed.insert(id)));
            if u16::try_from(words.len()).is_err() {
                let message =
                    "the entry point would use more variables than an instruction can list";
                return Err(Refusal(place, message.into()));
            }
            self.emit(Op::EntryPoint, words.into_iter().skip(1));
        }
        Ok(())
    }

    /// The variables that `function` and its callees use, of those that an interface lists.
    fn variables_used(&self, function: Option<Place>, version: u32) -> Vec<Id> {
        let mut seen = FxHashSet::from_iter(function);
        let (mut pending, mut variables) = (Vec::from_iter(function), Vec::new());
        while let Some(place) = pending.pop() {
            let spirv = &self.modules[place.module];
            let body = spirv
                .function_at(place.index)
                .map(|f| f.instructions.clone());
            let users = spirv
                .code
                .range(body.unwrap_or(place.index..place.index + 1));
            let ids = users
                .filter(|user| !user.set().0.is_debug_info())
                .flat_map(|user| user.uses());
            for used in ids.filter_map(|id| self.resolve(place.module, id)) {
                let class = self
                    .at(used)
                    .points_into()
                    .filter(|_| self.at(used).is_variable());
                let is_listed = match class {
                    Some(StorageClass::Input | StorageClass::Output) => true,
                    Some(StorageClass::Function) | None => false,
                    Some(_) => version >= VERSION_1_4,
                };
                if (is_listed || self.at(used).op() == Op::Function) && seen.insert(used) {
                    variables.extend(is_listed.then(|| self.result(used)));
                    pending.push(used);
                }
            }
        }
        variables
    }
}
