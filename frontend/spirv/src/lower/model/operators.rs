//! Arithmetic, comparisons and conversions. In SPIR-V the opcode, and not the type, gives an integer
//! its sign.

use rspirv::spirv::Op;
use shadelog_facts::{Operator, ScalarKind};
use shadelog_model::{Of, Val};

use super::{Model, scalar_kind};
use crate::code::Instruction;

impl<'a> Model<'a> {
    pub(super) fn operator(&mut self, it: Instruction<'a>, op: Op, ids: &[u32]) -> Option<Val> {
        let (code, of) = (&self.spirv.code, self.of(it));
        let opposite = opposite(op);
        let operator = operator(opposite.unwrap_or(op))?;
        let inputs: Vec<_> = ids
            .iter()
            .map(|&id| code.definition(id))
            .collect::<Option<_>>()?;
        let kind = match operator {
            Operator::Select | Operator::Undefined => of.kind,
            _ => signedness(op).unwrap_or(scalar_kind(inputs.first()?.ty())),
        };
        let mut operands = self.values(inputs.into_iter());
        if operator == Operator::Select {
            operands.reverse();
        }
        let value = self.builder.push(operator, &operands, Of { kind, ..of });
        Some(opposite.map_or(value, |_| self.builder.push(Operator::Not, &[value], of)))
    }
}

fn operator(op: Op) -> Option<Operator> {
    use Op::*;
    Some(match op {
        Undef => Operator::Undefined,
        IAdd | FAdd => Operator::Add,
        ISub | FSub => Operator::Subtract,
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar => Operator::Multiply,
        VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => Operator::MatrixProduct,
        UDiv | SDiv | FDiv => Operator::Divide,
        UMod | SRem | FRem => Operator::Remainder,
        SMod | FMod => Operator::Modulo,
        LogicalAnd | BitwiseAnd => Operator::And,
        LogicalOr | BitwiseOr => Operator::Or,
        BitwiseXor => Operator::Xor,
        ShiftLeftLogical => Operator::ShiftLeft,
        ShiftRightLogical | ShiftRightArithmetic => Operator::ShiftRight,
        LogicalEqual | IEqual | FOrdEqual | FUnordEqual => Operator::Equal,
        LogicalNotEqual | INotEqual | FOrdNotEqual | FUnordNotEqual => Operator::NotEqual,
        ULessThan | SLessThan | FOrdLessThan => Operator::Less,
        UGreaterThan | SGreaterThan | FOrdGreaterThan => Operator::Greater,
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual => Operator::LessEqual,
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual => Operator::GreaterEqual,
        SNegate | FNegate => Operator::Negate,
        LogicalNot | Not => Operator::Not,
        ConvertFToU | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert => {
            Operator::Convert
        }
        Bitcast | ConvertUToPtr | ConvertPtrToU => Operator::Bitcast,
        Select => Operator::Select,
        _ => return None,
    })
}

/// For a comparison that a NaN satisfies, the one that holds just where it does not.
fn opposite(op: Op) -> Option<Op> {
    match op {
        Op::FUnordLessThan => Some(Op::FOrdGreaterThanEqual),
        Op::FUnordLessThanEqual => Some(Op::FOrdGreaterThan),
        Op::FUnordGreaterThan => Some(Op::FOrdLessThanEqual),
        Op::FUnordGreaterThanEqual => Some(Op::FOrdLessThan),
        _ => None,
    }
}

/// How `op` reads an integer, if it does not leave that to the type.
pub(super) fn signedness(op: Op) -> Option<ScalarKind> {
    use Op::*;
    match op {
        SDiv | SRem | SMod | ShiftRightArithmetic | SLessThan | SGreaterThan | SLessThanEqual
        | SGreaterThanEqual | ConvertSToF | SConvert | BitFieldSExtract | GroupNonUniformSMin
        | GroupNonUniformSMax => Some(ScalarKind::Int),
        UDiv | UMod | ShiftRightLogical | ULessThan | UGreaterThan | ULessThanEqual
        | UGreaterThanEqual | ConvertUToF | UConvert | BitFieldUExtract | GroupNonUniformUMin
        | GroupNonUniformUMax => Some(ScalarKind::Uint),
        _ => None,
    }
}
