//! Entry points. Each must list the variables that it uses, and now uses those of other modules.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use super::header::VERSION_1_4;
use super::writer::Writer;
use super::{Place, Refusal};
use crate::code::{Id, string};

/// The most variables that stand in for a callee.
const FEW: usize = 256;

/// What each function or variable leads to.
type Uses = FxHashMap<Place, Vec<Place>>;

enum Step {
    Visit(Place),
    Shorten(Place),
}

impl Writer<'_> {
    pub(super) fn entry_points(&mut self, version: u32) -> Result<(), Refusal> {
        let (mut seen, mut uses) = (FxHashSet::default(), Uses::default());
        for (place, entry) in self.all(Op::EntryPoint) {
            if !seen.insert((entry.operand(0), string(&entry.operands()[2..]))) {
                let message = "an earlier entry point has the same stage and name";
                return Err(Refusal(place, message.into()));
            }
            let mut words = self.renumbered(place.module, entry);
            let mut interface =
                words.split_off(entry.use_positions().nth(1).unwrap_or(words.len()));
            if let Some(function) = self.resolve(place.module, entry.operand(1)) {
                self.survey(function, version, &mut uses);
                interface.extend(self.variables_used(function, &uses));
            }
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

    /// The functions that `user` names, and the variables that it names and an interface lists.
    fn direct_uses(&self, user: Place, version: u32) -> Vec<Place> {
        let spirv = &self.modules[user.module];
        let body = spirv
            .function_at(user.index)
            .map(|f| f.instructions.clone());
        let users = spirv.code.range(body.unwrap_or(user.index..user.index + 1));
        let ids = users
            .filter(|it| !it.set().0.is_debug_info())
            .flat_map(|it| it.uses());
        let counts = |&used: &Place| match self.at(used).points_into() {
            _ if !self.at(used).is_variable() => self.at(used).op() == Op::Function,
            Some(StorageClass::Input | StorageClass::Output) => true,
            Some(StorageClass::Function) | None => false,
            Some(_) => version >= VERSION_1_4,
        };
        let mut seen = FxHashSet::default();
        let used = ids.filter_map(|id| self.resolve(user.module, id));
        used.filter(|used| counts(used) && seen.insert(*used))
            .collect()
    }

    /// Adds `function` and all that it reaches to `uses`. Entry points may share a long chain of calls,
    /// so a function that reaches few variables gets those in place of its callees.
    fn survey(&self, function: Place, version: u32, uses: &mut Uses) {
        let mut steps = vec![Step::Visit(function)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Visit(user) if uses.contains_key(&user) => {}
                Step::Visit(user) => {
                    let direct = self.direct_uses(user, version);
                    steps.push(Step::Shorten(user));
                    steps.extend(direct.iter().copied().map(Step::Visit));
                    uses.insert(user, direct);
                }
                Step::Shorten(user) => {
                    let is_variable = |it: &Place| self.at(*it).is_variable();
                    let inner = uses[&user].iter().flat_map(|used| match &uses[used][..] {
                        inner
                            if !is_variable(used)
                                && inner.len() <= FEW
                                && inner.iter().all(is_variable) =>
                        {
                            inner
                        }
                        _ => std::slice::from_ref(used),
                    });
                    let mut seen = FxHashSet::default();
                    let shortened = inner.copied().filter(|&it| seen.insert(it)).collect();
                    uses.insert(user, shortened);
                }
            }
        }
    }

    /// The variables that `function` and its callees use, of those that an interface lists.
    fn variables_used(&self, function: Place, uses: &Uses) -> Vec<Id> {
        let (mut seen, mut pending) = (FxHashSet::from_iter([function]), vec![function]);
        let mut variables = Vec::new();
        while let Some(user) = pending.pop() {
            for &used in uses[&user].iter().filter(|&&it| seen.insert(it)) {
                variables.extend(self.at(used).is_variable().then(|| self.result(used)));
                pending.push(used);
            }
        }
        variables
    }
}
