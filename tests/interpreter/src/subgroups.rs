//! Operations across the active invocations of a subgroup.

use naga::{
    BinaryOperator, CollectiveOperation, GatherMode, MathFunction, Statement, SubgroupOperation,
};

use crate::statements::{Frame, Machine};
use crate::value::{Value, binary, each};
use crate::{Fault, math, unsupported};

impl Machine<'_> {
    pub fn subgroup(
        &mut self,
        frame: &mut Frame,
        statement: &Statement,
        lanes: &[usize],
    ) -> Result<(), Fault> {
        let width = self.dispatch.subgroup_size as usize;
        let mut all = |handle| {
            lanes
                .iter()
                .map(|&lane| self.get(frame, lane, handle))
                .collect::<Result<Vec<_>, _>>()
        };
        let (result, values) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let votes = predicate.map_or(Ok(vec![Value::Bool(true); lanes.len()]), all)?;
                let bit =
                    |(lane, vote): (&usize, &Value)| u128::from(vote.holds()) << (lane % width);
                let bits: u128 = lanes.iter().zip(&votes).map(bit).sum();
                (
                    result,
                    vec![
                        (0..4)
                            .map(|it| Value::Uint((bits >> (32 * it)) as u32))
                            .collect();
                        lanes.len()
                    ],
                )
            }
            Statement::SubgroupGather {
                mode,
                argument,
                result,
            } => {
                let (operand, source): (_, fn(u32, u32) -> u32) = match mode {
                    GatherMode::BroadcastFirst => (None, |_, first| first),
                    GatherMode::Broadcast(id) | GatherMode::Shuffle(id) => (Some(id), |_, id| id),
                    GatherMode::ShuffleDown(delta) => (Some(delta), u32::wrapping_add),
                    GatherMode::ShuffleUp(delta) => (Some(delta), u32::wrapping_sub),
                    GatherMode::ShuffleXor(mask) => (Some(mask), |own, mask| own ^ mask),
                    _ => return unsupported(mode),
                };
                let ids: Vec<_> = lanes.iter().map(|it| (it % width) as u32).collect();
                let operands =
                    operand.map_or(Ok(vec![Value::Uint(ids[0]); ids.len()]), &mut all)?;
                let values = all(argument)?;
                // What an inactive invocation gives is open, so any value will do.
                let from = |own: usize| {
                    ids.binary_search(&source(ids[own], operands[own].bits()))
                        .unwrap_or(own)
                };
                (
                    result,
                    (0..ids.len())
                        .map(|own| values[from(own)].clone())
                        .collect(),
                )
            }
            Statement::SubgroupCollectiveOperation {
                op,
                collective_op,
                argument,
                result,
            } => {
                let mut scan = all(argument)?;
                for at in 1..scan.len() {
                    scan[at] = combine(op, &scan[at - 1], &scan[at])?;
                }
                match collective_op {
                    CollectiveOperation::InclusiveScan => {}
                    CollectiveOperation::Reduce => {
                        scan = vec![scan[scan.len() - 1].clone(); scan.len()]
                    }
                    CollectiveOperation::ExclusiveScan => {
                        let one = |x: &Value| {
                            if let Value::Float(_) = x {
                                1f32.to_bits()
                            } else {
                                1
                            }
                        };
                        let neutral = |x: &Value| {
                            x.with_bits(if op == SubgroupOperation::Mul {
                                one(x)
                            } else {
                                0
                            })
                        };
                        scan.insert(0, each([&scan[0]], &|[x]| Ok(neutral(x)))?);
                    }
                }
                (result, scan)
            }
            _ => return unsupported(statement),
        };
        for (&lane, value) in lanes.iter().zip(values) {
            frame.values[lane][result.index()] = Some(value);
        }
        Ok(())
    }
}

fn combine(operation: SubgroupOperation, a: &Value, b: &Value) -> Result<Value, Fault> {
    let operator = match operation {
        SubgroupOperation::Min => return math::apply(MathFunction::Min, &[a.clone(), b.clone()]),
        SubgroupOperation::Max => return math::apply(MathFunction::Max, &[a.clone(), b.clone()]),
        SubgroupOperation::Add => BinaryOperator::Add,
        SubgroupOperation::Mul => BinaryOperator::Multiply,
        SubgroupOperation::All | SubgroupOperation::And => BinaryOperator::And,
        SubgroupOperation::Any | SubgroupOperation::Or => BinaryOperator::InclusiveOr,
        SubgroupOperation::Xor => BinaryOperator::ExclusiveOr,
    };
    binary(operator, a, b)
}
