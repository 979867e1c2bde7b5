//! What stands around a term.

use rustc_hash::FxHashMap;
use shadelog_solver::Term;

/// The cell of an `Unknown`.
pub type Name = u32;

/// Some names, as bits. All that come late share the last.
pub type Names = u128;

const LATE: Names = 1 << 127;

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
    bits: FxHashMap<Name, Names>,
    /// How many names have a bit to themselves.
    given: u32,
}

impl Bindings {
    pub fn of(&self, scope: Scope) -> &[(Name, Term)] {
        scope.bound.map_or(&[], |id| &self.sets[id as usize])
    }

    /// The bit of a name. Half are kept for `$Own` unknowns, as rounds are bound most.
    pub fn bit(&mut self, name: Name, is_own: bool) -> Names {
        *self.bits.entry(name).or_insert_with(|| {
            let has_room = self.given < if is_own { 127 } else { 64 };
            self.given += u32::from(has_room);
            if has_room {
                1 << (self.given - 1)
            } else {
                LATE
            }
        })
    }

    fn has(&self, names: Names, name: Name) -> bool {
        names & self.bits.get(&name).copied().unwrap_or(LATE) != 0
    }

    pub fn without(&self, names: Names, name: Name) -> Names {
        names & !(self.bits.get(&name).copied().unwrap_or(0) & !LATE)
    }

    /// `scope`, in which `name` has another value.
    pub fn set(&mut self, scope: Scope, name: Name, value: Term) -> Scope {
        let others = self.of(scope).iter().copied().filter(|it| it.0 != name);
        let mut set: Vec<_> = others.chain([(name, value)]).collect();
        set.sort_unstable();
        self.holding(scope, set)
    }

    /// `scope`, with values for no more than `names`.
    pub fn only(&mut self, scope: Scope, names: Names) -> Scope {
        let kept = self
            .of(scope)
            .iter()
            .copied()
            .filter(|it| self.has(names, it.0));
        match kept.clone().count() == self.of(scope).len() {
            true => scope,
            false => self.holding(scope, kept.collect()),
        }
    }

    fn holding(&mut self, scope: Scope, set: Vec<(Name, Term)>) -> Scope {
        let bound = (!set.is_empty()).then(|| {
            *self.known.entry(set).or_insert_with_key(|set| {
                self.sets.push(set.clone());
                self.sets.len() as u32 - 1
            })
        });
        Scope { bound, ..scope }
    }
}
