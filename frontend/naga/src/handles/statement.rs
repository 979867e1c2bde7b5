//! The handles of a statement.

use std::borrow::Cow;

use naga::{
    AtomicFunction, Block, GatherMode, HitObjectFunction, RayPipelineFunction, RayQueryFunction,
    ReorderHint, Statement as S,
};
use shadelog_facts::Evaluator;

use super::{Holder, Walk};
use crate::index::Arena;

/// A statement's own handles. Its blocks are walked apart, and so is the range of an `Emit`.
impl Holder for S {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            S::Emit(_)
            | S::Block(_)
            | S::Break
            | S::Continue
            | S::Kill
            | S::ControlBarrier(_)
            | S::MemoryBarrier(_) => {}
            S::If {
                condition,
                accept: _,
                reject: _,
            } => walk.operands([condition]),
            S::Switch { selector, cases: _ } => walk.operands([selector]),
            S::Loop {
                body: _,
                continuing: _,
                break_if,
            } => walk.operands(break_if),
            S::Return { value } => walk.operands(value),
            S::Store { pointer, value } => walk.operands([pointer, value]),
            S::DebugPrintf {
                format: _,
                arguments,
            } => walk.operands(arguments),
            S::Call {
                function,
                arguments,
                result,
            } => {
                walk.handle(Arena::Functions, function);
                walk.operands(arguments);
                walk.result(Evaluator::Call, result);
            }
            S::ImageStore {
                image,
                coordinate,
                array_index,
                value,
            } => {
                walk.operands(
                    [image, coordinate]
                        .into_iter()
                        .chain(array_index)
                        .chain([value]),
                );
            }
            S::ImageAtomic {
                image,
                coordinate,
                array_index,
                fun,
                value,
            } => {
                walk.operands([image, coordinate].into_iter().chain(array_index));
                fun.walk(walk);
                walk.operands([value]);
            }
            S::Atomic {
                pointer,
                fun,
                value,
                result,
            } => {
                walk.operands([pointer]);
                fun.walk(walk);
                walk.operands([value]);
                walk.result(Evaluator::Atomic, result);
            }
            S::WorkGroupUniformLoad { pointer, result } => {
                walk.operands([pointer]);
                walk.result(Evaluator::UniformLoad, result);
            }
            S::CooperativeStore { target, data } => {
                walk.operands([target]);
                data.walk(walk);
            }
            S::RayQuery { query, fun } => {
                walk.operands([query]);
                fun.walk(walk);
            }
            S::HitObject { hit_object, fun } => {
                walk.operands([hit_object]);
                fun.walk(walk);
            }
            S::RayPipelineFunction(fun) => fun.walk(walk),
            S::SubgroupBallot { result, predicate } => {
                walk.operands(predicate);
                walk.result(Evaluator::Ballot, result);
            }
            S::SubgroupGather {
                mode,
                argument,
                result,
            } => {
                walk.operands([argument]);
                mode.walk(walk);
                walk.result(Evaluator::Subgroup, result);
            }
            S::SubgroupCollectiveOperation {
                op: _,
                collective_op: _,
                argument,
                result,
            }
            | S::SubgroupBallotFindBit {
                order: _,
                argument,
                result,
            } => {
                walk.operands([argument]);
                walk.result(Evaluator::Subgroup, result);
            }
        }
    }
}

/// `statement` with its blocks left empty, which makes it cheap to copy and to print.
pub(crate) fn without_blocks(statement: &S) -> Cow<'_, S> {
    let empty = Block::new;
    Cow::Owned(match *statement {
        S::Block(_) => S::Block(empty()),
        S::If { condition, .. } => S::If {
            condition,
            accept: empty(),
            reject: empty(),
        },
        S::Switch { selector, .. } => S::Switch {
            selector,
            cases: Vec::new(),
        },
        // `break_if` belongs to the end of the `continuing` block.
        S::Loop { .. } => S::Loop {
            body: empty(),
            continuing: empty(),
            break_if: None,
        },
        _ => return Cow::Borrowed(statement),
    })
}

impl Holder for AtomicFunction {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            Self::Exchange { compare } => walk.operands(compare),
            Self::Add
            | Self::Subtract
            | Self::And
            | Self::ExclusiveOr
            | Self::InclusiveOr
            | Self::Min
            | Self::Max => {}
        }
    }
}

impl Holder for GatherMode {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            Self::BroadcastFirst | Self::QuadSwap(_) => {}
            Self::Broadcast(index)
            | Self::Shuffle(index)
            | Self::ShuffleDown(index)
            | Self::ShuffleUp(index)
            | Self::ShuffleXor(index)
            | Self::QuadBroadcast(index) => walk.operands([index]),
        }
    }
}

impl Holder for RayQueryFunction {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            Self::Initialize {
                acceleration_structure,
                descriptor,
            } => walk.operands([acceleration_structure, descriptor]),
            Self::Proceed { result } => walk.result(Evaluator::RayQuery, result),
            Self::GenerateIntersection { hit_t } => walk.operands([hit_t]),
            Self::ConfirmIntersection | Self::Terminate | Self::Begin => {}
        }
    }
}

impl Holder for HitObjectFunction {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            Self::TraceRay {
                acceleration_structure,
                descriptor,
                payload,
            } => {
                walk.operands([acceleration_structure, descriptor, payload]);
            }
            Self::RecordMiss {
                descriptor: operand,
            }
            | Self::RecordFromQuery { query: operand }
            | Self::ExecuteShader { payload: operand } => walk.operands([operand]),
            Self::Reorder {
                hint: Some(ReorderHint { hint, bits }),
            } => walk.operands([hint, bits]),
            Self::Reorder { hint: None } | Self::RecordEmpty => {}
        }
    }
}

impl Holder for RayPipelineFunction {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            Self::TraceRay {
                acceleration_structure,
                descriptor,
                payload,
            } => {
                walk.operands([acceleration_structure, descriptor, payload]);
            }
            Self::ReorderThread { hint, bits } => walk.operands([hint, bits]),
        }
    }
}
