//! The loops of a plan, which make a row for each match.

use super::{Compiler, Scope};
use crate::eval::Database;
use crate::eval::bulk::pipeline::{Expand, Intersect, Lookup, Operation, Slot, Source, Structure};
use crate::eval::set::Bits;
use crate::plan::{Key, Step};

impl Compiler<'_, '_> {
    /// The operation for the loop at `position`, and the next step that it leaves to be done.
    pub(super) fn expansion(&mut self, position: usize, scope: &mut Scope) -> (Operation, usize) {
        let step = &self.shape.steps[position];
        if let Some(intersect) = self.intersect(position, scope) {
            return (Operation::Intersect(intersect), position + 2);
        }
        let source = match self.shape.keys_of(step) {
            [] => Source::Scan,
            keys => Source::Lookup(self.lookup(step, keys, scope)),
        };
        let expand = self.expand(position, source, scope);
        (Operation::Expand(expand), position + 1)
    }

    pub(super) fn expand(&mut self, position: usize, source: Source, scope: &mut Scope) -> Expand {
        let (step, search) = (&self.shape.steps[position], scope.search());
        let carried = self.carry(position + 1, scope);
        let mut loaded = Vec::new();
        for column in 0..self.arity(step) {
            let register = step.out.cell(column);
            if self.shape.is_read(register, position + 1..scope.end) {
                let slot = self.allocate();
                loaded.push((column, slot));
                scope.bound.push((register, slot));
            }
        }
        Expand {
            source,
            relation: step.relation,
            old: step.old.is_set(),
            carried,
            loaded,
            cursors: [(); 3].map(|()| self.allocate()),
            search,
        }
    }

    /// A loop over the values of a key, then a test of each against those of another key.
    fn intersect(&mut self, position: usize, scope: &mut Scope) -> Option<Intersect> {
        let [offer, check] = self.shape.steps[position..scope.end].first_chunk()?;
        let (&[key], &[a, b]) = (self.shape.keys_of(offer), self.shape.keys_of(check)) else {
            return None;
        };
        let suits = |step: &Step| {
            let program = self.database.program;
            step.action.is_lookup()
                && !step.negated.is_set()
                && self.arity(step) == 2
                && self.is_lower(step)
                && !program.data.relations[step.relation.0].grows()
        };
        if !suits(offer) || !suits(check) {
            return None;
        }
        let value = offer.out.cell(1 - key.column as usize);
        let other = match (a.register == value, b.register == value) {
            (true, false) => b,
            (false, true) => a,
            _ => return None,
        };
        let mut largest = 0;
        let mut side = |step, key| {
            let lookup = self.lookup(step, &[key], scope);
            self.database.provide(&lookup.need);
            let index = self.database.indexes.open(lookup.need.index, step.relation);
            let values = &index.groups.sorted()?.entries;
            largest = values.iter().copied().fold(largest, u32::max);
            Bits::suit(largest, values.len() as u32).then_some(lookup)
        };
        let sides = [side(offer, key)?, side(check, other)?];
        let (carried, out) = (self.carry(position + 2, scope), self.allocate());
        scope.bound.push((value, out));
        Some(Intersect {
            sides,
            largest,
            carried,
            out,
            spans: [[(); 2]; 2].map(|span| span.map(|()| self.allocate())),
        })
    }

    /// Gives new columns to the values that the steps from `position` on read.
    fn carry(&mut self, position: usize, scope: &mut Scope) -> Vec<(Slot, Slot)> {
        let steps = position..scope.end;
        (scope.bound).retain(|&(register, _)| self.shape.is_read(register, steps.clone()));
        let origin = scope.origin.as_mut();
        let slots = scope.bound.iter_mut().map(|(_, slot)| slot).chain(origin);
        let renew = |slot: &mut Slot| (std::mem::replace(slot, self.allocate()), *slot);
        slots.map(renew).collect()
    }

    fn lookup(&mut self, step: &Step, keys: &[Key], scope: &Scope) -> Lookup {
        let Database {
            program,
            catalog,
            indexes,
            ..
        } = &mut *self.database;
        let index = catalog.index(program, step.relation, keys);
        indexes.cover(catalog.len(program));
        let groups = Structure::Groups {
            columns: keys.iter().map(|key| key.column).collect(),
            old: step.old.is_set(),
        };
        Lookup {
            need: self.need(&Step { index, ..*step }, groups),
            keys: keys
                .iter()
                .map(|it| self.slot(it.register, scope))
                .collect(),
        }
    }
}
