//! The handles of an expression, and what evaluates it.

use naga::{CooperativeData, Expression as E, ImageQuery, SampleLevel};
use shadelog_facts::Evaluator;

use super::{Held, Holder, Walk};
use crate::index::Arena;

impl Holder for E {
    fn walk(&mut self, walk: &mut Walk) {
        match self {
            E::Literal(_) | E::RayQueryProceedResult | E::SubgroupBallotResult => {}
            E::Constant(constant) => walk.handle(Arena::Constants, constant),
            E::Override(value) => walk.handle(Arena::Overrides, value),
            E::GlobalVariable(variable) => walk.handle(Arena::GlobalVariables, variable),
            E::LocalVariable(variable) => walk.handle(Arena::LocalVariables, variable),
            E::FunctionArgument(index) => {
                *index = (walk.0)(Held::at(Arena::Arguments, *index as usize))
            }
            E::CallResult(function) => walk.handle(Arena::Functions, function),
            E::ZeroValue(ty)
            | E::AtomicResult { ty, comparison: _ }
            | E::WorkGroupUniformLoadResult { ty }
            | E::SubgroupOperationResult { ty } => walk.handle(Arena::Types, ty),
            E::Compose { ty, components } => {
                walk.handle(Arena::Types, ty);
                walk.operands(components);
            }
            E::Bitcast { expr, ty } => {
                walk.handle(Arena::Types, ty);
                walk.operands([expr]);
            }
            E::AccessIndex {
                base: operand,
                index: _,
            }
            | E::Splat {
                size: _,
                value: operand,
            }
            | E::Swizzle {
                size: _,
                vector: operand,
                pattern: _,
            }
            | E::Load { pointer: operand }
            | E::Unary {
                op: _,
                expr: operand,
            }
            | E::Derivative {
                axis: _,
                ctrl: _,
                expr: operand,
            }
            | E::Relational {
                fun: _,
                argument: operand,
            }
            | E::As {
                expr: operand,
                target: _,
            }
            | E::ArrayLength(operand)
            | E::RayQueryVertexPositions {
                query: operand,
                committed: _,
            }
            | E::RayQueryGetIntersection {
                query: operand,
                committed: _,
            }
            | E::HitObjectQuery {
                hit_object: operand,
                query: _,
            } => walk.operands([operand]),
            E::Access { base, index } => walk.operands([base, index]),
            E::Binary { op: _, left, right } => walk.operands([left, right]),
            E::Select {
                condition,
                accept,
                reject,
            } => walk.operands([reject, accept, condition]),
            E::CooperativeMultiplyAdd { a, b, c } => walk.operands([a, b, c]),
            E::CooperativeLoad {
                columns: _,
                rows: _,
                role: _,
                data,
            } => data.walk(walk),
            E::Math {
                fun: _,
                arg,
                arg1,
                arg2,
                arg3,
            } => {
                walk.operands([arg]);
                walk.operands([arg1, arg2, arg3].into_iter().flatten());
            }
            E::ImageSample {
                image,
                sampler,
                gather: _,
                coordinate,
                array_index,
                offset,
                level,
                depth_ref,
                clamp_to_edge: _,
            } => {
                walk.operands([image, sampler, coordinate]);
                walk.operands([array_index, depth_ref].into_iter().flatten());
                match level {
                    SampleLevel::Auto | SampleLevel::Zero => {}
                    SampleLevel::Exact(level) | SampleLevel::Bias(level) => walk.operands([level]),
                    SampleLevel::Gradient { x, y } => walk.operands([x, y]),
                }
                walk.operands(offset);
            }
            E::ImageLoad {
                image,
                coordinate,
                array_index,
                sample,
                level,
            } => {
                walk.operands([image, coordinate]);
                walk.operands([array_index, sample, level].into_iter().flatten());
            }
            E::ImageQuery { image, query } => {
                walk.operands([image]);
                match query {
                    ImageQuery::Size { level } => walk.operands(level),
                    ImageQuery::NumLevels | ImageQuery::NumLayers | ImageQuery::NumSamples => {}
                }
            }
        }
    }
}

impl Holder for CooperativeData {
    fn walk(&mut self, walk: &mut Walk) {
        let Self {
            pointer,
            stride,
            row_major: _,
        } = self;
        walk.operands([pointer, stride]);
    }
}

/// What must evaluate `expression` when it stands in a function.
pub(crate) fn evaluator(expression: &E) -> Evaluator {
    match expression {
        E::Literal(_)
        | E::Constant(_)
        | E::Override(_)
        | E::ZeroValue(_)
        | E::FunctionArgument(_)
        | E::GlobalVariable(_)
        | E::LocalVariable(_) => Evaluator::Entry,
        E::CallResult(_) => Evaluator::Call,
        E::AtomicResult { .. } => Evaluator::Atomic,
        E::WorkGroupUniformLoadResult { .. } => Evaluator::UniformLoad,
        E::RayQueryProceedResult => Evaluator::RayQuery,
        E::SubgroupBallotResult => Evaluator::Ballot,
        E::SubgroupOperationResult { .. } => Evaluator::Subgroup,
        E::Compose { .. }
        | E::Access { .. }
        | E::AccessIndex { .. }
        | E::Splat { .. }
        | E::Swizzle { .. }
        | E::Load { .. }
        | E::ImageSample { .. }
        | E::ImageLoad { .. }
        | E::ImageQuery { .. }
        | E::Unary { .. }
        | E::Binary { .. }
        | E::Select { .. }
        | E::Derivative { .. }
        | E::Relational { .. }
        | E::Math { .. }
        | E::As { .. }
        | E::Bitcast { .. }
        | E::ArrayLength(_)
        | E::RayQueryVertexPositions { .. }
        | E::RayQueryGetIntersection { .. }
        | E::HitObjectQuery { .. }
        | E::CooperativeLoad { .. }
        | E::CooperativeMultiplyAdd { .. } => Evaluator::Emit,
    }
}
