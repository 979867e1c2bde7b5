//! The built-in functions of WGSL and of wgpu: what each returns, and what it does to memory.

use super::types::Scalar;

#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub returns: Returns,
    pub effect: Effect,
}

/// What a built-in function does, beyond computing a value from its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Nothing, and it may stand in a constant expression.
    Const,
    /// Nothing to the memory behind a pointer.
    Runtime,
    /// It reads through its pointer arguments.
    Reads,
    /// It writes through its pointer arguments.
    Writes,
    /// It reads and writes through its pointer arguments.
    Updates,
}

/// How the type of a result follows from those of the arguments.
#[derive(Clone, Copy)]
pub(crate) enum Returns {
    Nothing,
    Scalar(Scalar),
    Vector(u8, Scalar),
    /// The type of the first argument.
    First,
    /// The common type of this many leading arguments.
    Common(usize),
    /// The same, where abstract integers become floats.
    Float(usize),
    /// The scalar of the arguments.
    Component,
    Transposed,
    /// What the first argument points to, without its `atomic`.
    Pointee,
    /// The type in the template list.
    Template,
    /// A pointer to the type in the template list, into the first argument's memory.
    View,
    Texel,
    Gathered,
    Dimensions,
    Frexp,
    Modf,
    Exchanged,
    Intersection,
    Positions,
}

const U32: Returns = Returns::Scalar(Scalar::U32);
const BOOL: Returns = Returns::Scalar(Scalar::Bool);

#[rustfmt::skip]
const GROUPS: &[(Effect, Returns, &str)] = &[
    (Effect::Const, Returns::Float(3), "acos acosh asin asinh atan atanh atan2 ceil cos cosh cross \
        degrees exp exp2 faceForward floor fma fract inverseSqrt log log2 mix normalize pow \
        quantizeToF16 radians reflect refract round saturate sin sinh smoothstep sqrt step tan tanh trunc"),
    (Effect::Const, Returns::Float(1), "ldexp"),
    (Effect::Const, Returns::Common(3), "abs clamp max min sign"),
    (Effect::Const, Returns::Common(2), "select insertBits"),
    (Effect::Const, Returns::Component, "determinant distance dot length"),
    (Effect::Const, Returns::First, "countLeadingZeros countOneBits countTrailingZeros extractBits \
        firstLeadingBit firstTrailingBit reverseBits"),
    (Effect::Const, Returns::Template, "bitcast"),
    (Effect::Const, Returns::Transposed, "transpose"),
    (Effect::Const, Returns::Frexp, "frexp"),
    (Effect::Const, Returns::Modf, "modf"),
    (Effect::Const, BOOL, "all any"),
    (Effect::Const, U32, "dot4U8Packed pack4x8snorm pack4x8unorm pack4xI8 pack4xU8 pack4xI8Clamp \
        pack4xU8Clamp pack2x16snorm pack2x16unorm pack2x16float"),
    (Effect::Const, Returns::Scalar(Scalar::I32), "dot4I8Packed"),
    (Effect::Const, Returns::Vector(4, Scalar::F32), "unpack4x8snorm unpack4x8unorm"),
    (Effect::Const, Returns::Vector(4, Scalar::I32), "unpack4xI8"),
    (Effect::Const, Returns::Vector(4, Scalar::U32), "unpack4xU8"),
    (Effect::Const, Returns::Vector(2, Scalar::F32), "unpack2x16snorm unpack2x16unorm unpack2x16float"),
    (Effect::Runtime, Returns::Texel, "textureLoad textureSample textureSampleBias textureSampleGrad \
        textureSampleLevel textureSampleBaseClampToEdge textureSampleCompare textureSampleCompareLevel"),
    (Effect::Runtime, Returns::Gathered, "textureGather textureGatherCompare"),
    (Effect::Runtime, Returns::Dimensions, "textureDimensions"),
    (Effect::Runtime, U32, "arrayLength bufferLength textureNumLayers textureNumLevels textureNumSamples"),
    (Effect::Runtime, Returns::View, "bufferView bufferArrayView"),
    (Effect::Runtime, Returns::Nothing, "workgroupBarrier storageBarrier textureBarrier subgroupBarrier \
        textureStore textureAtomicAdd textureAtomicAnd textureAtomicMax textureAtomicMin \
        textureAtomicOr textureAtomicXor reorderThread debugPrintf print"),
    (Effect::Runtime, Returns::Float(1), "dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth \
        fwidthCoarse fwidthFine"),
    (Effect::Runtime, Returns::First, "subgroupAdd subgroupAnd subgroupBroadcast subgroupBroadcastFirst \
        subgroupExclusiveAdd subgroupExclusiveMul subgroupInclusiveAdd subgroupInclusiveMul \
        subgroupMax subgroupMin subgroupMul subgroupOr subgroupShuffle subgroupShuffleDown \
        subgroupShuffleUp subgroupShuffleXor subgroupXor quadBroadcast quadSwapDiagonal quadSwapX \
        quadSwapY coopMultiplyAdd"),
    (Effect::Runtime, BOOL, "subgroupAll subgroupAny subgroupElect"),
    (Effect::Runtime, Returns::Vector(4, Scalar::U32), "subgroupBallot"),
    (Effect::Reads, Returns::Pointee, "atomicLoad workgroupUniformLoad"),
    (Effect::Writes, Returns::Nothing, "atomicStore"),
    (Effect::Updates, Returns::Pointee, "atomicAdd atomicSub atomicMax atomicMin atomicAnd atomicOr \
        atomicXor atomicExchange"),
    (Effect::Updates, Returns::Exchanged, "atomicCompareExchangeWeak"),
    (Effect::Updates, Returns::Nothing, "atomicStoreMin atomicStoreMax rayQueryInitialize \
        rayQueryConfirmIntersection rayQueryGenerateIntersection rayQueryTerminate \
        hitObjectExecuteShader hitObjectRecordEmpty hitObjectRecordFromQuery hitObjectRecordMiss \
        hitObjectTraceRay traceRay coopStore coopStoreT"),
    (Effect::Updates, BOOL, "rayQueryProceed"),
    (Effect::Reads, BOOL, "hitObjectIsEmpty hitObjectIsHit hitObjectIsMiss"),
    (Effect::Reads, Returns::Template, "coopLoad coopLoadT"),
    (Effect::Reads, Returns::Intersection, "rayQueryGetCandidateIntersection \
        rayQueryGetCommittedIntersection hitObjectGetIntersection"),
    (Effect::Reads, Returns::Positions, "getCandidateHitVertexPositions getCommittedHitVertexPositions"),
];

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let holds =
            |names: &str| names.contains(name) && names.split(' ').any(|known| known == name);
        let &(effect, returns, _) = GROUPS.iter().find(|(.., names)| holds(names))?;
        Some(Self { returns, effect })
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        GROUPS.iter().flat_map(|(.., names)| names.split(' '))
    }
}
