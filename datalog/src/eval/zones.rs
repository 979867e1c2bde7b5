//! Searches a large table that is asked too seldom to deserve an index. Rows come in the order of
//! a program's text, so most stretches of them can be ruled out by their least and greatest value.

use std::ops::Range;

use super::table::Table;

/// The rows of a zone.
const ZONE: u32 = 64;
/// A smaller table gets an index instead.
pub const LARGE: u32 = 8 * ZONE;
/// Building an index costs more than reading the table this often.
const READINGS: usize = 3;

#[derive(Default)]
pub struct Zones {
    /// The least and the greatest value of the column, in each full zone.
    bounds: Vec<(u32, u32)>,
    /// The zones and rows that have been looked at.
    spent: usize,
}

impl Zones {
    pub fn clear(&mut self) {
        self.bounds.clear();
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
        let zones = table.cells.chunks_exact(ZONE as usize * table.arity);
        for zone in zones.skip(self.bounds.len()) {
            let values = zone[column as usize..].iter().step_by(table.arity);
            let widen = |(least, most): (u32, u32), &it: &u32| (least.min(it), most.max(it));
            self.bounds.push(values.fold((u32::MAX, 0), widen));
        }
        let mut from = rows.start;
        while from < rows.end {
            let ahead = self.bounds.iter().skip((from / ZONE) as usize);
            let passed = ahead.take_while(|&&(least, most)| value < least || value > most);
            let passed = passed.count() as u32;
            let start = (from / ZONE + passed) * ZONE;
            let zone = from.max(start)..rows.end.min(start + ZONE);
            let found = table.seek(zone.clone(), column, value);
            self.spent += 1 + passed as usize + (zone.start..found.unwrap_or(zone.end)).len();
            if found.is_some() {
                return found;
            }
            from = zone.end;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn zones_find_what_reading_each_row_finds(
            jitters in prop::collection::vec(0..9u32, 0..400),
            searches in prop::collection::vec((0..400u32, 0..400u32, 0..60u32), 1..20),
        ) {
            let (mut table, mut zones) = (Table::new(2), Zones::default());
            for ((start, end, value), rows) in searches.into_iter().zip(jitters.chunks(50).cycle()) {
                rows.iter().for_each(|jitter| table.push(&[0, table.len / 8 + jitter]));
                let rows = start.min(table.len)..end.min(table.len);
                let expected = rows.clone().find(|&row| table.cell(row, 1) == value);
                prop_assert_eq!(zones.seek(&table, rows, 1, value), expected);
            }
        }
    }
}
