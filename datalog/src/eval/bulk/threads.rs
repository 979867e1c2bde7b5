//! Runs the morsels of a wave on several threads.
//!
//! They only read the database. Their rows are added afterwards, in the order of the morsels, so
//! tables, proofs and limits come out the same with any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::host::Host;
use super::pipeline::{BATCH, Need, Pipeline};
use super::runner::Runner;
use crate::RelationId;
use crate::eval::Database;
use crate::eval::budget::Halt;
use crate::eval::index::{Index, Indexes};
use crate::eval::set::{for_arity, hash, scale};
use crate::eval::table::Table;

/// A morsel that gives more cells is left to the thread that can add them as they come.
const MOST_CELLS: usize = 1 << 18;
/// The rows that a thread remembers having given.
const RECENT: usize = 1 << 13;

/// The memory of one thread.
#[derive(Default)]
pub struct Worker {
    pub runner: Runner,
    pub cells: Vec<u32>,
    /// By hash, where in `cells` a row may be already.
    recent: Vec<u32>,
}

/// What came of a morsel.
#[derive(Clone)]
pub struct Harvest {
    pub worker: usize,
    pub cells: Range<usize>,
    pub work: i64,
    /// The cells that the pipeline gave, known ones included.
    pub offered: usize,
}

/// What the threads of a wave share.
pub struct Wave<'a> {
    pub tables: &'a [Table],
    pub indexes: &'a Indexes,
    pub pipeline: &'a Pipeline,
    pub constants: &'a [u32],
    pub morsels: &'a [Range<u32>],
    /// The steps that are left.
    pub work: i64,
    /// Whether so many rows are known already that it pays to look each up twice.
    pub sifts: bool,
}

impl Wave<'_> {
    /// The harvest of each morsel, or `None` where the owner has to run it itself.
    pub fn share(&self, workers: &mut [Worker]) -> Vec<Option<Harvest>> {
        let (next, mut harvests) = (AtomicUsize::new(0), vec![None; self.morsels.len()]);
        thread::scope(|scope| {
            let mut jobs = workers.iter_mut().enumerate().map(|(number, worker)| {
                let next = &next;
                move || self.help(number, worker, next)
            });
            let own = jobs.next();
            // Where the system gives no thread, this one takes all the morsels.
            let start = |job| thread::Builder::new().spawn_scoped(scope, job).ok();
            let others: Vec<_> = jobs.map_while(start).collect();
            let own = own.map(|mut job| job());
            let others = others.into_iter().map(|thread| {
                (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            });
            for (morsel, harvest) in own.into_iter().chain(others).flatten() {
                harvests[morsel] = Some(harvest);
            }
        });
        harvests
    }

    /// Takes morsels until there are no more.
    fn help(
        &self,
        number: usize,
        worker: &mut Worker,
        next: &AtomicUsize,
    ) -> Vec<(usize, Harvest)> {
        worker.cells.clear();
        worker.recent.resize(RECENT, 0);
        (worker.runner).load(self.pipeline, self.constants.iter().copied());
        // Its own vector, as the lengths of all workers' would share a cache line.
        let mut helper = Helper {
            wave: self,
            cells: std::mem::take(&mut worker.cells),
            recent: &mut worker.recent,
            work: self.work,
            start: 0,
            offered: 0,
        };
        let mut harvests = Vec::new();
        while helper.work >= 0 {
            let morsel = next.fetch_add(1, Ordering::Relaxed);
            let Some(rows) = self.morsels.get(morsel) else {
                break;
            };
            let work = helper.work;
            (helper.start, helper.offered) = (helper.cells.len(), 0);
            match worker.runner.run(self.pipeline, rows.clone(), &mut helper) {
                Ok(()) => harvests.push((
                    morsel,
                    Harvest {
                        worker: number,
                        cells: helper.start..helper.cells.len(),
                        work: work - helper.work,
                        offered: helper.offered,
                    },
                )),
                Err(_) => helper.cells.truncate(helper.start),
            }
        }
        worker.cells = helper.cells;
        harvests
    }
}

/// A thread that collects rows for the owner to add.
struct Helper<'a> {
    wave: &'a Wave<'a>,
    cells: Vec<u32>,
    recent: &'a mut [u32],
    work: i64,
    /// Where the cells of this morsel start.
    start: usize,
    offered: usize,
}

impl Helper<'_> {
    /// Collects `row`, unless it is seen to have been collected.
    #[inline(always)]
    fn collect(&mut self, row: &[u32]) {
        let recent = &mut self.recent[scale(hash(row.iter().copied()), RECENT)];
        let earlier = self.cells.get(*recent as usize * row.len()..);
        if !earlier.is_some_and(|earlier| earlier.starts_with(row)) {
            *recent = (self.cells.len() / row.len()) as u32;
            self.cells.extend_from_slice(row);
        }
    }
}

impl<'p> Host<'p> for Helper<'_> {
    fn table(&self, relation: RelationId) -> &Table {
        &self.wave.tables[relation.index()]
    }

    fn index(&self, need: &Need) -> &Index {
        (self.wave.indexes.get(need.index)).expect("it was provided before the wave")
    }

    fn provide(&mut self, _: &Need) {}

    fn work(&mut self) -> &mut i64 {
        &mut self.work
    }

    fn insert(&mut self, rows: &mut [u32]) -> Result<(), Halt> {
        let table = &self.wave.tables[self.wave.pipeline.head.index()];
        self.offered += rows.len();
        if self.wave.sifts {
            let mut known = [false; BATCH];
            table.test_all(rows, &mut known);
            for_arity!(table.arity, |arity| {
                let mut kept = 0;
                for (row, &known) in known[..rows.len() / arity].iter().enumerate() {
                    rows.copy_within(row * arity..(row + 1) * arity, kept);
                    kept += usize::from(!known) * arity;
                }
                (rows[..kept].chunks_exact(arity)).for_each(|row| self.collect(row));
            });
        } else {
            self.cells.extend_from_slice(rows);
        }
        match self.cells.len() - self.start {
            ..=MOST_CELLS => Ok(()),
            _ => Err(Halt::Rows),
        }
    }

    fn database(&mut self) -> &mut Database<'p> {
        unreachable!("only a pure pipeline is shared")
    }
}
