//! A few words for an instruction, such as `uv.x > 0.5`. They come from the module's names and
//! structure before its ids, so that a binary and its text read the same.

use rspirv::spirv::{Decoration, Dim, ImageFormat, Op};
use shadelog_facts::{ExprKind, abridge};

use super::literal;
use crate::code::{Id, Instruction};
use crate::grammar::{Kind, enumerant};
use crate::read::Spirv;
use crate::vocabulary;

/// The characters of a description.
const LONGEST: usize = 60;
/// The instructions that one description may look at.
const STEPS: u32 = 16;

/// `text` on one line, cut to a few words.
pub fn shorten(text: &str) -> String {
    abridge(text, LONGEST).replace(char::is_control, "\u{fffd}")
}

/// A member of the struct `id`.
pub fn member(spirv: &Spirv, id: Id, member: u32) -> String {
    shorten(
        &spirv
            .name(id, Some(member))
            .unwrap_or_else(|| member.to_string()),
    )
}

impl Spirv {
    pub(crate) fn describe(&self, instruction: Instruction) -> String {
        let mut describer = Describer {
            spirv: self,
            steps: STEPS,
        };
        shorten(&describer.any(Some(instruction)))
    }

    /// What the module calls the result of `instruction`, in one way or another.
    pub(crate) fn own_name(&self, instruction: Instruction) -> Option<String> {
        let id = instruction.result();
        let builtin = || self.decorated(id, None, Decoration::BuiltIn);
        // A block of GLSL need not have a name apart from its type's.
        let block = || instruction.pointee().filter(|_| instruction.is_variable());
        self.name(id, None)
            .or_else(|| Some(self.linkage(id)?.0))
            .or_else(|| Some(enumerant::spell(Kind::BuiltIn, builtin()?)))
            .or_else(|| self.name(block()?.result(), None))
    }
}

struct Describer<'a> {
    spirv: &'a Spirv,
    steps: u32,
}

impl<'a> Describer<'a> {
    fn any(&mut self, instruction: Option<Instruction<'a>>) -> String {
        let Some(instruction) = instruction.filter(|_| self.steps > 0) else {
            return "…".into();
        };
        self.steps -= 1;
        if let Some(name) = self.spirv.own_name(instruction) {
            // glslang adds the types of the parameters to a function's name.
            let plain = name.split('(').next().filter(|plain| !plain.is_empty());
            return shorten(
                plain
                    .filter(|_| instruction.op() == Op::Function)
                    .unwrap_or(&name),
            );
        }
        let described = match instruction.op() {
            _ if instruction.is_type() => Some(self.ty(instruction)),
            _ if instruction.is_constant() => self.constant(instruction),
            Op::Branch => None,
            Op::BranchConditional | Op::Switch => Some(self.any(instruction.input(0))),
            _ => self.expression(instruction),
        };
        described.unwrap_or_else(|| match instruction.result() {
            0 => format!("Op{:?}", instruction.op()),
            id => shorten(&self.spirv.id_text(id)),
        })
    }

    fn ty(&mut self, ty: Instruction<'a>) -> String {
        let (first, second) = (ty.operand(0), ty.operand(1));
        match ty.op() {
            Op::TypeInt if second == 0 => format!("u{first}"),
            Op::TypeInt => format!("i{first}"),
            Op::TypeFloat => format!("f{first}"),
            Op::TypeVector => format!("vec{second}<{}>", self.any(ty.input(0))),
            Op::TypeMatrix => {
                let rows = ty.input(0).map_or(0, |column| column.operand(1));
                let scalar = self.any(ty.input(0).and_then(|column| column.input(0)));
                format!("mat{second}x{rows}<{scalar}>")
            }
            Op::TypeArray | Op::TypeRuntimeArray => format!("array<{}>", self.list(ty.inputs())),
            Op::TypeStruct => format!("struct {{ {} }}", self.list(ty.inputs())),
            Op::TypePointer => {
                let class = enumerant::spell(Kind::StorageClass, first);
                format!("ptr<{class}, {}>", self.any(ty.input(1)))
            }
            Op::TypeFunction => {
                let parameters = self.list(ty.inputs().skip(1));
                format!("fn({parameters}) -> {}", self.any(ty.input(0)))
            }
            Op::TypeImage => self.image(ty),
            Op::TypeSampledImage => format!("sampled_{}", self.any(ty.input(0))),
            op => format!("{op:?}")["Type".len()..].to_lowercase(),
        }
    }

