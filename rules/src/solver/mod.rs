//! The functors of `lib/solver.dl`: hands its terms to the solver, and makes terms of the answers.

mod operations;
mod read;
mod scope;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;
use shadelog_datalog::{Constructor, Database, Functors, Primitive, Returned};
use shadelog_solver::{Answer, Obstacle, Solver, Term};

use read::{Memory, Reader};

/// The steps that each question may take, and the most with what it draws from a reserve that all
/// share. So a module's cost is bounded by the number of its questions.
const STEPS: u32 = 20_000;
const MOST_STEPS: u32 = 600_000;
const RESERVE: u32 = 10_000_000;
/// The steps that reading a term counts for.
const READ: u32 = 8;

/// The solver as functors, with the terms and the answers of one database.
#[derive(Default)]
pub struct Solving {
    solver: Solver,
    memory: Memory,
    answers: FxHashMap<Term, Answer>,
    /// The steps of the call at hand, and those drawn from the reserve.
    work: u32,
    drawn: u32,
}

impl Functors for Solving {
    fn call(
        &mut self,
        functor: Constructor,
        arguments: &[u32],
        database: &mut Database,
    ) -> Option<Returned> {
        self.work = 0;
        // A program may declare the functors itself, as exported rules do, so no type is taken on trust.
        if functor
            .fields()
            .any(|it| it.of.primitive() != Primitive::Record)
        {
            return None;
        }
        let cell = match (functor.name()?, arguments) {
            ("@solve", &[condition]) => {
                let (name, reason) = match self.answer(database, condition) {
                    Some(Answer::Impossible(proof)) => ("Impossible", Some(proof.to_string())),
                    Some(Answer::Possible(_)) => ("Possible", None),
                    Some(Answer::Undecided(obstacle)) => ("Undecided", Some(obstacle.to_string())),
                    None => ("Undecided", Some(Obstacle::Limit.to_string())),
                };
                let reason = reason.map(|text| database.intern(&text).0);
                let branch = functor
                    .of()
                    .constructors()
                    .find(|it| it.name() == Some(name))?;
                let types = branch.fields().map(|it| it.of.primitive());
                types.eq(reason.map(|_| Primitive::Symbol)).then_some(())?;
                database.intern_term(branch, reason.as_slice())?
            }
            ("@value", &[condition, term]) if functor.of().primitive().is_numeric() => {
                self.value(database, condition, term).unwrap_or(0)
            }
            _ => return None,
        };
        let work = self.work;
        self.drawn = self.drawn.saturating_add(work.saturating_sub(STEPS));
        Some(Returned { cell, work })
    }
}

impl Solving {
    fn allowance(&self) -> u32 {
        RESERVE.saturating_sub(self.drawn).clamp(STEPS, MOST_STEPS)
    }

    /// `term`, under the `$Given` of `condition`. `None` if it is too large.
    fn read(&mut self, database: &Database, condition: u32, term: u32) -> Option<Term> {
        let reads = self.allowance() / READ;
        let mut reader = Reader::new(database, &mut self.solver.terms, &mut self.memory, reads);
        let term = reader.read_within(condition, term);
        self.work += (reads - reader.reads) * READ;
        term
    }

    fn answer(&mut self, database: &Database, condition: u32) -> Option<&Answer> {
        let condition = self.read(database, condition, condition)?;
        let steps = self.allowance();
        Some(self.answers.entry(condition).or_insert_with(|| {
            let solved = self.solver.solve(condition, steps);
            self.work += solved.steps;
            solved.answer
        }))
    }

    fn value(&mut self, database: &Database, condition: u32, term: u32) -> Option<u32> {
        let term = self.read(database, condition, term)?;
        match self.answer(database, condition)?.clone() {
            Answer::Possible(witness) => self.solver.value(&witness, term, MOST_STEPS),
            _ => None,
        }
    }
}
