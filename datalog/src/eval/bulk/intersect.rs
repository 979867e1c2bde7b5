//! Closes a cycle of a join by intersecting two sorted lists of values.

use std::hint::black_box;

use super::host::Host;
use super::pipeline::{BATCH, Intersect, Operation};
use super::runner::Runner;
use crate::eval::budget::Halt;

/// A list this many times as long as the other is searched rather than read.
const LOPSIDED: usize = 16;

impl Runner {
    /// Takes the common values of `count` rows through the `rest` of the operations.
    pub(super) fn intersect(
        &mut self,
        intersect: &Intersect,
        rest: &[Operation],
        count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        for (side, span) in intersect.sides.iter().zip(intersect.spans) {
            let run = host.index(&side.need).groups.run(0);
            self.locate(side, run, span, count);
            let starts = self.columns[span[0]][..count].iter();
            let firsts = starts.filter_map(|&start| run.entries.get(start as usize));
            black_box(firsts.fold(0, |all, value| all ^ value));
        }
        self.marks.cover(intersect.largest);
        let one_is_enough = matches!(rest, [Operation::Found(_)]);
        let (mut row, mut common) = (0, Vec::new());
        while row < count {
            let read = self.meet(intersect, &mut row, count, one_is_enough, &mut common, host);
            host.spend(read)?;
            for batch in common.chunks(BATCH) {
                let rows = self
                    .parents
                    .iter_mut()
                    .zip(&mut self.columns[intersect.out]);
                (rows.zip(batch)).for_each(|((parent, value), &pair)| (*parent, *value) = pair);
                self.carry(&intersect.carried, batch.len());
                self.pass(rest, batch.len(), host)?;
            }
            common.clear();
        }
        Ok(())
    }

    /// Adds rows from `row` on to `common`, with their values, until that fills a batch. Counts the
    /// values that it had to read.
    fn meet(
        &mut self,
        intersect: &Intersect,
        row: &mut usize,
        count: usize,
        one_is_enough: bool,
        common: &mut Vec<(u32, u32)>,
        host: &dyn Host,
    ) -> usize {
        let sides = intersect.sides.each_ref();
        let entries = sides.map(|side| &host.index(&side.need).groups.run(0).entries[..]);
        let list = |side: usize, row: usize| {
            let [start, end] = intersect.spans[side].map(|slot| self.columns[slot][row] as usize);
            &entries[side][start..end]
        };
        let most = if one_is_enough { 1 } else { usize::MAX };
        let (mut marked, mut read): (&[u32], _) = (&[], 0);
        while *row < count && common.len() < BATCH {
            let (parent, lists) = (*row as u32, [list(0, *row), list(1, *row)]);
            *row += 1;
            let [short, long] = match lists {
                [a, b] if a.len() > b.len() => [b, a],
                lists => lists,
            };
            let with_parent = |&value| (parent, value);
            if short.len() * LOPSIDED <= long.len() && !std::ptr::eq(long, marked) {
                let both = short.iter().filter(|it| long.binary_search(it).is_ok());
                common.extend(both.take(most).map(with_parent));
                read += short.len();
                continue;
            }
            // The rows of one parent mostly share a list, which is then marked only once.
            if !lists.iter().any(|&list| std::ptr::eq(list, marked)) {
                let stays = std::ptr::eq(list(0, (*row).min(count - 1)), lists[0]);
                self.marks.wipe(marked);
                marked = lists[usize::from(!stays)];
                marked.iter().for_each(|&it| _ = self.marks.insert(it));
            }
            let other = lists[usize::from(std::ptr::eq(lists[0], marked))];
            let both = other.iter().filter(|&&value| self.marks.contains(value));
            common.extend(both.take(most).map(with_parent));
            read += short.len();
        }
        self.marks.wipe(marked);
        read
    }
}
