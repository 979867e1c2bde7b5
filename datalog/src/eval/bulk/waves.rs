//! Divides the rows that drive a pipeline into morsels, and those into waves.
//!
//! The division follows the steps that earlier rows took, and never the number of threads.

use std::ops::Range;

use super::host::{Host, Owner};
use super::pipeline::{Pipeline, Structure};
use super::threads::{Harvest, Wave, Worker};
use crate::eval::Database;
use crate::eval::budget::Halt;
use crate::plan::Action;

const MORSELS_PER_WAVE: usize = 128;
/// A thread is started for this many morsels' worth of steps.
const MORSELS_PER_THREAD: u64 = 4;

/// What is known of how a pipeline behaves.
#[derive(Default)]
pub struct Pace {
    /// The steps that each row of the last wave took.
    steps_per_row: Option<u64>,
    /// Whether most of the rows that threads last gave were new.
    is_fertile: bool,
}

impl Database<'_> {
    /// Runs `pipeline` on the rows that its driver sees now.
    pub(super) fn flow(&mut self, pipeline: &Pipeline, pace: &mut Pace) -> Result<(), Halt> {
        if !self.run(&pipeline.prelude.steps, &pipeline.prelude.keys)? {
            return Ok(());
        }
        for need in &pipeline.needs {
            if let Structure::Groups { .. } = need.kind {
                let index = self.indexes.open(need.index, need.relation);
                index.groups.align(&self.tables[need.relation.index()]);
            }
        }
        let (driver, mut workers) = (&pipeline.driver, std::mem::take(&mut self.bulk.workers));
        let table = &self.tables[driver.relation.index()];
        let mut rows = 0..table.end(driver.old.is_set());
        if driver.action == Action::Delta {
            rows.start = table.fresh;
        }
        if workers.is_empty() {
            workers.push(Worker::default());
        }
        let constants = pipeline.constants.iter();
        (workers[0].runner).load(pipeline, constants.map(|&(it, _)| self.registers[it]));
        let mut outcome = Ok(());
        while !rows.is_empty() && outcome.is_ok() {
            outcome = self.wave(pipeline, pace, &mut rows, &mut workers);
        }
        self.bulk.workers = workers;
        outcome
    }

    /// Deals with some of the first of `rows`.
    fn wave(
        &mut self,
        pipeline: &Pipeline,
        pace: &mut Pace,
        rows: &mut Range<u32>,
        workers: &mut Vec<Worker>,
    ) -> Result<(), Halt> {
        let morsel_steps = u64::from(self.bulk.large_round / 2).max(1);
        let (size, count) = match pace.steps_per_row {
            Some(steps) => ((morsel_steps / steps).max(1) as usize, MORSELS_PER_WAVE),
            None => ((rows.len() / 64).clamp(1, 64), 1),
        };
        let wave = rows.start..rows.start + rows.len().min(size.saturating_mul(count)) as u32;
        rows.start = wave.end;
        let morsel = |start: u32| start..wave.end.min(start.saturating_add(size as u32));
        let morsels = wave.clone().step_by(size).map(morsel);

        let steps = pace.steps_per_row.unwrap_or(0) * wave.len() as u64;
        let threads = (steps / morsel_steps / MORSELS_PER_THREAD).min(morsels.len() as u64);
        let mut harvests = Vec::new();
        if pipeline.is_pure && threads > 1 {
            // With one thread too, as the moment when an index is built bears on the order of rows.
            pipeline.needs.iter().for_each(|need| self.provide(need));
            let threads = self.bulk.threads.get().min(threads as usize);
            if threads > 1 {
                workers.resize_with(workers.len().max(threads), Worker::default);
                let morsels: Vec<_> = morsels.clone().collect();
                harvests = self.share(pipeline, pace, &morsels, &mut workers[..threads]);
            }
        }

        let head = pipeline.head;
        let (work, cells) = (self.budget.work, self.tables[head.index()].cells.len());
        let (mut harvests, mut offered) = (harvests.into_iter(), 0);
        for morsel in morsels {
            let owner = &mut Owner {
                database: self,
                head,
            };
            match harvests.next().flatten() {
                Some(harvest) if harvest.work <= *owner.work() => {
                    *owner.work() -= harvest.work;
                    offered += harvest.offered;
                    owner.insert(&mut workers[harvest.worker].cells[harvest.cells])?;
                }
                _ => workers[0].runner.run(pipeline, morsel, owner)?,
            }
        }
        let steps = work.abs_diff(self.budget.work).div_ceil(wave.len() as u64);
        pace.steps_per_row = Some(steps.max(1));
        if offered > 0 {
            pace.is_fertile = 2 * (self.tables[head.index()].cells.len() - cells) > offered;
        }
        Ok(())
    }

    fn share(
        &self,
        pipeline: &Pipeline,
        pace: &Pace,
        morsels: &[Range<u32>],
        workers: &mut [Worker],
    ) -> Vec<Option<Harvest>> {
        let constants = pipeline.constants.iter();
        let constants: Vec<_> = constants.map(|&(it, _)| self.registers[it]).collect();
        let wave = Wave {
            tables: &self.tables,
            indexes: &self.indexes,
            pipeline,
            constants: &constants,
            morsels,
            work: self.budget.work,
            sifts: !pace.is_fertile,
        };
        wave.share(workers)
    }
}
