//! Vectors that are indexed by typed ids.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// The place of a `T` in its arena.
pub(crate) struct Id<T>(NonZeroU32, PhantomData<T>);

impl<T> Id<T> {
    pub const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32), PhantomData)
    }

    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Id<T> {}

impl<T> std::hash::Hash for Id<T> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

/// Values of `V`, one for each `K`.
pub(crate) struct Arena<K, V = K>(Vec<V>, PhantomData<K>);

impl<K, V> Default for Arena<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K, V> Arena<K, V> {
    pub fn push(&mut self, value: V) -> Id<K> {
        // Most modules are small, and never outgrow this.
        if self.0.capacity() == 0 {
            self.0.reserve(32);
        }
        self.0.push(value);
        Id::new(self.0.len() - 1)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.0.reserve(more);
    }

    pub fn iter(&self) -> impl Iterator<Item = (Id<K>, &V)> {
        self.0
            .iter()
            .enumerate()
            .map(|(index, value)| (Id::new(index), value))
    }

    /// Grows to have a value for everything in `keys`.
    pub fn cover(&mut self, keys: &Arena<K>)
    where
        V: Default,
    {
        self.0.resize_with(keys.len(), V::default);
    }
}

impl<K, V> Index<Id<K>> for Arena<K, V> {
    type Output = V;

    fn index(&self, id: Id<K>) -> &V {
        &self.0[id.index()]
    }
}

impl<K, V> IndexMut<Id<K>> for Arena<K, V> {
    fn index_mut(&mut self, id: Id<K>) -> &mut V {
        &mut self.0[id.index()]
    }
}

/// A run of ids in the tree's pool of lists.
#[derive(Clone, Copy)]
pub(crate) struct List<T> {
    start: u32,
    end: u32,
    of: PhantomData<T>,
}

/// A place in a [`List`]. Walking these borrows nothing, so the tree may grow meanwhile.
pub(crate) struct Position<T>(pub u32, PhantomData<T>);

impl<T> List<T> {
    pub const EMPTY: Self = Self::new(0, 0);

    pub const fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
            of: PhantomData,
        }
    }

    pub fn len(&self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn without_last(&self) -> Self {
        Self {
            end: self.start.max(self.end.saturating_sub(1)),
            start: self.start,
            of: PhantomData,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }

    pub fn positions(
        &self,
    ) -> impl DoubleEndedIterator<Item = Position<T>> + ExactSizeIterator + Clone + use<T> {
        (self.start..self.end).map(|position| Position(position, PhantomData))
    }
}
