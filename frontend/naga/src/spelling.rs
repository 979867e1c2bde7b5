//! What WGSL calls the things in naga's IR. What WGSL lacks has the name that naga's front end gives
//! it, or one in the same style.

use std::borrow::Cow;

use naga::common::wgsl::{ToWgsl, TryToWgsl};
use naga::{
    AddressSpace, ArraySize, AtomicFunction, Barrier, BinaryOperator, BuiltIn, CollectiveOperation,
    DerivativeAxis, DerivativeControl, Expression as E, GatherMode, Handle, HitObjectFunction,
    ImageClass, ImageQuery, Interpolation, RayPipelineFunction, RelationalFunction, SampleLevel,
    Sampling, Scalar, ScalarKind, Statement as S, StorageAccess, Type, TypeInner, UnaryOperator,
};
use shadelog_facts::{Access, Space};

/// The built-in function that an expression calls.
pub(crate) fn expression_builtin(expression: &E) -> Option<Cow<'static, str>> {
    let candidate = |committed| if committed { "Committed" } else { "Candidate" };
    Some(match *expression {
        E::Math { fun, .. } => fun
            .try_to_wgsl()
            .map_or_else(|| format!("{fun:?}").to_lowercase().into(), Cow::from),
        E::Relational { fun, .. } => match fun {
            RelationalFunction::All => "all".into(),
            RelationalFunction::Any => "any".into(),
            RelationalFunction::IsNan => "isNan".into(),
            RelationalFunction::IsInf => "isInf".into(),
        },
        E::Derivative { axis, ctrl, .. } => {
            let axis = match axis {
                DerivativeAxis::X => "dpdx",
                DerivativeAxis::Y => "dpdy",
                DerivativeAxis::Width => "fwidth",
            };
            match ctrl {
                DerivativeControl::None => axis.into(),
                DerivativeControl::Coarse | DerivativeControl::Fine => {
                    format!("{axis}{ctrl:?}").into()
                }
            }
        }
        E::ImageSample {
            gather,
            level,
            depth_ref,
            clamp_to_edge,
            ..
        } => match (gather, depth_ref, level) {
            (Some(_), Some(_), _) => "textureGatherCompare",
            (Some(_), None, _) => "textureGather",
            (None, Some(_), SampleLevel::Auto | SampleLevel::Bias(_)) => "textureSampleCompare",
            (None, Some(_), _) => "textureSampleCompareLevel",
            (None, None, SampleLevel::Auto) => "textureSample",
            (None, None, SampleLevel::Bias(_)) => "textureSampleBias",
            (None, None, SampleLevel::Gradient { .. }) => "textureSampleGrad",
            (None, None, SampleLevel::Zero) if clamp_to_edge => "textureSampleBaseClampToEdge",
            (None, None, SampleLevel::Zero | SampleLevel::Exact(_)) => "textureSampleLevel",
        }
        .into(),
        E::ImageQuery {
            query: ImageQuery::Size { .. },
            ..
        } => "textureDimensions".into(),
        E::ImageQuery { query, .. } => format!("texture{query:?}").into(),
        E::ImageLoad { .. } => "textureLoad".into(),
        E::Select { .. } => "select".into(),
        E::Bitcast { .. } => "bitcast".into(),
        E::ArrayLength(_) => "arrayLength".into(),
        E::RayQueryVertexPositions { committed, .. } => {
            format!("get{}HitVertexPositions", candidate(committed)).into()
        }
        E::RayQueryGetIntersection { committed, .. } => {
            format!("rayQueryGet{}Intersection", candidate(committed)).into()
        }
        E::HitObjectQuery {
            query: naga::HitObjectQuery::Intersection,
            ..
        } => "hitObjectGetIntersection".into(),
        E::HitObjectQuery { query, .. } => format!("hitObject{query:?}").into(),
        E::CooperativeLoad { data, .. } => if data.row_major {
            "coopLoadT"
        } else {
            "coopLoad"
        }
        .into(),
        E::CooperativeMultiplyAdd { .. } => "coopMultiplyAdd".into(),
        E::Literal(_)
        | E::Constant(_)
        | E::Override(_)
        | E::ZeroValue(_)
        | E::Compose { .. }
        | E::Access { .. }
        | E::AccessIndex { .. }
        | E::Splat { .. }
        | E::Swizzle { .. }
        | E::FunctionArgument(_)
        | E::GlobalVariable(_)
        | E::LocalVariable(_)
        | E::Load { .. }
        | E::Unary { .. }
        | E::Binary { .. }
        | E::As { .. }
        | E::CallResult(_)
        | E::AtomicResult { .. }
        | E::WorkGroupUniformLoadResult { .. }
        | E::RayQueryProceedResult
        | E::SubgroupBallotResult
        | E::SubgroupOperationResult { .. } => return None,
    })
}

