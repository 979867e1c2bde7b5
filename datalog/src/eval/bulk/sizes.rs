//! Measures the tables of a rule, so that its joins can be ordered by what they will cost.

use crate::eval::Database;
use crate::eval::set::{hash, scale};
use crate::eval::table::Table;
use crate::plan::{self, Action, Code, Goal, Shape, Size, Step};
use crate::program::{List, Operand, RuleId};

/// Fewer atoms leave no choice that matters, and more would take long to weigh.
const ATOMS: std::ops::RangeInclusive<usize> = 3..=16;

impl Database<'_> {
    /// A plan for `rule`, added to `code`, that should be much cheaper than the `written` one.
    pub(super) fn reorder(
        &mut self,
        rule: RuleId,
        written: Shape,
        code: &mut Code,
    ) -> Option<List<Step>> {
        // What guards a division must stay before it. Terms join in ways that sizes do not show.
        let is_fixed = |step: &Step| {
            written.has_effect(step)
                || matches!(
                    step.action,
                    Action::Generate | Action::Seek | Action::Unpack
                )
        };
        let atoms = written.outer(written.driver()?).map(|(_, step)| step);
        let atoms = atoms.filter(|step| step.action.reads_table() && !step.negated.is_set());
        let atoms: Vec<_> = atoms.collect();
        if !ATOMS.contains(&atoms.len()) || written.steps.iter().any(is_fixed) {
            return None;
        }
        let sizes: Vec<_> = atoms.iter().map(|step| self.size(rule, step)).collect();
        let (program, delta) = (self.program, written.delta());
        let order = plan::better_order(program, rule, &sizes, delta.is_some())?;
        let goal = delta.map_or(Goal::All, |step| Goal::Delta(step.place as usize));
        let plan = plan::plan_in_order(program, rule, goal, &order, code, &mut self.catalog).steps;
        self.indexes.cover(self.catalog.len(program));
        Shape::new(program, code, plan).driver().map(|_| plan)
    }

    /// The size of the atom that `step` reads.
    fn size(&self, rule: RuleId, step: &Step) -> Size {
        let (data, place) = (&self.program.data, step.place as usize);
        let operands = &data.operands[data.literals[data.rules[rule.0].body][place].operands];
        let table = &self.tables[step.relation.index()];
        let first = if step.action == Action::Delta {
            table.fresh
        } else {
            0
        };
        let (rows, mut sample) = (table.visible - first, sample(first, table.visible));
        let sampled = sample.len().max(1) as f64;
        for (column, operand) in (0..).zip(operands) {
            if let Some(constant) = operand.constant() {
                sample.retain(|&row| table.cell(row, column) == data.constants[constant].cell);
            }
        }
        let rows = (f64::from(rows) * (sample.len() as f64).max(0.5) / sampled).max(1.0);
        let values = |(column, operand): (u32, &Operand)| match operand.variable() {
            Some(_) => values(table, column, &sample, rows),
            None => 1.0,
        };
        Size {
            place,
            rows,
            values: (0..).zip(operands).map(values).collect(),
        }
    }
}

/// Enough of the rows from `first` to `end` that some will share a value, if many rows do.
fn sample(first: u32, end: u32) -> Vec<u32> {
    let rows = end - first;
    let count = 4 * rows.isqrt() + 32;
    if rows <= count {
        return (first..end).collect();
    }
    // Hashed twice, as evenly spaced rows would miss the equal values of a sorted table.
    let pick = |n: u32| scale(hash([n, n.wrapping_mul(n)]).rotate_left(17), rows as usize) as u32;
    let mut sample: Vec<_> = (0..count).map(|n| first + pick(n)).collect();
    sample.sort_unstable();
    sample.dedup();
    sample
}

/// How many equally common values would make two of the `rows` agree as often as they do in
/// `column`. That is fewer than it has if some are very common, which is what a join feels.
fn values(table: &Table, column: u32, sample: &[u32], rows: f64) -> f64 {
    let mut cells: Vec<_> = sample.iter().map(|&row| table.cell(row, column)).collect();
    cells.sort_unstable();
    let pairs = |count: usize| (count * count.saturating_sub(1)) as f64;
    let equal: f64 = cells.chunk_by(u32::eq).map(|run| pairs(run.len())).sum();
    rows / (1.0 + (rows - 1.0) * equal / pairs(cells.len()).max(1.0))
}
