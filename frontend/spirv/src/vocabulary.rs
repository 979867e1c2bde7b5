//! SPIR-V's notions in the words of the schema, which are WGSL's wherever the two mean the same.

use rspirv::spirv::{
    BuiltIn, ExecutionModel, GlslStd450Op, GroupOperation, Op, Scope, StorageClass,
};
use shadelog_facts::{ExprKind, Space, Stage};

use crate::code::Instruction;
use crate::grammar::Set;

/// What kind of expression an instruction of a block is, if it is one.
pub fn expression_kind(instruction: Instruction) -> Option<ExprKind> {
    use Op::*;
    Some(match instruction.op() {
        op if instruction.is_inert() || op.is_control_flow() => return None,
        op if rspirv::grammar::reflect::is_block_terminator(op) => return None,
        Function | FunctionParameter | FunctionEnd | Variable | UntypedVariableKHR | Undef
        | Store | CopyMemory | CopyMemorySized => return None,
        FunctionCall => ExprKind::Call,
        Load | CopyObject | CopyLogical => ExprKind::Name,
        AccessChain
        | InBoundsAccessChain
        | PtrAccessChain
        | InBoundsPtrAccessChain
        | VectorExtractDynamic => ExprKind::Index,
        CompositeExtract | VectorShuffle => ExprKind::Member,
        CompositeConstruct | CompositeInsert | VectorInsertDynamic | SampledImage | ConvertFToU
        | ConvertFToS | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert => {
            ExprKind::Construct
        }
        op if unary_operator(op).is_some() => ExprKind::Unary,
        op if binary_operator(op).is_some() => ExprKind::Binary,
        _ => ExprKind::BuiltinCall,
    })
}

pub fn unary_operator(op: Op) -> Option<&'static str> {
    match op {
        Op::SNegate | Op::FNegate => Some("-"),
        Op::LogicalNot => Some("!"),
        Op::Not => Some("~"),
        _ => None,
    }
}

pub fn binary_operator(op: Op) -> Option<&'static str> {
    use Op::*;
    Some(match op {
        IAdd | FAdd => "+",
        ISub | FSub => "-",
        IMul | FMul | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix
        | MatrixTimesVector | MatrixTimesMatrix => "*",
        UDiv | SDiv | FDiv => "/",
        UMod | SRem | SMod | FRem | FMod => "%",
        // Both operands have been evaluated, so these are not `&&` and `||`.
        LogicalAnd | BitwiseAnd => "&",
        LogicalOr | BitwiseOr => "|",
        BitwiseXor => "^",
        ShiftLeftLogical => "<<",
        ShiftRightLogical | ShiftRightArithmetic => ">>",
        LogicalEqual | IEqual | FOrdEqual | FUnordEqual => "==",
        LogicalNotEqual | INotEqual | FOrdNotEqual | FUnordNotEqual => "!=",
        ULessThan | SLessThan | FOrdLessThan | FUnordLessThan => "<",
        UGreaterThan | SGreaterThan | FOrdGreaterThan | FUnordGreaterThan => ">",
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual | FUnordLessThanEqual => "<=",
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual | FUnordGreaterThanEqual => {
            ">="
        }
        _ => return None,
    })
}

/// The name of a built-in call. Arithmetic takes WGSL's name. What involves images, memory or other
/// invocations keeps its opcode, as Vulkan's rules for it are not WGSL's.
pub fn builtin_name(instruction: Instruction) -> String {
    let (set, number) = instruction.set();
    let Some(form) = set.form(number) else {
        return "OpExtInst".into();
    };
    if set == Set::GLSL {
        return glsl_name(number).map_or_else(|| lower_first(form.name()), Into::into);
    }
    let scope = || Scope::from_u32(instruction.input(0)?.integer()? as u32);
    let name = match instruction.op() {
        _ if set != Set::CORE => form.name(),
        Op::ControlBarrier => match scope() {
            Some(Scope::Subgroup) => "OpControlBarrier Subgroup",
            Some(Scope::Invocation) => "OpControlBarrier Invocation",
            _ => "OpControlBarrier",
        },
        Op::Dot | Op::SDot | Op::UDot => "dot",
        Op::Transpose => "transpose",
        Op::Select => "select",
        Op::Any => "any",
        Op::All => "all",
        Op::Bitcast => "bitcast",
        Op::BitCount => "countOneBits",
        Op::BitReverse => "reverseBits",
        Op::BitFieldInsert => "insertBits",
        Op::BitFieldSExtract | Op::BitFieldUExtract => "extractBits",
        Op::QuantizeToF16 => "quantizeToF16",
        Op::ArrayLength => "arrayLength",
        _ if is_reduction(instruction) => return format!("Op{} Reduce", form.name()),
        _ => return format!("Op{}", form.name()),
    };
    name.into()
}