/// The built-in function that a statement calls.
pub(crate) fn statement_builtin(statement: &S) -> Option<Cow<'static, str>> {
    Some(match statement {
        S::ControlBarrier(flags) => match *flags {
            Barrier::SUB_GROUP => "subgroupBarrier",
            Barrier::STORAGE => "storageBarrier",
            Barrier::TEXTURE => "textureBarrier",
            _ => "workgroupBarrier",
        }
        .into(),
        S::MemoryBarrier(_) => "memoryBarrier".into(),
        S::ImageStore { .. } => "textureStore".into(),
        S::Atomic { fun, .. } => format!("atomic{}", atomic(fun)).into(),
        S::ImageAtomic { fun, .. } => format!("textureAtomic{}", atomic(fun)).into(),
        S::WorkGroupUniformLoad { .. } => "workgroupUniformLoad".into(),
        S::SubgroupBallot { .. } => "subgroupBallot".into(),
        S::SubgroupBallotFindBit { order, .. } => format!("subgroupBallotFind{order:?}").into(),
        S::SubgroupGather {
            mode: GatherMode::QuadSwap(direction),
            ..
        } => format!("quadSwap{direction:?}").into(),
        S::SubgroupGather {
            mode: GatherMode::QuadBroadcast(_),
            ..
        } => "quadBroadcast".into(),
        S::SubgroupGather { mode, .. } => format!("subgroup{}", variant(mode)).into(),
        S::SubgroupCollectiveOperation {
            op, collective_op, ..
        } => match collective_op {
            CollectiveOperation::Reduce => format!("subgroup{op:?}"),
            CollectiveOperation::InclusiveScan => format!("subgroupInclusive{op:?}"),
            CollectiveOperation::ExclusiveScan => format!("subgroupExclusive{op:?}"),
        }
        .into(),
        S::RayQuery { fun, .. } => format!("rayQuery{}", variant(fun)).into(),
        S::RayPipelineFunction(RayPipelineFunction::TraceRay { .. }) => "traceRay".into(),
        S::RayPipelineFunction(RayPipelineFunction::ReorderThread { .. })
        | S::HitObject {
            fun: HitObjectFunction::Reorder { .. },
            ..
        } => "reorderThread".into(),
        S::HitObject { fun, .. } => format!("hitObject{}", variant(fun)).into(),
        S::CooperativeStore { data, .. } => if data.row_major {
            "coopStoreT"
        } else {
            "coopStore"
        }
        .into(),
        S::DebugPrintf { .. } => "debugPrintf".into(),
        S::Emit(_)
        | S::Block(_)
        | S::If { .. }
        | S::Switch { .. }
        | S::Loop { .. }
        | S::Break
        | S::Continue
        | S::Return { .. }
        | S::Kill
        | S::Store { .. }
        | S::Call { .. } => return None,
    })
}

fn atomic(fun: &AtomicFunction) -> &'static str {
    match fun {
        AtomicFunction::Add => "Add",
        AtomicFunction::Subtract => "Sub",
        AtomicFunction::And => "And",
        AtomicFunction::ExclusiveOr => "Xor",
        AtomicFunction::InclusiveOr => "Or",
        AtomicFunction::Min => "Min",
        AtomicFunction::Max => "Max",
        AtomicFunction::Exchange { compare: None } => "Exchange",
        AtomicFunction::Exchange { compare: Some(_) } => "CompareExchangeWeak",
    }
}

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}")
        .chars()
        .take_while(char::is_ascii_alphanumeric)
        .collect()
}

pub(crate) fn builtin_value(builtin: BuiltIn) -> &'static str {
    builtin.try_to_wgsl().unwrap_or(match builtin {
        BuiltIn::BaseInstance => "base_instance",
        BuiltIn::BaseVertex => "base_vertex",
        BuiltIn::CullDistance => "cull_distance",
        BuiltIn::PointSize => "point_size",
        BuiltIn::PointCoord => "point_coord",
        BuiltIn::WorkGroupSize => "workgroup_size",
        _ => "other",
    })
}

/// The two arguments of `@interpolate`, with their defaults.
pub(crate) fn interpolation(
    kind: Option<Interpolation>,
    sampling: Option<Sampling>,
) -> [&'static str; 2] {
    let kind = kind.unwrap_or(Interpolation::Perspective);
    let sampling = sampling.unwrap_or(match kind {
        Interpolation::Flat => Sampling::First,
        _ => Sampling::Center,
    });
    [kind.to_wgsl(), sampling.to_wgsl()]
}

pub(crate) fn unary(op: UnaryOperator) -> &'static str {
    match op {
        UnaryOperator::Negate => "-",
        UnaryOperator::LogicalNot => "!",
        UnaryOperator::BitwiseNot => "~",
    }
}

pub(crate) fn binary(op: BinaryOperator) -> &'static str {
    use BinaryOperator as B;
    match op {
        B::Add => "+",
        B::Subtract => "-",
        B::Multiply => "*",
        B::Divide => "/",
        B::Modulo => "%",
        B::Equal => "==",
        B::NotEqual => "!=",
        B::Less => "<",
        B::LessEqual => "<=",
        B::Greater => ">",
        B::GreaterEqual => ">=",
        B::And => "&",
        B::ExclusiveOr => "^",
        B::InclusiveOr => "|",
        B::LogicalAnd => "&&",
        B::LogicalOr => "||",
        B::ShiftLeft => "<<",
        B::ShiftRight => ">>",
    }
}

