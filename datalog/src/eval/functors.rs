//! Functions that rules call and the host computes.

use rustc_hash::FxHashMap;

use super::Database;
use super::budget::Halt;
use crate::plan::Step;
use crate::{Constructor, limits};

/// What a program's `.functor` declarations stand for.
pub trait Functors: Send + Sync {
    /// The value of `functor`, whose name starts with `@`, or `None` if there is no such function.
    /// It is asked once for the same arguments, so proofs see what evaluation saw.
    fn call(
        &mut self,
        functor: Constructor,
        arguments: &[u32],
        database: &mut Database,
    ) -> Option<Returned>;
}

/// What a call of a functor gives.
pub struct Returned {
    /// The value.
    pub cell: u32,
    /// What it cost, in steps of a join.
    pub work: u32,
}

#[derive(Default)]
pub struct Host {
    functors: Option<Box<dyn Functors>>,
    results: FxHashMap<(u32, [u32; limits::PARAMETERS]), u32>,
}

impl Database<'_> {
    /// Gives the program's functors their meaning.
    pub fn set_functors(&mut self, functors: Box<dyn Functors>) {
        self.functors.functors = Some(functors);
    }

    pub(super) fn call_functor(
        &mut self,
        step: &Step,
        id: u32,
        mut arguments: [u32; limits::PARAMETERS],
    ) -> Result<u32, Halt> {
        let functor = Constructor::new(self.program, id);
        let count = functor.fields().len();
        arguments[count..].fill(0);
        if let Some(&known) = self.functors.results.get(&(id, arguments)) {
            return Ok(known);
        }
        let mut host = self.functors.functors.take();
        let returned = (host.as_mut()).and_then(|it| it.call(functor, &arguments[..count], self));
        self.functors.functors = host;
        let Returned { cell, work } = returned.ok_or(Halt::NoFunctor(step.detail))?;
        self.functors.results.insert((id, arguments), cell);
        self.budget.work -= i64::from(work);
        Ok(cell)
    }
}
