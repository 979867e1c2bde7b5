//! Looks for a model of a problem's formulas.
//!
//! A disjunction is split only once a model of the rest breaks it, and a choice that played no part
//! in a conflict is not made again. So conditions that do not matter cost little.

use crate::cases::{self, Step};
use crate::evaluate::{Evaluator, Witness};
use crate::lower::{Formula, Problem, Shape};
use crate::system::{Failure, Model, Pool, System, Why};
use crate::term::{Node, Term};
use crate::{Budget, Obstacle, Proof, Solver, lemmas};

/// The most choices that may rest on one another.
const LEVELS: u32 = 400;

/// Why a search ended without a proof.
pub enum Stop {
    Found(Witness),
    /// The formulas have a model, which the terms do not.
    Next(Step),
    GaveUp(Obstacle),
}

#[derive(Clone, Default)]
struct Branch {
    system: System,
    /// The disjunctions that must hold.
    open: Vec<(Formula, Why)>,
    assumed: Vec<bool>,
}

struct Search<'a> {
    solver: &'a mut Solver,
    problem: &'a mut Problem,
    condition: Term,
    pool: Pool<'a>,
    strides: Option<Vec<Formula>>,
    proof: Proof,
    may_dive: bool,
}

/// Shows that `problem`, which is made from `condition`, has no solution.
pub(crate) fn refute(
    solver: &mut Solver,
    problem: &mut Problem,
    condition: Term,
    may_dive: bool,
    budget: &mut Budget,
) -> Result<Proof, Stop> {
    if problem.required.contains(&Formula::FALSE) {
        return Ok(Proof::Ranges);
    }
    let required = std::mem::take(&mut problem.required);
    let mut search = Search {
        solver,
        problem,
        condition,
        pool: Pool::new(budget),
        strides: None,
        proof: Proof::Linear,
        may_dive,
    };
    search.explore(Branch::default(), &required, 0, 0)?;
    Ok(search.proof)
}

impl Search<'_> {
    /// The levels whose choices leave `branch` no solution, once it has `formulas` too.
    fn explore(
        &mut self,
        mut branch: Branch,
        formulas: &[Formula],
        why: Why,
        level: u32,
    ) -> Result<Why, Stop> {
        branch.system.cover(&self.problem.ranges);
        branch
            .assumed
            .resize(self.problem.formulas.shapes().len(), false);
        self.pool.budget.spend(16 + self.problem.ranges.len());
        let solved = (formulas.iter())
            .try_for_each(|&formula| self.assume(&mut branch, formula, why))
            .and_then(|()| branch.system.solve(&mut self.pool));
        let model = match solved {
            Ok(model) if level < LEVELS => model,
            Err(Failure::Conflict(why)) => return Ok(why),
            _ => return Err(Stop::GaveUp(Obstacle::Limit)),
        };
        let (formula, because) = self.broken(&mut branch, model)?;
        let ways = match &self.problem.formulas.shapes()[formula.index()] {
            Shape::Any(ways) => ways.to_vec(),
            _ => vec![formula],
        };
        // Levels beyond the bits share the last, which is never cleared.
        let own: Why = 1 << level.min(Why::BITS - 1);
        let mut conflict = because;
        for way in ways {
            let found = self.explore(branch.clone(), &[way], own, level + 1)?;
            if found & own == 0 {
                return Ok(found);
            }
            conflict |= found;
        }
        Ok(if level < Why::BITS {
            conflict & !own
        } else {
            conflict
        })
    }

    fn assume(&mut self, branch: &mut Branch, formula: Formula, why: Why) -> Result<(), Failure> {
        assume(self.problem, &mut self.pool, branch, formula, why)
    }

    /// A formula that must hold, and that `model` breaks.
    fn broken(&mut self, branch: &mut Branch, mut model: Model) -> Result<(Formula, Why), Stop> {
        let (formulas, mut truths) = (&self.problem.formulas, vec![None; branch.assumed.len()]);
        if let Some(at) = branch
            .open
            .iter()
            .rposition(|it| !formulas.holds(it.0, &model, &mut truths))
        {
            return Ok(branch.open.remove(at));
        }
        let witness = self.witness(&model);
        let mut evaluator = Evaluator::total(self.solver, &witness, self.pool.budget);
        if evaluator.holds(self.condition) == Some(true) {
            return Err(Stop::Found(witness));
        }
        self.pool
            .budget
            .spend(4 * model.len() + 16 * self.problem.xors.len().pow(2));
        if let Some(lemma) = lemmas::congruence(self.problem, &model) {
            return Ok((lemma, 0));
        }
        let step = cases::next(
            self.solver,
            self.problem,
            &model,
            &witness,
            self.pool.budget,
        );
        if !step.as_ref().is_some_and(Step::is_cheap) {
            if self.may_dive
                && let Some(dive) = cases::dive(self.problem, &model)
            {
                return Err(Stop::Next(dive));
            }
            let strides = self
                .strides
                .get_or_insert_with(|| lemmas::strides(self.problem));
            model.extend(
                self.problem.ranges[model.len()..]
                    .iter()
                    .map(|it| it.nearest_zero()),
            );
            let formulas = &self.problem.formulas;
            truths.resize(formulas.shapes().len(), None);
            self.pool.budget.spend(4 * strides.len());
            if let Some(&lemma) = strides
                .iter()
                .find(|&&it| !formulas.holds(it, &model, &mut truths))
            {
                self.proof = Proof::Stride;
                return Ok((lemma, 0));
            }
        }
        Err(step.map_or(Stop::GaveUp(Obstacle::Nonlinear), Stop::Next))
    }

    /// What `model` gives the unknowns and the tables.
    fn witness(&mut self, model: &[i64]) -> Witness {
        let value = |term: &Term| self.problem.values[term].form.value(model);
        let mut witness = Witness::default();
        for unknown in &self.problem.unknowns {
            if let Node::Unknown(range) = self.solver.terms.node(*unknown) {
                let value = value(unknown).clamp(range.low.into(), range.high.into());
                witness.terms.push((*unknown, value as i64));
            }
        }
        for entry in &self.problem.entries {
            if let Node::Entry(table, indices) = self.solver.terms.node(*entry)
                && let Some(key) =
                    Evaluator::total(self.solver, &witness, self.pool.budget).key(table, indices)
            {
                witness.entries.entry(key).or_insert(value(entry) as u32);
            }
        }
        witness
    }
}

fn assume(
    problem: &Problem,
    pool: &mut Pool,
    branch: &mut Branch,
    formula: Formula,
    why: Why,
) -> Result<(), Failure> {
    if std::mem::replace(&mut branch.assumed[formula.index()], true) {
        return Ok(());
    }
    match &problem.formulas.shapes()[formula.index()] {
        Shape::Row(form, relation) => branch.system.assume(pool, form, *relation, why),
        Shape::All(parts) => {
            (parts.iter()).try_for_each(|&it| assume(problem, pool, branch, it, why))
        }
        Shape::Any(_) => {
            branch.open.push((formula, why));
            Ok(())
        }
    }
}
