//! Equivalence relations: classes are merged directly, so each pair is written exactly once.

use rustc_hash::FxHashMap;

use super::Database;
use super::budget::Halt;
use crate::RelationId;

#[derive(Default)]
pub struct Equivalence {
    class_of: FxHashMap<u32, usize>,
    classes: Vec<Vec<u32>>,
    /// The rows that were asked for. Each is followed by the pairs that it implies.
    pub edges: Vec<u32>,
}

impl Equivalence {
    /// The class of `value`, and whether it is new.
    fn class(&mut self, value: u32) -> (usize, bool) {
        let class = *self.class_of.entry(value).or_insert(self.classes.len());
        let new = class == self.classes.len();
        if new {
            self.classes.push(vec![value]);
        }
        (class, new)
    }
}

impl Database<'_> {
    /// Adds the pair `(a, b)`, and every pair that follows from it.
    #[inline(never)]
    pub(super) fn merge(&mut self, relation: RelationId, a: u32, b: u32) -> Result<(), Halt> {
        let table = &mut self.tables[relation.index()];
        let this = self.equivalences.entry(relation).or_default();
        let ((left, new_a), (right, new_b)) = (this.class(a), this.class(b));
        if left == right && !new_a {
            return Ok(());
        }
        let pairs = if a == b {
            0
        } else {
            2 * this.classes[left].len() * this.classes[right].len()
        };
        self.budget
            .spend_rows(pairs + usize::from(new_a) + usize::from(new_b), 2)?;
        this.edges.push(table.len);
        table.push(&[a, b]);
        if a == b {
            return Ok(());
        }

        table.push(&[b, a]);
        for (value, _) in [(a, new_a), (b, new_b)].into_iter().filter(|&(_, new)| new) {
            table.push(&[value, value]);
        }
        for &x in &this.classes[left] {
            for &y in this.classes[right].iter().filter(|&&y| (x, y) != (a, b)) {
                table.push(&[x, y]);
                table.push(&[y, x]);
            }
        }
        let mut both = [left, right];
        both.sort_by_key(|&class| this.classes[class].len());
        let moved = std::mem::take(&mut this.classes[both[0]]);
        this.class_of
            .extend(moved.iter().map(|&value| (value, both[1])));
        this.classes[both[1]].extend(moved);
        Ok(())
    }
}
