//! A table of answers that threads share.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap as HashMap;

/// Remembers one value for each key.
pub struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// The value for `key`. `make` runs unlocked, so it may ask about other keys; if two threads
    /// race, both get the first one's value.
    pub fn get<Q>(&self, key: &Q, make: impl FnOnce() -> V) -> V
    where
        K: Borrow<Q>,
        Q: ToOwned<Owned = K> + Eq + Hash + ?Sized,
    {
        if let Some(known) = self.table().get(key) {
            return known.clone();
        }
        let made = make();
        self.table().entry(key.to_owned()).or_insert(made).clone()
    }

    /// Whether some entry passes `test`.
    pub fn any(&self, test: impl Fn(&K, &V) -> bool) -> bool {
        self.table().iter().any(|(key, value)| test(key, value))
    }

    /// Drops the value for `key`, so that it is made again.
    pub fn forget<Q: Eq + Hash + ?Sized>(&mut self, key: &Q)
    where
        K: Borrow<Q>,
    {
        self.table().remove(key);
    }

    fn table(&self) -> MutexGuard<'_, HashMap<K, V>> {
        lock(&self.0)
    }
}

/// Locks `mutex`, even after a panic: that fails one module, and the others go on.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}
