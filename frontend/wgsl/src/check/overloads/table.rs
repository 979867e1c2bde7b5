//! Every overload, in the order of the specification. Of several that fit, the first is taken.
//!
//! `over(NUMBER, &[("e", T)], Value(T))` reads: `fn(e: T) -> T`, where `S` is a number and `T` is `S`
//! or `vecN<S>`. The sets of scalars take in wgpu's 16-bit and 64-bit types.

use shadelog_facts::Space::{self, Function, Storage, Uniform, Workgroup};

use super::Form::{Coordinates, Either, Matrix, Single, Vector};
use super::Leaf::{self, Among, Channel, Is};
use super::Pattern::{self, Any, Cooperative, Named, Numeric, Pointer, Texture};
use super::Returns::{self, Argument, Nothing, Template, Texel, Value};
use super::Size::{C, K, N, Of, R};
use super::Usage::{Filter, Query, Read, Write};
use super::{Overload, Parameter, Pointee, Repeat, Scalars};
use crate::check::builtins::Effect::{self, Const, Reads, Runtime, Updates, Writes};
use crate::check::textures::TextureKind::{self, *};
use crate::check::types::Scalar::{self, *};
use crate::syntax::operator::{BinaryOp, UnaryOp};

const fn over(scalars: Scalars, parameters: &'static [Parameter], returns: Returns) -> Overload {
    Overload {
        scalars,
        template: None,
        parameters,
        repeat: Repeat::Once,
        returns,
    }
}

/// An overload that has no `S`.
const fn only(parameters: &'static [Parameter], returns: Returns) -> Overload {
    over(Scalars::of(&[]), parameters, returns)
}

const fn vec(size: u8, scalar: Scalar) -> Pattern {
    Numeric(Vector(Of(size)), Is(scalar))
}

const LOGICAL: Scalars = Scalars::of(&[Bool]);
const FLOAT: Scalars = Scalars::of(&[AbstractFloat, F32, F16, F64]);
const BITS: Scalars = Scalars::of(&[I32, U32, I16, U16, I64, U64]);
const INTEGER: Scalars = BITS.or(Scalars::of(&[AbstractInt]));
const NUMBER: Scalars = INTEGER.or(FLOAT);
const SIGNED: Scalars = FLOAT.or(Scalars::of(&[AbstractInt, I32, I16, I64]));
const SCALAR: Scalars = NUMBER.or(LOGICAL);
const INDEX: Scalars = Scalars::of(&[I32, U32]);
const ATOMIC: Scalars = Scalars::of(&[I32, U32, I64, U64]);
const ATOMIC_OR_F32: Scalars = ATOMIC.or(Scalars::of(&[F32]));
const WIDTH_16: Scalars = Scalars::of(&[F16, I16, U16]);
const WIDTH_32: Scalars = Scalars::of(&[I32, U32, F32]);
const WIDTH_64: Scalars = Scalars::of(&[I64, U64, F64]);

const S: Pattern = Numeric(Single, Leaf::S);
const T: Pattern = Numeric(Either, Leaf::S);
const VEC: Pattern = Numeric(Vector(N), Leaf::S);
const VEC2: Pattern = Numeric(Vector(Of(2)), Leaf::S);
const VEC3: Pattern = Numeric(Vector(Of(3)), Leaf::S);
const VEC4: Pattern = Numeric(Vector(Of(4)), Leaf::S);
const MAT: Pattern = Numeric(Matrix(C, R), Leaf::S);
const COLUMN: Pattern = Numeric(Vector(R), Leaf::S);
const ROW: Pattern = Numeric(Vector(C), Leaf::S);
const TRUTH: Pattern = Numeric(Single, Is(Bool));
const TRUTHS: Pattern = Numeric(Either, Is(Bool));
const UINT: Pattern = Numeric(Single, Is(U32));
const REAL: Pattern = Numeric(Single, Is(F32));
const INT_OR_UINT: Pattern = Numeric(Single, Among(INDEX));

// ---- Operators ----

#[rustfmt::skip]
pub(in crate::check) fn unary(op: UnaryOp) -> &'static [Overload] {
    match op {
        UnaryOp::Not => const { &[over(LOGICAL, &[("e", T)], Value(T))] },
        UnaryOp::Negate => const { &[over(SIGNED, &[("e", T)], Value(T))] },
        UnaryOp::Complement => const { &[over(INTEGER, &[("e", T)], Value(T))] },
        UnaryOp::Deref | UnaryOp::AddressOf => &[],
    }
}

