//! Searches a large table that is asked too seldom to deserve an index. Rows come in the order of
//! a program's text, so most stretches of them can be ruled out by their least and greatest value.

use std::ops::Range;

use super::set::for_arity;
use super::table::Table;

/// The rows of a smallest zone, and the zones of each larger one.
const PARTS: u32 = 16;
/// A smaller table gets an index instead.
pub const LARGE: u32 = 512;
/// Building an index costs more than reading the table this often.
const READINGS: usize = 4;

/// The least and the greatest value of the column in a zone.
type Bounds = (u32, u32);

fn union(all: impl Iterator<Item = Bounds>) -> Bounds {
    all.fold((u32::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[derive(Default)]
pub struct Zones {
    /// The full zones of each size, the smallest first.
    levels: [Vec<Bounds>; 3],
    /// The zones and rows that have been looked at.
    spent: usize,
}

impl Zones {
    pub fn clear(&mut self) {
        self.levels.iter_mut().for_each(Vec::clear);
        self.spent = 0;
    }

    /// Whether an index would have been cheaper by now.
    pub fn are_spent(&self, table: &Table) -> bool {
        self.spent > READINGS * table.len as usize
    }

    /// The first of `rows` that has `value` in `column`, which is the same for each call.
    pub fn seek(
        &mut self,
        table: &Table,
        rows: Range<u32>,
        column: u32,
        value: u32,
    ) -> Option<u32> {
        if self.levels[0].len() < (table.len / PARTS) as usize {
            self.cover(table, column as usize);
        }
        let mut from = rows.start;
        while from < rows.end {
            from = self.pass_over(from, value);
            let zone = from..rows.end.min((from / PARTS + 1) * PARTS);
            self.spent += PARTS as usize;
            if let Some(found) = table.seek(zone.clone(), column, value) {
                return Some(found);
            }
            from = zone.end;
        }
        None
    }

    fn cover(&mut self, table: &Table, column: usize) {
        let parts = PARTS as usize;
        for_arity!(table.arity, |arity| {
            let zones = table.cells.chunks_exact(parts * arity);
            let bounds = |zone: &[u32]| {
                union(
                    zone.chunks_exact(arity)
                        .map(|row| (row[column], row[column])),
                )
            };
            let known = self.levels[0].len();
            self.levels[0].extend(zones.skip(known).map(bounds));
        });
        for level in 1..self.levels.len() {
            let (lower, upper) = self.levels.split_at_mut(level);
            let zones = lower[level - 1].chunks_exact(parts).skip(upper[0].len());
            upper[0].extend(zones.map(|zone| union(zone.iter().copied())));
        }
    }

    /// The first row from `from` on that no zone rules out.
    fn pass_over(&mut self, mut from: u32, value: u32) -> u32 {
        let top = self.levels.len() - 1;
        let mut level = top;
        loop {
            let shift = PARTS.ilog2() * (level as u32 + 1);
            let first = from >> shift;
            let rest_of_zone = PARTS - first % PARTS;
            let ahead = self.levels[level].iter().skip(first as usize);
            let lacks = |&&(least, most): &&Bounds| value < least || value > most;
            let passed = ahead.take(rest_of_zone as usize).take_while(lacks).count() as u32;
            self.spent += 1 + passed as usize;
            from = from.max((first + passed) << shift);
            level = match level {
                _ if passed == rest_of_zone => top.min(level + 1),
                0 => return from,
                _ => level - 1,
            };
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn zones_find_what_reading_each_row_finds(
            jitters in prop::collection::vec(0..9u32, 0..12_000),
            searches in prop::collection::vec((0..6000u32, 0..20_000u32, 0..2000u32), 1..20),
        ) {
            let (mut table, mut zones) = (Table::new(2), Zones::default());
            for ((start, end, value), rows) in searches.into_iter().zip(jitters.chunks(1500).cycle()) {
                rows.iter().for_each(|jitter| table.push(&[0, table.len / 8 + jitter]));
                let rows = start.min(table.len)..end.min(table.len);
                let expected = rows.clone().find(|&row| table.cell(row, 1) == value);
                prop_assert_eq!(zones.seek(&table, rows, 1, value), expected);
            }
        }
    }
}
