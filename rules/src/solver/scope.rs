//! What stands around a term.

use rustc_hash::FxHashMap;
use shadelog_solver::Term;

/// The cell of an `Unknown`.
pub type Name = u32;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    pub copy: u32,
    /// The cell of the `Recurrences`.
    pub given: u32,
    /// `None` for no names.
    pub bound: Option<u32>,
}

/// The sets of names that `$With` and the like give values, each in order and stored once.
#[derive(Default)]
pub struct Bindings {
    sets: Vec<Vec<(Name, Term)>>,
    known: FxHashMap<Vec<(Name, Term)>, u32>,
}

impl Bindings {
    fn of(&self, scope: Scope) -> &[(Name, Term)] {
        scope.bound.map_or(&[], |id| &self.sets[id as usize])
    }

    pub fn value(&self, scope: Scope, name: Name) -> Option<Term> {
        self.of(scope).iter().find(|it| it.0 == name).map(|it| it.1)
    }

    /// `scope`, in which `name` has another value, or none.
    pub fn set(&mut self, scope: Scope, name: Name, value: Option<Term>) -> Scope {
        let others = self.of(scope).iter().copied().filter(|it| it.0 != name);
        let mut set: Vec<_> = others.chain(value.map(|it| (name, it))).collect();
        set.sort_unstable();
        let bound = (!set.is_empty()).then(|| {
            *self.known.entry(set).or_insert_with_key(|set| {
                self.sets.push(set.clone());
                self.sets.len() as u32 - 1
            })
        });
        Scope { bound, ..scope }
    }
}
