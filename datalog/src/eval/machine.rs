//! Runs the steps of a plan: nested loops, written as one loop that backtracks.

use super::Database;
use super::budget::Halt;
use super::functions::{arithmetic, identity};
use super::index::NONE;
use super::sums::GATHERING;
use crate::plan::{Action, Key, Register, Step};

/// An aggregate that took more steps than this is worth remembering.
pub const COSTLY: u32 = 64;

impl Database<'_> {
    /// Whether there is a way through all of `steps`. If so, the registers hold it.
    #[inline(always)]
    pub(super) fn run(&mut self, steps: &[Step], keys: &[Key]) -> Result<bool, Halt> {
        self.run_from(steps, keys, 0)
    }

    /// Whether there is another way through them, going `back` to a step that has offered a row.
    pub(super) fn run_again(
        &mut self,
        steps: &[Step],
        keys: &[Key],
        mut back: usize,
    ) -> Result<bool, Halt> {
        while let Some(step) = steps.get(back) {
            if self.advance(step, keys) {
                return self.run_from(steps, keys, back + 1);
            }
            back = step.back as usize;
        }
        Ok(false)
    }

    fn run_from(
        &mut self,
        steps: &[Step],
        keys: &[Key],
        mut position: usize,
    ) -> Result<bool, Halt> {
        loop {
            let Some(mut step) = steps.get(position) else {
                return Ok(true);
            };
            if self.enter(step, keys, &mut position)? {
                position += 1;
                continue;
            }
            loop {
                let failed = std::mem::replace(&mut position, step.back as usize);
                let Some(earlier) = steps.get(position) else {
                    return Ok(false);
                };
                step = earlier;
                self.budget.work -= (failed - position) as i64;
                if self.budget.work < 0 {
                    return Err(Halt::Work);
                }
                if step.action == Action::Begin {
                    position = step.index as usize;
                    break;
                }
                if self.advance(step, keys) {
                    position += 1;
                    break;
                }
            }
        }
    }

    /// Whether `step` succeeds when it is reached from the one before.
    #[inline(always)]
    fn enter(&mut self, step: &Step, keys: &[Key], position: &mut usize) -> Result<bool, Halt> {
        let [a, b, _] = step.inputs;
        let negated = step.negated.is_set();
        Ok(match step.action {
            Action::Scan => self.scan(step, 0) != negated,
            Action::Delta => self.scan(step, self.tables[step.relation.index()].fresh),
            Action::ProbeOne => self.probe_one(step, keys, None),
            Action::Probe => self.probe(step, &keys[step.keys.range()], None) != negated,
            Action::Find => self.find(step, &keys[step.keys.range()]) != negated,
            Action::Member => self.member(step, keys) != negated,
            Action::Equal => self.registers[a] == self.registers[b],
            Action::NotEqual => self.registers[a] != self.registers[b],
            Action::Less => self.registers[a].cast_signed() < self.registers[b].cast_signed(),
            Action::LessOrEqual => {
                self.registers[a].cast_signed() <= self.registers[b].cast_signed()
            }
            Action::Arithmetic => {
                self.calculate(step, a, b)?;
                true
            }
            Action::Text => self
                .text(step)?
                .map(|value| self.registers[step.out] = value)
                .is_some(),
            Action::Unpack => self.unpack(step),
            Action::Pack => self.pack(step, &keys[step.keys.range()], true)?,
            Action::Seek => self.pack(step, &keys[step.keys.range()], false)?,
            Action::Generate => self.generate(step, &keys[step.keys.range()], true),
            Action::Within => self.within(step, &keys[step.keys.range()]),
            Action::Begin => {
                if self.begin(step, &keys[step.keys.range()]) {
                    *position = step.index as usize - 1;
                }
                true
            }
            Action::Fold if step.operator.is_float_sum() => {
                self.gather(step);
                false
            }
            Action::Fold => {
                self.calculate(step, step.out, a)?;
                self.registers[step.out.cell(0)] = 1;
                false
            }
            Action::End => self.end(step, &keys[step.keys.range()]),
            Action::Insert => {
                self.insert(step, keys)?;
                false
            }
            Action::Merge => {
                self.merge(step.relation, self.registers[a], self.registers[b])?;
                false
            }
        })
    }

    /// Whether `step`, which has offered a row, has another.
    #[inline(always)]
    fn advance(&mut self, step: &Step, keys: &[Key]) -> bool {
        let row = self.registers[step.out];
        match step.action {
            Action::ProbeOne | Action::Probe if self.registers[step.more()] == NONE => false,
            Action::ProbeOne => self.probe_one(step, keys, Some(row)),
            Action::Probe => self.probe(step, &keys[step.keys.range()], Some(row)),
            Action::Generate => self.generate(step, &keys[step.keys.range()], false),
            _ => self.offer(step, row + 1),
        }
    }

    #[inline(always)]
    fn calculate(&mut self, step: &Step, a: Register, b: Register) -> Result<(), Halt> {
        let [a, b] = [a, b].map(|input| self.registers[input].cast_signed());
        let result = arithmetic(step.operator, a, b).ok_or(Halt::DivisionByZero(step.detail))?;
        self.registers[step.out] = result.cast_unsigned();
        Ok(())
    }

    /// Starts an aggregate in three registers: its value, whether it has one, and the work left
    /// when it began. Says whether the value is already known.
    #[inline(never)]
    fn begin(&mut self, step: &Step, shared: &[Key]) -> bool {
        let known = if self.aggregates.is_empty() {
            None
        } else {
            self.aggregates.get(&*self.identify(step, shared))
        };
        let (value, exists) = match (known, identity(step.operator)) {
            (Some(known), _) => (known.unwrap_or(0), known.is_some()),
            (None, Some(identity)) => (identity, false),
            (None, None) => (0, true),
        };
        self.registers[step.out] = value;
        self.registers[step.out.cell(0)] = exists.into();
        self.registers[step.out.cell(1)] = self.budget.work as u32;
        known.is_some()
    }

    #[inline(never)]
    fn end(&mut self, step: &Step, shared: &[Key]) -> bool {
        if self.registers[step.out.cell(0)] == GATHERING {
            self.add_up(step);
        }
        let value = (self.registers[step.out.cell(0)] == 1).then(|| self.registers[step.out]);
        if self.registers[step.out.cell(1)].wrapping_sub(self.budget.work as u32) > COSTLY {
            self.aggregates.insert(self.identify(step, shared), value);
        }
        value.is_some()
    }

    /// All that an aggregate's value depends on, since the relations that it reads are complete.
    fn identify(&self, step: &Step, shared: &[Key]) -> Box<[u32]> {
        shared
            .iter()
            .map(|key| self.registers[key.register])
            .chain([step.detail])
            .collect()
    }
}
