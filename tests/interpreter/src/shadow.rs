//! Who has touched each cell of shared memory since the last barrier.

use std::ops::Range;

use naga::{GlobalVariable, Handle, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Invocation;

/// A scalar or a vector of a variable.
pub type Cell = (Handle<GlobalVariable>, Vec<u32>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Load,
    Store,
    AtomicStore,
    AtomicUpdate,
}

#[derive(Clone, Copy)]
pub struct Access {
    pub by: Invocation,
    pub at: Span,
    pub kind: Kind,
    /// How many barriers for its memory the workgroup had passed.
    pub epoch: u32,
}

#[derive(Default)]
pub struct Shadow {
    pub accesses: FxHashMap<Cell, Vec<Access>>,
    pub races: Vec<(Cell, [Access; 2])>,
    reported: FxHashSet<(Cell, [Option<Range<usize>>; 2])>,
}

impl Shadow {
    pub fn touch(&mut self, cell: Cell, new: Access) {
        let earlier = self.accesses.entry(cell.clone()).or_default();
        let mut alike = 0;
        for old in earlier.iter_mut() {
            let is_near = old.by.group == new.by.group;
            let clashes = matches!(
                (old.kind, new.kind),
                (Kind::Store, _)
                    | (_, Kind::Store)
                    | (Kind::AtomicStore, Kind::AtomicUpdate)
                    | (Kind::AtomicUpdate, Kind::AtomicStore)
            );
            let is_unordered = !is_near || old.epoch == new.epoch && old.by != new.by;
            if clashes
                && is_unordered
                && self
                    .reported
                    .insert((cell.clone(), [old.at, new.at].map(Span::to_range)))
            {
                self.races.push((cell.clone(), [*old, new]));
            }
            if is_near && (old.at, old.kind) == (new.at, new.kind) {
                // An access from before a barrier still stands for its workgroup.
                if old.epoch != new.epoch && alike == 0 {
                    *old = new;
                }
                alike += if old.by == new.by { 2 } else { 1 } * u32::from(old.epoch == new.epoch);
            }
        }
        // Of two invocations, one differs from any that comes later.
        if alike < 2 {
            earlier.push(new);
        }
    }
}
