//! The named values of operands: their spelling, and the operands that follow them.

use rspirv::dr::Operand;
use rspirv::grammar::LogicalOperand;
use rspirv::spirv;

use super::{DebugKind, Kind};

/// The operands that the value `word` brings with it, or `None` if `kind` has no such value.
pub fn parameters(kind: Kind, word: u32) -> Option<Vec<LogicalOperand>> {
    if matches!(kind, Kind::OpenclDebuginfo100(_)) {
        return Some(Vec::new());
    }
    if !is_mask(kind) {
        return Some(operand(kind, word)?.additional_operands());
    }
    // One bit at a time, as the operands come in the order of their bits.
    bits(word).try_fold(Vec::new(), |mut all, bit| {
        all.extend(operand(kind, bit)?.additional_operands());
        Some(all)
    })
}

/// How assembly text spells `word`.
pub fn spell(kind: Kind, word: u32) -> String {
    if is_mask(kind) && word == 0 {
        return "None".into();
    }
    let name = match kind {
        Kind::OpenclDebuginfo100(_) => None,
        Kind::Dim => value_name(kind, word).map(|name| name["Dim".len()..].into()),
        _ if is_mask(kind) => {
            let names = bits(word).map(|bit| bit_name(kind, bit).map(camel_case));
            names.collect::<Option<Vec<_>>>().map(|all| all.join("|"))
        }
        _ => value_name(kind, word),
    };
    name.unwrap_or_else(|| word.to_string())
}

/// The value that assembly text spells as `text`.
pub fn parse(kind: Kind, text: &str) -> Option<u32> {
    let mask = |bit: &dyn Fn(&str) -> Option<u32>| {
        let value = |name| (stem(name) == "None").then_some(0).or_else(|| bit(name));
        text.split('|')
            .try_fold(0, |all, name| Some(all | value(name)?))
    };
    match kind {
        Kind::OpenclDebuginfo100(kind @ DebugKind::DebugInfoFlags) => mask(&|name| match name {
            "FlagIsPublic" => Some(3),
            _ => Some(1 << debug_value(kind, name.strip_prefix("Flag")?)?),
        }),
        Kind::OpenclDebuginfo100(kind) => debug_value(kind, text),
        Kind::Dim => value_named(kind, &format!("Dim{text}")),
        _ if is_mask(kind) => mask(&|name| {
            let spelled = |bit| bit_name(kind, bit).map(camel_case).unwrap_or_default();
            bits(u32::MAX).find(|&bit| {
                !stem(name).is_empty() && stem(&spelled(bit)).eq_ignore_ascii_case(stem(name))
            })
        }),
        _ => value_named(kind, text),
    }
}

const VENDORS: &str = "KHR EXT NV AMDX AMD INTEL ALTERA GOOGLE ARM QCOM";

/// `name` without its vendor's suffix, which changes when an extension is promoted.
pub fn stem(name: &str) -> &str {
    let mut vendors = VENDORS.split(' ');
    vendors.find_map(|v| name.strip_suffix(v)).unwrap_or(name)
}

/// Turns rspirv's `NON_PRIVATE_ELEMENT_ARM` back into `NonPrivateElementARM`.
fn camel_case(name: &str) -> String {
    let words = name.split('_').filter(|word| !word.is_empty());
    let spelled = words.map(|word| match word {
        "NAN" => "NaN".into(),
        "NSZ" => word.into(),
        _ if stem(word).is_empty() => word.into(),
        _ => word[..1].to_owned() + &word[1..].to_lowercase(),
    });
    spelled.collect()
}

fn bits(word: u32) -> impl Iterator<Item = u32> {
    let positions = 0..u32::BITS - word.leading_zeros();
    positions.map(|n| 1 << n).filter(move |bit| word & bit != 0)
}

/// The place of `name` among the values of a debug set's kind, which rspirv does not list.
fn debug_value(kind: DebugKind, name: &str) -> Option<u32> {
    let names = match kind {
        DebugKind::DebugInfoFlags => {
            "IsProtected IsPrivate IsLocal IsDefinition FwdDecl Artificial Explicit Prototyped \
             ObjectPointer StaticMember IndirectVariable LValueReference RValueReference \
             IsOptimized IsEnumClass TypePassByValue TypePassByReference"
        }
        DebugKind::DebugBaseTypeAttributeEncoding => {
            "Unspecified Address Boolean Float Signed SignedChar Unsigned UnsignedChar"
        }
        DebugKind::DebugCompositeType => "Class Structure Union",
        DebugKind::DebugTypeQualifier => "ConstType VolatileType RestrictType AtomicType",
        DebugKind::DebugOperation => {
            "Deref Plus Minus PlusUconst BitPiece Swap Xderef StackValue Constu Fragment"
        }
        DebugKind::DebugImportedEntity => "ImportedModule ImportedDeclaration",
    };
    let found = (0..)
        .zip(names.split(' '))
        .find(|&(_, known)| known == name);
    found.map(|(value, _)| value)
}

macro_rules! kinds {
    (masks: $($mask:ident)*; values: $($value:ident)*) => {
        /// Whether the values of `kind` have names.
        pub fn is_enumerated(kind: Kind) -> bool {
            is_mask(kind) || matches!(kind, Kind::OpenclDebuginfo100(_) $(| Kind::$value)*)
        }

        fn is_mask(kind: Kind) -> bool {
            matches!(kind, $(Kind::$mask)|*)
        }

        fn operand(kind: Kind, word: u32) -> Option<Operand> {
            match kind {
                $(Kind::$mask => spirv::$mask::from_bits(word).map(Operand::from),)*
                $(Kind::$value => spirv::$value::from_u32(word).map(Operand::from),)*
                _ => None,
            }
        }

        fn bit_name(kind: Kind, bit: u32) -> Option<&'static str> {
            match kind {
                $(Kind::$mask => Some(spirv::$mask::from_bits(bit)?.iter_names().next()?.0),)*
                _ => None,
            }
        }

        fn value_name(kind: Kind, word: u32) -> Option<String> {
            match kind {
                $(Kind::$value => Some(format!("{:?}", spirv::$value::from_u32(word)?)),)*
                _ => None,
            }
        }

        fn value_named(kind: Kind, name: &str) -> Option<u32> {
            match kind {
                $(Kind::$value => Some(name.parse::<spirv::$value>().ok()? as u32),)*
                _ => None,
            }
        }
    };
}

kinds! {
    masks:
        ImageOperands FPFastMathMode SelectionControl LoopControl FunctionControl MemorySemantics
        MemoryAccess KernelProfilingInfo RayFlags FragmentShadingRate RawAccessChainOperands
        CooperativeMatrixOperands CooperativeMatrixReduce TensorAddressingOperands
        MatrixMultiplyAccumulateOperands TensorOperands;
    values:
        SourceLanguage ExecutionModel AddressingModel MemoryModel ExecutionMode StorageClass Dim
        SamplerAddressingMode SamplerFilterMode ImageFormat ImageChannelOrder ImageChannelDataType
        FPRoundingMode FPDenormMode QuantizationModes FPOperationMode OverflowModes LinkageType
        AccessQualifier HostAccessQualifier FunctionParameterAttribute Decoration BuiltIn Scope
        GroupOperation KernelEnqueueFlags Capability RayQueryIntersection
        RayQueryCommittedIntersectionType RayQueryCandidateIntersectionType PackedVectorFormat
        CooperativeMatrixLayout CooperativeMatrixUse TensorClampMode InitializationModeQualifier
        LoadCacheControl StoreCacheControl NamedMaximumNumberOfRegisters FPEncoding
        CooperativeVectorMatrixLayout ComponentType
}