    /// Such as `image2D<f32>`, `depth_image2DArray<f32>` or `storage_image3D<f32, Rgba8>`.
    fn image(&mut self, ty: Instruction<'a>) -> String {
        let word = |position, value, word| {
            if ty.operand(position) == value {
                word
            } else {
                ""
            }
        };
        let is_attachment = ty.operand(1) == Dim::DimSubpassData as u32;
        let storage = if is_attachment {
            ""
        } else {
            word(5, 2, "storage_")
        };
        let (depth, samples, array) = (word(2, 1, "depth_"), word(4, 1, "MS"), word(3, 1, "Array"));
        let dim = enumerant::spell(Kind::Dim, ty.operand(1));
        let mut texel = self.any(ty.input(0));
        if ty.operand(6) != ImageFormat::Unknown as u32 {
            texel.extend([", ", &enumerant::spell(Kind::ImageFormat, ty.operand(6))]);
        }
        format!("{storage}{depth}image{dim}{samples}{array}<{texel}>")
    }

    fn constant(&mut self, constant: Instruction<'a>) -> Option<String> {
        Some(match constant.op() {
            Op::ConstantTrue => "true".into(),
            Op::ConstantFalse => "false".into(),
            Op::Constant => {
                let (kind, words) = (Kind::LiteralContextDependentNumber, constant.words().len());
                literal(&self.spirv.code, constant, kind, 3..words)
            }
            Op::ConstantComposite | Op::ConstantNull => self.construct(constant),
            _ => return None,
        })
    }

    fn expression(&mut self, e: Instruction<'a>) -> Option<String> {
        self.spirv.function_at(e.index)?;
        let arguments = vocabulary::arguments(e);
        Some(match vocabulary::expression_kind(e)? {
            ExprKind::Name => self.any(e.input(0)),
            ExprKind::Unary => vocabulary::unary_operator(e.op())?.to_owned() + &self.operand(e, 0),
            ExprKind::Binary => {
                let operator = vocabulary::binary_operator(e.op())?;
                format!("{} {operator} {}", self.operand(e, 0), self.operand(e, 1))
            }
            ExprKind::Call => format!("{}({})", self.any(e.input(0)), self.list(arguments)),
            // GLSL's `int(u)` and `uint(i)` are compiled to this.
            ExprKind::BuiltinCall if e.op() == Op::Bitcast => self.construct(e),
            ExprKind::BuiltinCall if e.result() == 0 => vocabulary::builtin_name(e),
            ExprKind::BuiltinCall => {
                format!("{}({})", vocabulary::builtin_name(e), self.list(arguments))
            }
            ExprKind::Construct => self.construct(e),
            ExprKind::Index | ExprKind::Member => self.access(e)?,
            ExprKind::Literal | ExprKind::Unknown => return None,
        })
    }

    fn construct(&mut self, e: Instruction<'a>) -> String {
        format!("{}({})", self.any(e.ty()), self.list(e.inputs()))
    }

    fn operand(&mut self, e: Instruction<'a>, position: usize) -> String {
        let operand = e.input(position);
        let text = self.any(operand);
        match operand.and_then(|operand| vocabulary::binary_operator(operand.op())) {
            Some(_) => format!("({text})"),
            None => text,
        }
    }

    /// An access chain, an extraction or a swizzle.
    fn access(&mut self, e: Instruction<'a>) -> Option<String> {
        let (base, mut text) = (e.input(0)?, self.operand(e, 0));
        let component = |index: u32| "xyzw".chars().nth(index as usize);
        if e.op() == Op::VectorShuffle {
            let picked = e.operands()[2..]
                .iter()
                .take(4)
                .map(|&index| component(index));
            let picked: String = picked.collect::<Option<_>>()?;
            return (e.operand(0) == e.operand(1)).then(|| format!("{text}.{picked}"));
        }
        let mut ty = base.pointee().or(base.ty())?;
        for position in (1..e.operands().len()).take(STEPS as usize) {
            let index = match e.op() {
                Op::CompositeExtract => Some(e.operand(position)),
                _ => e.input(position)?.integer().map(|index| index as u32),
            };
            text += &match (ty.op(), index) {
                (Op::TypeStruct, Some(index)) => {
                    format!(".{}", member(self.spirv, ty.result(), index))
                }
                (Op::TypeVector, Some(index)) => format!(".{}", component(index)?),
                (_, Some(index)) => format!("[{index}]"),
                (_, None) => format!("[{}]", self.any(e.input(position))),
            };
            ty = ty.part(index)?;
        }
        Some(text)
    }

    fn list(&mut self, items: impl Iterator<Item = Instruction<'a>>) -> String {
        let mut texts = Vec::new();
        for item in items {
            let last = self.steps == 0;
            texts.push(self.any(Some(item)));
            if last {
                break;
            }
        }
        texts.join(", ")
    }
}