/// An address space, and what may be done in it.
pub(crate) fn space(space: AddressSpace) -> (Space, Access) {
    match space {
        AddressSpace::Function => (Space::Function, Access::ReadWrite),
        AddressSpace::Private => (Space::Private, Access::ReadWrite),
        AddressSpace::WorkGroup => (Space::Workgroup, Access::ReadWrite),
        AddressSpace::Uniform => (Space::Uniform, Access::Read),
        AddressSpace::Storage { access: flags } => (Space::Storage, access(flags)),
        AddressSpace::Handle => (Space::Handle, Access::Read),
        AddressSpace::Immediate => (Space::Immediate, Access::Read),
        AddressSpace::TaskPayload | AddressSpace::RayPayload | AddressSpace::IncomingRayPayload => {
            (Space::Other, Access::ReadWrite)
        }
    }
}

pub(crate) fn access(flags: StorageAccess) -> Access {
    match flags {
        StorageAccess::STORE => Access::Write,
        _ if flags.intersects(StorageAccess::STORE | StorageAccess::ATOMIC) => Access::ReadWrite,
        _ => Access::Read,
    }
}

/// A type, with `base` for the type within it and `length` for the override that sizes it.
pub(crate) fn ty(
    inner: &TypeInner,
    base: impl Fn(Handle<Type>) -> String,
    length: impl Fn(Handle<naga::Override>) -> String,
) -> String {
    let size = |size| match size {
        ArraySize::Constant(count) => format!(", {count}"),
        ArraySize::Pending(value) => format!(", {}", length(value)),
        ArraySize::Dynamic => String::new(),
    };
    let pointer = |within, pointee: String| match space(within) {
        (Space::Storage, access) => format!("ptr<storage, {pointee}, {}>", access.word()),
        (space, _) => format!("ptr<{}, {pointee}>", space.word()),
    };
    let vector = |size: naga::VectorSize, of| format!("vec{}<{}>", size as u8, scalar(of));
    match *inner {
        TypeInner::Scalar(of) => scalar(of),
        TypeInner::Vector { size, scalar: of } => vector(size, of),
        TypeInner::Matrix {
            columns,
            rows,
            scalar: of,
        } => format!("mat{}x{}<{}>", columns as u8, rows as u8, scalar(of)),
        TypeInner::CooperativeMatrix {
            columns,
            rows,
            scalar: of,
            role,
        } => {
            format!(
                "coop_mat{}x{}<{}, {role:?}>",
                columns as u8,
                rows as u8,
                scalar(of)
            )
        }
        TypeInner::Atomic(of) => format!("atomic<{}>", scalar(of)),
        TypeInner::Pointer {
            base: pointee,
            space,
        } => pointer(space, base(pointee)),
        TypeInner::ValuePointer {
            size,
            scalar: of,
            space,
        } => pointer(
            space,
            size.map_or_else(|| scalar(of), |size| vector(size, of)),
        ),
        TypeInner::Array {
            base: element,
            size: count,
            ..
        } => format!("array<{}{}>", base(element), size(count)),
        TypeInner::BindingArray {
            base: element,
            size: count,
        } => format!("binding_array<{}{}>", base(element), size(count)),
        TypeInner::Struct { .. } => "struct".into(),
        TypeInner::Image {
            dim,
            arrayed,
            class,
        } => texture(
            &format!("{}{}", dim.to_wgsl(), if arrayed { "_array" } else { "" }),
            class,
        ),
        TypeInner::Sampler { comparison: false } => "sampler".into(),
        TypeInner::Sampler { comparison: true } => "sampler_comparison".into(),
        TypeInner::AccelerationStructure { .. } => "acceleration_structure".into(),
        TypeInner::RayQuery { .. } => "ray_query".into(),
        TypeInner::HitObject => "hit_object".into(),
    }
}

fn texture(shape: &str, class: ImageClass) -> String {
    let samples = |multi| if multi { "multisampled_" } else { "" };
    match class {
        ImageClass::Sampled { kind, multi } => format!(
            "texture_{}{shape}<{}>",
            samples(multi),
            scalar(Scalar { kind, width: 4 })
        ),
        ImageClass::Depth { multi } => format!("texture_depth_{}{shape}", samples(multi)),
        ImageClass::External => "texture_external".into(),
        ImageClass::Storage {
            format,
            access: flags,
        } => {
            format!(
                "texture_storage_{shape}<{}, {}>",
                format.to_wgsl(),
                access(flags).word()
            )
        }
    }
}

fn scalar(Scalar { kind, width }: Scalar) -> String {
    let bits = 8 * u32::from(width);
    match kind {
        ScalarKind::Sint => format!("i{bits}"),
        ScalarKind::Uint => format!("u{bits}"),
        ScalarKind::Float => format!("f{bits}"),
        ScalarKind::Bool => "bool".into(),
        ScalarKind::AbstractInt => "abstract-int".into(),
        ScalarKind::AbstractFloat => "abstract-float".into(),
    }
}
