//! Built-in functions, under WGSL's names and with their operands in its order. One that WGSL lacks
//! keeps its opcode.

use rspirv::spirv::{GlslStd450Op, GroupOperation, ImageOperands, Op};
use shadelog_facts::{Operator, ScalarKind};
use shadelog_model::{Of, Val};

use super::operators::signedness;
use super::{Model, scalar_kind};
use crate::code::Instruction;
use crate::grammar::Set;
use crate::lower::memory::{Effect, effects};
use crate::vocabulary;

type Call<'a> = (String, Vec<Instruction<'a>>);

impl<'a> Model<'a> {
    /// `None` if nothing is known of what `it` may do.
    pub(super) fn built_in(&mut self, it: Instruction<'a>) -> Option<Val> {
        let (set, number) = it.set();
        let glsl = GlslStd450Op::from_u32(number).filter(|_| set == Set::GLSL);
        match glsl {
            Some(GlslStd450Op::Modf) => return self.split(it, "modf"),
            Some(GlslStd450Op::Frexp) => return self.split(it, "frexp"),
            _ => set.form(number)?,
        };
        let makes_pointer = it.points_into().is_some() && it.op() != Op::ImageTexelPointer;
        if makes_pointer || effects(it).any(|(_, effect)| effect != Effect::Read) {
            return None;
        }
        let (name, arguments) = (texture(it).or_else(|| subgroup(it))).unwrap_or_else(|| {
            let name = derivative(it.op()).map_or_else(|| vocabulary::builtin_name(it), Into::into);
            let values = vocabulary::arguments(it).filter(|it| it.result_type() != 0);
            (name, values.collect())
        });
        let kind = (glsl.and_then(glsl_signedness).or(signedness(it.op())))
            .unwrap_or_else(|| scalar_kind(arguments.first().and_then(|first| first.ty())));
        let arguments = self.values(arguments.into_iter());
        Some(self.builder.intrinsic(
            &name,
            &arguments,
            Of {
                kind,
                ..self.of(it)
            },
        ))
    }

    /// `Modf` and `Frexp` give the first of WGSL's two results, and store the second.
    fn split(&mut self, it: Instruction<'a>, name: &str) -> Option<Val> {
        let (x, pointer, of) = (self.value(it.input(2)?), it.input(3)?, self.of(it));
        let both = self.builder.intrinsic(name, &[x], Of { ty: None, ..of });
        let [first, second] =
            [(0, of), (1, self.typed(it, pointer.pointee()))].map(|(index, of)| {
                let operands = [both, self.index(index, it)];
                self.builder.push(Operator::Extract, &operands, of)
            });
        let pointer = self.value(pointer);
        self.builder.store(pointer, second, of.source);
        Some(first)
    }
}

fn glsl_signedness(op: GlslStd450Op) -> Option<ScalarKind> {
    use GlslStd450Op::*;
    match op {
        SAbs | SSign | SMin | SMax | SClamp | FindSMsb => Some(ScalarKind::Int),
        UMin | UMax | UClamp | FindUMsb => Some(ScalarKind::Uint),
        _ => None,
    }
}

fn derivative(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::DPdx => "dpdx",
        Op::DPdxCoarse => "dpdxCoarse",
        Op::DPdxFine => "dpdxFine",
        Op::DPdy => "dpdy",
        Op::DPdyCoarse => "dpdyCoarse",
        Op::DPdyFine => "dpdyFine",
        Op::Fwidth => "fwidth",
        Op::FwidthCoarse => "fwidthCoarse",
        Op::FwidthFine => "fwidthFine",
        _ => return None,
    })
}

/// A combined sampler is both the texture and the sampler. An array's layer stays in the coordinates.
fn texture(it: Instruction) -> Option<Call> {
    use Op::*;
    let mask = ImageOperands::from_bits_truncate(it.operand(2));
    let name = match it.op() {
        ImageSampleImplicitLod if mask.contains(ImageOperands::BIAS) => "textureSampleBias",
        ImageSampleImplicitLod => "textureSample",
        ImageSampleExplicitLod if mask.contains(ImageOperands::GRAD) => "textureSampleGrad",
        ImageSampleExplicitLod => "textureSampleLevel",
        ImageSampleDrefImplicitLod => "textureSampleCompare",
        ImageSampleDrefExplicitLod => "textureSampleCompareLevel",
        ImageGather => "textureGather",
        ImageDrefGather => "textureGatherCompare",
        ImageFetch | ImageRead => "textureLoad",
        ImageWrite => "textureStore",
        ImageQuerySize | ImageQuerySizeLod => "textureDimensions",
        ImageQueryLevels => "textureNumLevels",
        ImageQuerySamples => "textureNumSamples",
        _ => return None,
    };
    let (image, mut arguments) = (it.input(0)?, Vec::from_iter(it.inputs()));
    if image.ty()?.op() == TypeSampledImage {
        let sampler = image.input(1).filter(|_| image.op() == SampledImage);
        arguments.insert(1, sampler.unwrap_or(image));
    }
    if it.op() == ImageGather {
        arguments.get_mut(..4)?.rotate_right(1);
    }
    Some((name.into(), arguments))
}

fn subgroup(it: Instruction) -> Option<Call> {
    use Op::*;
    let arithmetic = |operation: &str| {
        let scan = match GroupOperation::from_u32(it.operand(1))? {
            GroupOperation::Reduce => "",
            GroupOperation::InclusiveScan => "Inclusive",
            GroupOperation::ExclusiveScan => "Exclusive",
            _ => return None,
        };
        Some(format!("subgroup{scan}{operation}"))
    };
    let name = match it.op() {
        GroupNonUniformIAdd | GroupNonUniformFAdd => arithmetic("Add")?,
        GroupNonUniformIMul | GroupNonUniformFMul => arithmetic("Mul")?,
        GroupNonUniformSMin | GroupNonUniformUMin | GroupNonUniformFMin => arithmetic("Min")?,
        GroupNonUniformSMax | GroupNonUniformUMax | GroupNonUniformFMax => arithmetic("Max")?,
        GroupNonUniformBitwiseAnd | GroupNonUniformLogicalAnd => arithmetic("And")?,
        GroupNonUniformBitwiseOr | GroupNonUniformLogicalOr => arithmetic("Or")?,
        GroupNonUniformBitwiseXor | GroupNonUniformLogicalXor => arithmetic("Xor")?,
        op @ (GroupNonUniformElect
        | GroupNonUniformAll
        | GroupNonUniformAny
        | GroupNonUniformBallot
        | GroupNonUniformBroadcast
        | GroupNonUniformBroadcastFirst
        | GroupNonUniformShuffle
        | GroupNonUniformShuffleXor
        | GroupNonUniformShuffleUp
        | GroupNonUniformShuffleDown) => format!("{op:?}").replace("GroupNonUniform", "subgroup"),
        GroupNonUniformQuadBroadcast => "quadBroadcast".into(),
        GroupNonUniformQuadSwap => {
            let direction = usize::try_from(it.input(2)?.integer()?).ok()?;
            let name = ["quadSwapX", "quadSwapY", "quadSwapDiagonal"].get(direction)?;
            return Some((name.to_string(), vec![it.input(1)?]));
        }
        _ => return None,
    };
    // The first operand is the scope.
    Some((name, it.inputs().skip(1).collect()))
}