#[rustfmt::skip]
pub(in crate::check) fn binary(op: BinaryOp) -> &'static [Overload] {
    use BinaryOp::*;
    const ALIKE: &[Parameter] = &[("e1", T), ("e2", T)];
    const PAIRWISE: Overload = over(NUMBER, ALIKE, Value(T));
    const SPREAD_RIGHT: Overload = over(NUMBER, &[("e1", VEC), ("e2", S)], Value(VEC));
    const SPREAD_LEFT: Overload = over(NUMBER, &[("e1", S), ("e2", VEC)], Value(VEC));
    match op {
        And | Or => const { &[over(LOGICAL, &[("e1", S), ("e2", S)], Value(S))] },
        Add | Subtract => const { &[
            PAIRWISE, SPREAD_RIGHT, SPREAD_LEFT,
            over(FLOAT, &[("e1", MAT), ("e2", MAT)], Value(MAT)),
            only(&[("e1", Cooperative), ("e2", Cooperative)], Argument(0)),
        ] },
        Multiply => const { &[
            PAIRWISE, SPREAD_RIGHT, SPREAD_LEFT,
            over(FLOAT, &[("e1", MAT), ("e2", ROW)], Value(COLUMN)),
            over(FLOAT, &[("e1", COLUMN), ("e2", MAT)], Value(ROW)),
            over(FLOAT, &[("e1", Numeric(Matrix(K, R), Leaf::S)), ("e2", Numeric(Matrix(C, K), Leaf::S))], Value(MAT)),
            over(FLOAT, &[("e1", MAT), ("e2", S)], Value(MAT)),
            over(FLOAT, &[("e1", S), ("e2", MAT)], Value(MAT)),
            over(NUMBER, &[("e1", Cooperative), ("e2", S)], Argument(0)),
            over(NUMBER, &[("e1", S), ("e2", Cooperative)], Argument(1)),
        ] },
        Divide | Remainder => const { &[PAIRWISE, SPREAD_RIGHT, SPREAD_LEFT] },
        Equal | NotEqual => const { &[over(SCALAR, ALIKE, Value(TRUTHS))] },
        Less | LessEqual | Greater | GreaterEqual => const { &[over(NUMBER, ALIKE, Value(TRUTHS))] },
        BitAnd | BitOr => const { &[over(INTEGER.or(LOGICAL), ALIKE, Value(T))] },
        BitXor => const { &[over(INTEGER, ALIKE, Value(T))] },
        ShiftLeft | ShiftRight => const { &[over(INTEGER, &[("e1", T), ("e2", Numeric(Either, Is(U32)))], Value(T))] },
    }
}

// ---- Constructors. A type that is written fixes `S`, and a matrix fixes `C` and `R` ----

#[rustfmt::skip]
pub(in crate::check) const SCALAR_CONSTRUCTOR: &[Overload] = &[
    over(SCALAR, &[("e", Numeric(Single, Among(SCALAR)))], Value(S)),
];

#[rustfmt::skip]
pub(in crate::check) const VECTOR_CONSTRUCTORS: [&[Overload]; 3] = [
    &[
        over(SCALAR, &[("e1", S), ("e2", S)], Value(VEC2)),
        over(SCALAR, &[("e", S)], Value(VEC2)),
        over(SCALAR, &[("e", VEC2)], Value(VEC2)),
        over(SCALAR, &[("e", Numeric(Vector(Of(2)), Among(SCALAR)))], Value(VEC2)),
    ],
    &[
        over(SCALAR, &[("e1", S), ("e2", S), ("e3", S)], Value(VEC3)),
        over(SCALAR, &[("v", VEC2), ("e", S)], Value(VEC3)),
        over(SCALAR, &[("e", S), ("v", VEC2)], Value(VEC3)),
        over(SCALAR, &[("e", S)], Value(VEC3)),
        over(SCALAR, &[("e", VEC3)], Value(VEC3)),
        over(SCALAR, &[("e", Numeric(Vector(Of(3)), Among(SCALAR)))], Value(VEC3)),
    ],
    &[
        over(SCALAR, &[("e1", S), ("e2", S), ("e3", S), ("e4", S)], Value(VEC4)),
        over(SCALAR, &[("v", VEC2), ("e1", S), ("e2", S)], Value(VEC4)),
        over(SCALAR, &[("e1", S), ("v", VEC2), ("e2", S)], Value(VEC4)),
        over(SCALAR, &[("e1", S), ("e2", S), ("v", VEC2)], Value(VEC4)),
        over(SCALAR, &[("v", VEC3), ("e", S)], Value(VEC4)),
        over(SCALAR, &[("v1", VEC2), ("v2", VEC2)], Value(VEC4)),
        over(SCALAR, &[("e", S), ("v", VEC3)], Value(VEC4)),
        over(SCALAR, &[("e", S)], Value(VEC4)),
        over(SCALAR, &[("e", VEC4)], Value(VEC4)),
        over(SCALAR, &[("e", Numeric(Vector(Of(4)), Among(SCALAR)))], Value(VEC4)),
    ],
];