/// The invocations that all get the same result from a group instruction, whatever they pass.
pub fn sharing_scope(instruction: Instruction) -> Option<&'static str> {
    use Op::*;
    match instruction.op() {
        GroupNonUniformQuadBroadcast | GroupNonUniformQuadAllKHR | GroupNonUniformQuadAnyKHR => {
            Some("quad")
        }
        GroupNonUniformAll
        | GroupNonUniformAny
        | GroupNonUniformAllEqual
        | GroupNonUniformBallot
        | GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | SubgroupBallotKHR
        | SubgroupAllKHR
        | SubgroupAnyKHR
        | SubgroupAllEqualKHR
        | SubgroupFirstInvocationKHR
        | SubgroupReadInvocationKHR => Some("subgroup"),
        _ => is_reduction(instruction).then_some("subgroup"),
    }
}

/// Whether an instruction is subgroup arithmetic that is not a scan and has no clusters.
fn is_reduction(instruction: Instruction) -> bool {
    let arithmetic = Op::GroupNonUniformIAdd as u32..=Op::GroupNonUniformLogicalXor as u32;
    arithmetic.contains(&(instruction.op() as u32))
        && instruction.operand(1) == GroupOperation::Reduce as u32
}

/// The arguments of a call, a built-in call or a constructor.
pub fn arguments(call: Instruction<'_>) -> impl Iterator<Item = Instruction<'_>> {
    let names_callee = matches!(call.op(), Op::FunctionCall | Op::ExtInst);
    call.inputs()
        .skip(usize::from(names_callee && call.input(0).is_some()))
}

/// WGSL's name for an instruction of GLSL.std.450, where more than the first letter differs.
fn glsl_name(number: u32) -> Option<&'static str> {
    use GlslStd450Op::*;
    Some(match GlslStd450Op::from_u32(number)? {
        RoundEven => "round",
        FAbs | SAbs => "abs",
        FSign | SSign => "sign",
        FMin | UMin | SMin | NMin => "min",
        FMax | UMax | SMax | NMax => "max",
        FClamp | UClamp | SClamp | NClamp => "clamp",
        FMix | IMix => "mix",
        SmoothStep => "smoothstep",
        ModfStruct => "modf",
        FrexpStruct => "frexp",
        FindILsb => "firstTrailingBit",
        FindSMsb | FindUMsb => "firstLeadingBit",
        PackSnorm4x8 => "pack4x8snorm",
        PackUnorm4x8 => "pack4x8unorm",
        PackSnorm2x16 => "pack2x16snorm",
        PackUnorm2x16 => "pack2x16unorm",
        PackHalf2x16 => "pack2x16float",
        UnpackSnorm4x8 => "unpack4x8snorm",
        UnpackUnorm4x8 => "unpack4x8unorm",
        UnpackSnorm2x16 => "unpack2x16snorm",
        UnpackUnorm2x16 => "unpack2x16unorm",
        UnpackHalf2x16 => "unpack2x16float",
        _ => return None,
    })
}

fn lower_first(name: &str) -> String {
    name[..1].to_lowercase() + &name[1..]
}

/// WGSL's name for a `BuiltIn`; else SPIR-V's, in snake case.
pub fn builtin_value(word: u32) -> String {
    let Some(builtin) = BuiltIn::from_u32(word) else {
        return word.to_string();
    };
    match builtin {
        BuiltIn::FragCoord => "position".into(),
        BuiltIn::SampleId => "sample_index".into(),
        BuiltIn::PrimitiveId => "primitive_index".into(),
        BuiltIn::ClipDistance => "clip_distances".into(),
        BuiltIn::SubgroupLocalInvocationId => "subgroup_invocation_id".into(),
        _ => {
            let name = format!("{builtin:?}");
            let words = name.chars().zip(name.chars().skip(1).chain(['_']));
            let spelled = words.flat_map(|(c, next)| {
                let ends_word = c.is_lowercase() && next.is_uppercase();
                [Some(c.to_ascii_lowercase()), ends_word.then_some('_')]
            });
            spelled.flatten().collect()
        }
    }
}

pub fn stage(model: u32) -> Stage {
    use ExecutionModel::*;
    match ExecutionModel::from_u32(model) {
        Some(Vertex) => Stage::Vertex,
        Some(Fragment) => Stage::Fragment,
        Some(GLCompute | Kernel) => Stage::Compute,
        Some(TaskEXT | TaskNV) => Stage::Task,
        Some(MeshEXT | MeshNV) => Stage::Mesh,
        _ => Stage::Other,
    }
}

pub fn space(class: StorageClass) -> Space {
    match class {
        StorageClass::Function => Space::Function,
        StorageClass::Private => Space::Private,
        StorageClass::Workgroup => Space::Workgroup,
        StorageClass::Uniform => Space::Uniform,
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => Space::Storage,
        StorageClass::UniformConstant => Space::Handle,
        StorageClass::PushConstant => Space::Immediate,
        _ => Space::Other,
    }
}
