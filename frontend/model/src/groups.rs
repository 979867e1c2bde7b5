//! Lists by a small key, in one allocation.

use std::ops::Index;

pub(crate) struct Groups<T> {
    /// Where each key's items start, and then where the last end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// The items of each key below `keys`, in the order of `pairs`.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; keys + 2];
        pairs.clone().for_each(|(key, _)| starts[key + 2] += 1);
        for key in 2..starts.len() {
            starts[key] += starts[key - 1];
        }
        let filler = pairs.clone().next();
        let mut items = filler.map_or(Vec::new(), |(_, it)| vec![it; starts[keys + 1] as usize]);
        pairs.for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }

    pub fn keys(&self) -> usize {
        self.starts.len() - 1
    }

    /// Each item with its key, in order of key.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, T)> + Clone {
        (0..self.keys()).flat_map(|key| self[key].iter().map(move |&item| (key, item)))
    }
}

impl<T> Index<usize> for Groups<T> {
    type Output = [T];

    fn index(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
