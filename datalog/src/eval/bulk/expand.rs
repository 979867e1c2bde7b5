//! Joins a batch with a table.
//!
//! Each stage is a loop whose turns do not depend on one another, so that their cache misses overlap.

use super::groups::{Layout, Run};
use super::host::Host;
use super::pipeline::{BATCH, Expand, Lookup, Operation, Search, Slot, Source, Structure};
use super::runner::{Runner, STRIDE};
use crate::eval::budget::Halt;
use crate::eval::set::{for_arity, hash};
use crate::eval::table::Table;

impl Runner {
    /// Takes the matches of `count` rows through the `rest` of the operations.
    pub(super) fn expand(
        &mut self,
        expand: &Expand,
        rest: &[Operation],
        count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let [starts, ends, _] = expand.cursors;
        let end = host.table(expand.relation).end(expand.old);
        let rows = match &expand.source {
            Source::Morsel => self.morsel.clone(),
            Source::Scan => 0..end,
            Source::Lookup(lookup) => {
                host.provide(&lookup.need);
                for run in 0..host.index(&lookup.need).groups.before(end).len() {
                    let part = host.index(&lookup.need).groups.run(run);
                    self.locate(lookup, part, [starts, ends], count);
                    self.offer(expand, run, rest, count, host)?;
                }
                return Ok(());
            }
        };
        self.columns[starts][..count].fill(rows.start);
        self.columns[ends][..count].fill(rows.end);
        self.offer(expand, 0, rest, count, host)
    }

    /// Notes in `span` where the entries of `run` for each row start and end.
    pub(super) fn locate(&mut self, lookup: &Lookup, run: &Run, span: [Slot; 2], count: usize) {
        // The columns of a span are the newest, and next to each other.
        let (columns, [starts, ends, ..]) = self.columns.split_at_mut(span[0]) else {
            unreachable!("a span has two columns");
        };
        let spans = starts[..count].iter_mut().zip(ends).enumerate();
        match run.layout {
            Layout::Values { least } | Layout::Rows { least } => {
                let keys = &columns[lookup.keys[0]];
                spans.for_each(|(row, (start, end))| (*start, *end) = run.direct(keys[row], least));
            }
            Layout::Hashed => for_arity!(lookup.keys.len(), |width| {
                for (row, (start, end)) in spans {
                    let key = lookup.keys[..width].iter().map(|&slot| columns[slot][row]);
                    (*start, *end) = run.hashed(hash(key));
                }
            }),
        }
    }

    /// Passes on the matches between the cursors. A search takes a few for each row, then twice as
    /// many for those that it has not answered yet.
    fn offer(
        &mut self,
        expand: &Expand,
        run: usize,
        rest: &[Operation],
        count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let [_, ends, stops] = expand.cursors;
        let Some(search) = expand.search else {
            return self.offer_until(expand, run, ends, rest, count, host);
        };
        let mut quota = 1;
        while self.ration(expand.cursors, search, quota, count) {
            self.offer_until(expand, run, stops, rest, count, host)?;
            quota = quota.saturating_mul(2);
        }
        Ok(())
    }

    /// Sets where each row stops this time, and says whether any has matches before that.
    fn ration(&mut self, cursors: [Slot; 3], search: Search, quota: u32, count: usize) -> bool {
        let (columns, later) = self.columns.split_at_mut(cursors[2]);
        let [starts, ends, origins, found] =
            [cursors[0], cursors[1], search.origin, search.found].map(|slot| &columns[slot]);
        let mut any = 0;
        for (row, stop) in later[0][..count].iter_mut().enumerate() {
            let wanted = found[origins[row] as usize % BATCH].wrapping_sub(1) & quota;
            let taken = wanted.min(ends[row] - starts[row]);
            *stop = starts[row] + taken;
            any |= taken;
        }
        any != 0
    }