#[rustfmt::skip]
pub(in crate::check) const MATRIX_CONSTRUCTOR: &[Overload] = &[
    over(FLOAT, &[("column", COLUMN)], Value(MAT)).repeated(Repeat::Columns),
    over(FLOAT, &[("e", S)], Value(MAT)).repeated(Repeat::Elements),
    over(FLOAT, &[("e", MAT)], Value(MAT)),
    over(FLOAT, &[("e", Numeric(Matrix(C, R), Among(FLOAT)))], Value(MAT)),
];

// ---- Built-in functions ----

const SAMPLER: Parameter = ("s", Named("sampler"));
const COMPARER: Parameter = ("s", Named("sampler_comparison"));
const PLACE: Pattern = Numeric(Coordinates, Is(F32));
const COORDS: Parameter = ("coords", PLACE);
const TEXEL_COORDS: Parameter = ("coords", Numeric(Coordinates, Among(INDEX)));
const LAYER: Parameter = ("array_index", INT_OR_UINT);
const OFFSET: Parameter = ("offset", Numeric(Coordinates, Is(I32)));
const COMPONENT: Parameter = ("component", INT_OR_UINT);
const MIP: Parameter = ("level", INT_OR_UINT);
const LEVEL: Parameter = ("level", REAL);
const BIAS: Parameter = ("bias", REAL);
const DEPTH_REF: Parameter = ("depth_ref", REAL);
const DDX: Parameter = ("ddx", PLACE);
const DDY: Parameter = ("ddy", PLACE);
const CHANNELS: Pattern = Numeric(Vector(Of(4)), Channel);

const MIPPED: &[TextureKind] = &[
    D1,
    D2,
    D2Array,
    D3,
    Cube,
    CubeArray,
    Depth,
    DepthArray,
    DepthCube,
    DepthCubeArray,
];
const UNMIPPED: &[TextureKind] = &[
    Multisampled,
    DepthMultisampled,
    External,
    Storage1d,
    Storage2d,
    Storage2dArray,
    Storage3d,
    TexelBuffer,
];
const STORAGE: &[TextureKind] = &[Storage2d, Storage1d, Storage3d, TexelBuffer];

const fn queried(kinds: &'static [TextureKind]) -> Parameter {
    ("t", Texture(kinds, Query))
}

const fn filtered(kinds: &'static [TextureKind]) -> Parameter {
    ("t", Texture(kinds, Filter))
}

const ANYWHERE: &[Space] = Space::ALL;
const ATOM: Parameter = (
    "atomic_ptr",
    Pointer(&[Storage, Workgroup], Pointee::Atomic),
);
const BUFFER: Parameter = (
    "p",
    Pointer(&[Storage, Uniform, Workgroup], Pointee::Buffer),
);
const QUERY: Parameter = ("query", Pointer(&[Function], Pointee::Named("ray_query")));
const HIT: Parameter = ("hit", Pointer(&[Function], Pointee::Named("hit_object")));
const SCENE: Parameter = ("scene", Named("acceleration_structure"));
const RAY: Parameter = ("ray", Named("RayDesc"));
const MEMORY: Parameter = ("p", Pointer(ANYWHERE, Pointee::Any));

/// Names, what those functions do beyond giving a value, and their overloads.
#[rustfmt::skip]
pub(in crate::check) static FUNCTIONS: &[(&str, Effect, &[Overload])] = &[
    ("bitcast", Const, &[
        only(&[("e", Numeric(Either, Among(Scalars::of(&[AbstractInt]))))], Template).templated(Numeric(Either, Is(U32))),
        over(WIDTH_32, &[("e", Numeric(Either, Among(WIDTH_32)))], Template).templated(T),
        over(WIDTH_16, &[("e", Numeric(Either, Among(WIDTH_16)))], Template).templated(T),
        over(WIDTH_64, &[("e", Numeric(Either, Among(WIDTH_64)))], Template).templated(T),
        over(WIDTH_32, &[("e", vec(2, F16))], Template).templated(S),
        over(WIDTH_32, &[("e", vec(4, F16))], Template).templated(VEC2),
        over(WIDTH_32, &[("e", S)], Template).templated(vec(2, F16)),
        over(WIDTH_32, &[("e", VEC2)], Template).templated(vec(4, F16)),
    ]),
    ("all any", Const, &[over(LOGICAL, &[("e", T)], Value(S))]),
    ("select", Const, &[
        over(SCALAR, &[("f", T), ("t", T), ("cond", TRUTH)], Value(T)),
        over(SCALAR, &[("f", VEC), ("t", VEC), ("cond", TRUTHS)], Value(VEC)),
    ]),
    ("arrayLength", Runtime, &[only(&[("p", Pointer(ANYWHERE, Pointee::RuntimeArray))], Value(UINT))]),

    // Numbers
    ("abs", Const, &[over(NUMBER, &[("e", T)], Value(T))]),
    ("sign", Const, &[over(SIGNED, &[("e", T)], Value(T))]),
    ("max min", Const, &[over(NUMBER, &[("e1", T), ("e2", T)], Value(T))]),
    ("clamp", Const, &[over(NUMBER, &[("e", T), ("low", T), ("high", T)], Value(T))]),
    ("acos acosh asin asinh atan atanh ceil cos cosh degrees exp exp2 floor fract inverseSqrt log log2 \
      radians round saturate sin sinh sqrt tan tanh trunc", Const, &[over(FLOAT, &[("e", T)], Value(T))]),
    ("atan2", Const, &[over(FLOAT, &[("y", T), ("x", T)], Value(T))]),
    ("pow", Const, &[over(FLOAT, &[("e1", T), ("e2", T)], Value(T))]),
    ("step", Const, &[over(FLOAT, &[("edge", T), ("x", T)], Value(T))]),
    ("smoothstep", Const, &[over(FLOAT, &[("edge0", T), ("edge1", T), ("x", T)], Value(T))]),
    ("fma", Const, &[over(FLOAT, &[("e1", T), ("e2", T), ("e3", T)], Value(T))]),
    ("mix", Const, &[
        over(FLOAT, &[("e1", T), ("e2", T), ("e3", T)], Value(T)),
        over(FLOAT, &[("e1", VEC), ("e2", VEC), ("e3", S)], Value(VEC)),
    ]),
    ("frexp", Const, &[over(FLOAT, &[("e", T)], Returns::Frexp)]),
    ("modf", Const, &[over(FLOAT, &[("e", T)], Returns::Modf)]),
    ("ldexp", Const, &[over(FLOAT, &[("e1", T), ("e2", Numeric(Either, Among(Scalars::of(&[AbstractInt, I32]))))], Value(T))]),
    ("quantizeToF16", Const, &[over(Scalars::of(&[F32]), &[("e", T)], Value(T))]),
    ("length", Const, &[over(FLOAT, &[("e", T)], Value(S))]),
    ("distance", Const, &[over(FLOAT, &[("e1", T), ("e2", T)], Value(S))]),
    ("dot", Const, &[over(NUMBER, &[("e1", VEC), ("e2", VEC)], Value(S))]),
    ("cross", Const, &[over(FLOAT, &[("a", VEC3), ("b", VEC3)], Value(VEC3))]),
    ("normalize", Const, &[over(FLOAT, &[("e", VEC)], Value(VEC))]),
    ("faceForward", Const, &[over(FLOAT, &[("e1", VEC), ("e2", VEC), ("e3", VEC)], Value(VEC))]),
    ("reflect", Const, &[over(FLOAT, &[("e1", VEC), ("e2", VEC)], Value(VEC))]),
    ("refract", Const, &[over(FLOAT, &[("e1", VEC), ("e2", VEC), ("e3", S)], Value(VEC))]),
    ("determinant", Const, &[over(FLOAT, &[("e", Numeric(Matrix(C, C), Leaf::S))], Value(S))]),
    ("transpose", Const, &[over(FLOAT, &[("e", MAT)], Value(Numeric(Matrix(R, C), Leaf::S)))]),
    ("countLeadingZeros countOneBits countTrailingZeros firstLeadingBit firstTrailingBit reverseBits", Const,
        &[over(BITS, &[("e", T)], Value(T))]),
    ("extractBits", Const, &[over(BITS, &[("e", T), ("offset", UINT), ("count", UINT)], Value(T))]),
    ("insertBits", Const, &[over(BITS, &[("e", T), ("newbits", T), ("offset", UINT), ("count", UINT)], Value(T))]),
    ("dot4U8Packed", Const, &[only(&[("e1", UINT), ("e2", UINT)], Value(UINT))]),
    ("dot4I8Packed", Const, &[only(&[("e1", UINT), ("e2", UINT)], Value(Numeric(Single, Is(I32))))]),

    // Derivatives
    ("dpdx dpdxCoarse dpdxFine dpdy dpdyCoarse dpdyFine fwidth fwidthCoarse fwidthFine", Runtime,
        &[over(Scalars::of(&[F32]), &[("e", T)], Value(T))]),

    // Textures
    ("textureDimensions", Runtime, &[
        only(&[queried(MIPPED)], Returns::Dimensions),
        only(&[queried(MIPPED), MIP], Returns::Dimensions),
        only(&[queried(UNMIPPED)], Returns::Dimensions),
    ]),
    ("textureGather", Runtime, &[
        only(&[COMPONENT, queried(&[D2, Cube]), SAMPLER, COORDS], Value(CHANNELS)),
        only(&[COMPONENT, queried(&[D2]), SAMPLER, COORDS, OFFSET], Value(CHANNELS)),
        only(&[COMPONENT, queried(&[D2Array, CubeArray]), SAMPLER, COORDS, LAYER], Value(CHANNELS)),
        only(&[COMPONENT, queried(&[D2Array]), SAMPLER, COORDS, LAYER, OFFSET], Value(CHANNELS)),
        only(&[queried(&[Depth, DepthCube]), SAMPLER, COORDS], Value(CHANNELS)),
        only(&[queried(&[Depth]), SAMPLER, COORDS, OFFSET], Value(CHANNELS)),
        only(&[queried(&[DepthArray, DepthCubeArray]), SAMPLER, COORDS, LAYER], Value(CHANNELS)),
        only(&[queried(&[DepthArray]), SAMPLER, COORDS, LAYER, OFFSET], Value(CHANNELS)),
    ]),
    ("textureGatherCompare", Runtime, &[
        only(&[queried(&[Depth, DepthCube]), COMPARER, COORDS, DEPTH_REF], Value(CHANNELS)),
        only(&[queried(&[Depth]), COMPARER, COORDS, DEPTH_REF, OFFSET], Value(CHANNELS)),
        only(&[queried(&[DepthArray, DepthCubeArray]), COMPARER, COORDS, LAYER, DEPTH_REF], Value(CHANNELS)),
        only(&[queried(&[DepthArray]), COMPARER, COORDS, LAYER, DEPTH_REF, OFFSET], Value(CHANNELS)),
    ]),
    ("textureLoad", Runtime, &[
        only(&[queried(&[D2, D1, D3, Depth]), TEXEL_COORDS, MIP], Texel),
        only(&[queried(&[D2Array, DepthArray]), TEXEL_COORDS, LAYER, MIP], Texel),
        only(&[queried(&[Multisampled, DepthMultisampled]), TEXEL_COORDS, ("sample_index", INT_OR_UINT)], Texel),
        only(&[queried(&[External]), TEXEL_COORDS], Texel),
        only(&[("t", Texture(STORAGE, Read)), TEXEL_COORDS], Texel),
        only(&[("t", Texture(&[Storage2dArray], Read)), TEXEL_COORDS, LAYER], Texel),
    ]),
    ("textureNumLayers", Runtime, &[
        only(&[queried(&[D2Array, CubeArray, DepthArray, DepthCubeArray, Storage2dArray])], Value(UINT)),
    ]),
    ("textureNumLevels", Runtime, &[only(&[queried(MIPPED)], Value(UINT))]),
    ("textureNumSamples", Runtime, &[only(&[queried(&[Multisampled, DepthMultisampled])], Value(UINT))]),
    ("textureSample", Runtime, &[
        only(&[filtered(&[D2, D1, D3, Cube, Depth, DepthCube]), SAMPLER, COORDS], Texel),
        only(&[filtered(&[D2, D3, Depth]), SAMPLER, COORDS, OFFSET], Texel),
        only(&[filtered(&[D2Array, CubeArray, DepthArray, DepthCubeArray]), SAMPLER, COORDS, LAYER], Texel),
        only(&[filtered(&[D2Array, DepthArray]), SAMPLER, COORDS, LAYER, OFFSET], Texel),
    ]),
    ("textureSampleBias", Runtime, &[
        only(&[filtered(&[D2, D3, Cube]), SAMPLER, COORDS, BIAS], Texel),
        only(&[filtered(&[D2, D3]), SAMPLER, COORDS, BIAS, OFFSET], Texel),
        only(&[filtered(&[D2Array, CubeArray]), SAMPLER, COORDS, LAYER, BIAS], Texel),
        only(&[filtered(&[D2Array]), SAMPLER, COORDS, LAYER, BIAS, OFFSET], Texel),
    ]),
    ("textureSampleCompare textureSampleCompareLevel", Runtime, &[
        only(&[queried(&[Depth, DepthCube]), COMPARER, COORDS, DEPTH_REF], Texel),
        only(&[queried(&[Depth]), COMPARER, COORDS, DEPTH_REF, OFFSET], Texel),
        only(&[queried(&[DepthArray, DepthCubeArray]), COMPARER, COORDS, LAYER, DEPTH_REF], Texel),
        only(&[queried(&[DepthArray]), COMPARER, COORDS, LAYER, DEPTH_REF, OFFSET], Texel),
    ]),
    ("textureSampleGrad", Runtime, &[
        only(&[filtered(&[D2, D3, Cube]), SAMPLER, COORDS, DDX, DDY], Texel),
        only(&[filtered(&[D2, D3]), SAMPLER, COORDS, DDX, DDY, OFFSET], Texel),
        only(&[filtered(&[D2Array, CubeArray]), SAMPLER, COORDS, LAYER, DDX, DDY], Texel),
        only(&[filtered(&[D2Array]), SAMPLER, COORDS, LAYER, DDX, DDY, OFFSET], Texel),
    ]),
    ("textureSampleLevel", Runtime, &[
        only(&[filtered(&[D2, D1, D3, Cube]), SAMPLER, COORDS, LEVEL], Texel),
        only(&[filtered(&[D2, D3]), SAMPLER, COORDS, LEVEL, OFFSET], Texel),
        only(&[filtered(&[D2Array, CubeArray]), SAMPLER, COORDS, LAYER, LEVEL], Texel),
        only(&[filtered(&[D2Array]), SAMPLER, COORDS, LAYER, LEVEL, OFFSET], Texel),
        only(&[queried(&[Depth, DepthCube]), SAMPLER, COORDS, MIP], Texel),
        only(&[queried(&[Depth]), SAMPLER, COORDS, MIP, OFFSET], Texel),
        only(&[queried(&[DepthArray, DepthCubeArray]), SAMPLER, COORDS, LAYER, MIP], Texel),
        only(&[queried(&[DepthArray]), SAMPLER, COORDS, LAYER, MIP, OFFSET], Texel),
    ]),
    ("textureSampleBaseClampToEdge", Runtime, &[only(&[filtered(&[D2, External]), SAMPLER, COORDS], Texel)]),
    ("textureStore", Runtime, &[
        only(&[("t", Texture(STORAGE, Write)), TEXEL_COORDS, ("value", CHANNELS)], Nothing),
        only(&[("t", Texture(&[Storage2dArray], Write)), TEXEL_COORDS, LAYER, ("value", CHANNELS)], Nothing),
    ]),

    // Atomics. Those on 64 bits and on `f32` are wgpu's.
    ("atomicLoad", Reads, &[over(ATOMIC_OR_F32, &[ATOM], Value(S))]),
    ("atomicStore", Writes, &[over(ATOMIC_OR_F32, &[ATOM, ("v", S)], Nothing)]),
    ("atomicAdd atomicSub atomicExchange", Updates, &[over(ATOMIC_OR_F32, &[ATOM, ("v", S)], Value(S))]),
    ("atomicMax atomicMin atomicAnd atomicOr atomicXor", Updates, &[over(ATOMIC, &[ATOM, ("v", S)], Value(S))]),
    ("atomicCompareExchangeWeak", Updates, &[over(ATOMIC, &[ATOM, ("cmp", S), ("v", S)], Returns::Exchanged)]),
    ("atomicStoreMin atomicStoreMax", Updates, &[
        only(&[("atomic_ptr", Pointer(&[Storage], Pointee::AtomicPair)), ("v", vec(2, U32))], Nothing),
    ]),

    // Packing
    ("pack4x8snorm pack4x8unorm", Const, &[only(&[("e", vec(4, F32))], Value(UINT))]),
    ("pack4xI8 pack4xI8Clamp", Const, &[only(&[("e", vec(4, I32))], Value(UINT))]),
    ("pack4xU8 pack4xU8Clamp", Const, &[only(&[("e", vec(4, U32))], Value(UINT))]),
    ("pack2x16snorm pack2x16unorm pack2x16float", Const, &[only(&[("e", vec(2, F32))], Value(UINT))]),
    ("unpack4x8snorm unpack4x8unorm", Const, &[only(&[("e", UINT)], Value(vec(4, F32)))]),
    ("unpack4xI8", Const, &[only(&[("e", UINT)], Value(vec(4, I32)))]),
    ("unpack4xU8", Const, &[only(&[("e", UINT)], Value(vec(4, U32)))]),
    ("unpack2x16snorm unpack2x16unorm unpack2x16float", Const, &[only(&[("e", UINT)], Value(vec(2, F32)))]),

    // Synchronization. `subgroupBarrier` is wgpu's.
    ("storageBarrier textureBarrier workgroupBarrier subgroupBarrier", Runtime, &[only(&[], Nothing)]),
    ("workgroupUniformLoad", Reads, &[
        only(&[("p", Pointer(&[Workgroup], Pointee::Constructible))], Returns::Pointee),
        over(ATOMIC_OR_F32, &[("p", Pointer(&[Workgroup], Pointee::Atomic))], Value(S)),
    ]),

    // Subgroups and quads. `subgroupBallot()` is wgpu's.
    ("subgroupAdd subgroupExclusiveAdd subgroupInclusiveAdd subgroupMul subgroupExclusiveMul subgroupInclusiveMul \
      subgroupMax subgroupMin subgroupBroadcastFirst quadSwapDiagonal quadSwapX quadSwapY", Runtime,
        &[over(NUMBER, &[("e", T)], Value(T))]),
    ("subgroupAnd subgroupOr subgroupXor", Runtime, &[over(BITS, &[("e", T)], Value(T))]),
    ("subgroupAll subgroupAny", Runtime, &[only(&[("e", TRUTH)], Value(TRUTH))]),
    ("subgroupBallot", Runtime, &[only(&[("pred", TRUTH)], Value(vec(4, U32))), only(&[], Value(vec(4, U32)))]),
    ("subgroupElect", Runtime, &[only(&[], Value(TRUTH))]),
    ("subgroupBroadcast subgroupShuffle quadBroadcast", Runtime, &[over(NUMBER, &[("e", T), ("id", INT_OR_UINT)], Value(T))]),
    ("subgroupShuffleDown subgroupShuffleUp", Runtime, &[over(NUMBER, &[("e", T), ("delta", UINT)], Value(T))]),
    ("subgroupShuffleXor", Runtime, &[over(NUMBER, &[("e", T), ("mask", UINT)], Value(T))]),

    // Buffer views
    ("bufferView", Runtime, &[only(&[BUFFER, ("offset", INT_OR_UINT)], Returns::View).templated(Any)]),
    ("bufferArrayView", Runtime, &[
        only(&[BUFFER, ("offset", INT_OR_UINT), ("size", INT_OR_UINT)], Returns::View).templated(Any),
    ]),
    ("bufferLength", Runtime, &[only(&[BUFFER], Value(UINT))]),

    // wgpu: atomics on textures, ray queries, ray pipelines, cooperative matrices and printing
    ("textureAtomicAdd textureAtomicAnd textureAtomicMax textureAtomicMin textureAtomicOr textureAtomicXor", Runtime, &[
        only(&[("t", Texture(STORAGE, Write)), TEXEL_COORDS, ("value", Numeric(Single, Channel))], Nothing),
        only(&[("t", Texture(&[Storage2dArray], Write)), TEXEL_COORDS, LAYER, ("value", Numeric(Single, Channel))], Nothing),
    ]),
    ("rayQueryInitialize", Updates, &[only(&[QUERY, SCENE, RAY], Nothing)]),
    ("rayQueryProceed", Updates, &[only(&[QUERY], Value(TRUTH))]),
    ("rayQueryGenerateIntersection", Updates, &[only(&[QUERY, ("t", REAL)], Nothing)]),
    ("rayQueryConfirmIntersection rayQueryTerminate", Updates, &[only(&[QUERY], Nothing)]),
    ("rayQueryGetCandidateIntersection rayQueryGetCommittedIntersection", Reads, &[only(&[QUERY], Returns::Intersection)]),
    ("getCandidateHitVertexPositions getCommittedHitVertexPositions", Reads, &[only(&[QUERY], Returns::Positions)]),
    ("traceRay", Updates, &[only(&[SCENE, RAY, MEMORY], Nothing)]),
    ("hitObjectTraceRay", Updates, &[only(&[HIT, SCENE, RAY, MEMORY], Nothing)]),
    ("hitObjectRecordMiss", Updates, &[only(&[HIT, RAY], Nothing)]),
    ("hitObjectRecordFromQuery", Updates, &[only(&[HIT, QUERY], Nothing)]),
    ("hitObjectRecordEmpty", Updates, &[only(&[HIT], Nothing)]),
    ("hitObjectExecuteShader", Updates, &[only(&[HIT, MEMORY], Nothing)]),
    ("hitObjectIsEmpty hitObjectIsHit hitObjectIsMiss", Reads, &[only(&[HIT], Value(TRUTH))]),
    ("hitObjectGetIntersection", Reads, &[only(&[HIT], Returns::Intersection)]),
    ("reorderThread", Runtime, &[
        only(&[HIT], Nothing),
        only(&[("hint", UINT), ("bits", UINT)], Nothing),
        only(&[HIT, ("hint", UINT), ("bits", UINT)], Nothing),
    ]),
    ("coopLoad coopLoadT", Reads, &[
        only(&[MEMORY], Template).templated(Cooperative),
        only(&[MEMORY, ("stride", INT_OR_UINT)], Template).templated(Cooperative),
    ]),
    ("coopStore coopStoreT", Updates, &[
        only(&[("m", Cooperative), MEMORY], Nothing),
        only(&[("m", Cooperative), MEMORY, ("stride", INT_OR_UINT)], Nothing),
    ]),
    ("coopMultiplyAdd", Runtime, &[only(&[("a", Cooperative), ("b", Cooperative), ("c", Cooperative)], Argument(2))]),
    ("debugPrintf print", Runtime, &[only(&[("e", Any)], Nothing).repeated(Repeat::Freely)]),

    // Chromium: subgroup matrices, whose loads and stores still change from release to release
    ("subgroupMatrixLoad", Reads, &[only(&[MEMORY, ("e", Any)], Template).repeated(Repeat::Freely).templated(Cooperative)]),
    ("subgroupMatrixStore", Updates, &[
        only(&[MEMORY, ("e", Any)], Nothing).repeated(Repeat::Freely),
        only(&[MEMORY, ("e", Any)], Nothing).repeated(Repeat::Freely).templated(Any),
    ]),
    ("subgroupMatrixMultiply", Runtime, &[only(&[("left", Cooperative), ("right", Cooperative)], Returns::Unknown).templated(Any)]),
    ("subgroupMatrixMultiplyAccumulate", Runtime, &[
        only(&[("left", Cooperative), ("right", Cooperative), ("acc", Cooperative)], Argument(2)),
    ]),
    ("subgroupMatrixScalarAdd subgroupMatrixScalarSubtract subgroupMatrixScalarMultiply", Runtime,
        &[over(NUMBER, &[("m", Cooperative), ("e", S)], Argument(0))]),
];