    fn offer_until(
        &mut self,
        expand: &Expand,
        run: usize,
        stops: Slot,
        rest: &[Operation],
        count: usize,
        host: &mut dyn Host,
    ) -> Result<(), Halt> {
        let mut row = 0;
        while row < count {
            let listed = self.list([expand.cursors[0], stops], &mut row, count);
            let matches = self.fetch(expand, run, listed, host);
            host.spend(listed - matches)?;
            self.carry(&expand.carried, matches);
            self.pass(rest, matches, host)?;
        }
        Ok(())
    }

    /// Fills the parents and places of a batch, from `row` on, and moves the cursors past them.
    fn list(&mut self, span: [Slot; 2], row: &mut usize, count: usize) -> usize {
        let (earlier, later) = self.columns.split_at_mut(span[1]);
        let (starts, stops) = (&mut earlier[span[0]], &later[0]);
        let (parents, places) = (&mut *self.parents, &mut *self.places);
        let (mut listed, mut parent) = (0, *row);
        while parent < count && listed < BATCH {
            let (start, stop) = (starts[parent % BATCH], stops[parent % BATCH]);
            let taken = ((stop - start) as usize).min(BATCH - listed);
            // Most rows have few matches, and how many cannot be predicted.
            let mut done = 0;
            loop {
                let (at, first) = ((listed + done) % BATCH, start + done as u32);
                parents[at..][..STRIDE].fill(parent as u32);
                let next: [u32; STRIDE] = std::array::from_fn(|step| first + step as u32);
                places[at..][..STRIDE].copy_from_slice(&next);
                done += STRIDE;
                if done >= taken {
                    break;
                }
            }
            listed += taken;
            starts[parent % BATCH] = start + taken as u32;
            parent += 1;
        }
        let is_cut = starts[parent - 1] < stops[parent - 1];
        *row = parent - usize::from(is_cut);
        listed
    }

    /// Loads the columns of the matches that were listed, and counts those that are true ones.
    fn fetch(&mut self, expand: &Expand, run: usize, mut count: usize, host: &dyn Host) -> usize {
        let table = host.table(expand.relation);
        if let Source::Lookup(lookup) = &expand.source {
            let run = host.index(&lookup.need).groups.run(run);
            let entries = &run.entries[..];
            if let Layout::Values { .. } = run.layout {
                for &(_, slot) in &expand.loaded {
                    let cells = self.columns[slot].iter_mut().zip(&self.places[..count]);
                    cells.for_each(|(cell, &place)| *cell = entries[place as usize]);
                }
                return count;
            }
            (self.places[..count].iter_mut()).for_each(|place| *place = entries[*place as usize]);
            if let (Layout::Hashed, Structure::Groups { columns, .. }) =
                (run.layout, &lookup.need.kind)
            {
                for (&column, &slot) in columns.iter().zip(&lookup.keys) {
                    count = self.confirm(table, column, slot, count);
                }
            }
        }
        for &(column, slot) in &expand.loaded {
            let cells = self.columns[slot].iter_mut().zip(&self.places[..count]);
            cells.for_each(|(cell, &row)| *cell = table.cell(row, column as u32));
        }
        count
    }

    /// Keeps the listed rows that have in `column` what their parents have in `slot`.
    fn confirm(&mut self, table: &Table, column: u32, slot: Slot, count: usize) -> usize {
        let (keys, mut kept) = (&self.columns[slot], 0);
        // The stores below wait for these loads, which would otherwise wait for the stores.
        let cells = self.places[..count]
            .iter()
            .map(|&row| table.cell(row, column));
        std::hint::black_box(cells.fold(0, |all, cell| all ^ cell));
        for at in 0..count.min(BATCH) {
            let (parent, row) = (self.parents[at], self.places[at]);
            (self.parents[kept % BATCH], self.places[kept % BATCH]) = (parent, row);
            kept += usize::from(table.cell(row, column) == keys[parent as usize % BATCH]);
        }
        kept
    }
}
