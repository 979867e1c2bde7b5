//! The sizes and alignments of types. Where no decoration says how a type is laid out, as in workgroup
//! memory, it is laid out as WGSL's would be.

use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

use crate::code::{Id, Instruction};
use crate::read::Spirv;

#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u32,
    pub align: u32,
}

/// Where a member lies in its struct.
#[derive(Clone, Copy)]
pub struct Slot {
    pub offset: u32,
    pub size: u32,
}

#[derive(Default)]
pub struct Layouts {
    pub types: FxHashMap<Id, Layout>,
    /// By struct, as far as they are known.
    pub members: FxHashMap<Id, Vec<Slot>>,
}

impl Layouts {
    /// Takes in `ty`, after the types that it is made of.
    pub fn add(&mut self, spirv: &Spirv, ty: Instruction) {
        let layout = self.measure(spirv, ty);
        let layout = layout.filter(|it| i32::try_from(it.size).is_ok() && it.align > 0);
        self.types
            .extend(layout.map(|layout| (ty.result(), layout)));
    }

    fn measure(&mut self, spirv: &Spirv, ty: Instruction) -> Option<Layout> {
        let element = self.types.get(&ty.operand(0)).copied();
        let scalar = |size| Some(Layout { size, align: size });
        let repeated = |count: u32| {
            let Layout { size, align } = element?;
            let stride = spirv.decorated(ty.result(), None, Decoration::ArrayStride);
            let size = stride
                .or(size.checked_next_multiple_of(align))?
                .checked_mul(count)?;
            Some(Layout { size, align })
        };
        match ty.op() {
            Op::TypeBool => scalar(4),
            Op::TypeInt | Op::TypeFloat => scalar(ty.operand(0) / 8),
            Op::TypePointer if ty.operand(0) == StorageClass::PhysicalStorageBuffer as u32 => {
                scalar(8)
            }
            Op::TypeVector => Some(Layout {
                align: element?
                    .size
                    .checked_mul(ty.operand(1).checked_next_power_of_two()?)?,
                ..repeated(ty.operand(1))?
            }),
            Op::TypeMatrix => repeated(ty.operand(1)),
            Op::TypeRuntimeArray => repeated(1),
            Op::TypeArray => {
                let length = ty.input(1).filter(|length| !length.is_specialisable())?;
                repeated(length.integer()?.try_into().ok()?)
            }
            Op::TypeStruct => self.lay_out(spirv, ty),
            _ => None,
        }
    }

    fn lay_out(&mut self, spirv: &Spirv, ty: Instruction) -> Option<Layout> {
        let (mut end, mut align) = (0u32, 1);
        for (position, member) in (0..).zip(ty.inputs()) {
            let decorated = |which| spirv.decoration(ty.result(), Some(position), which);
            let own = *self.types.get(&member.result())?;
            let size = match (member.op(), decorated(Decoration::MatrixStride)) {
                (Op::TypeMatrix, Some(&[stride])) => {
                    let major =
                        decorated(Decoration::RowMajor).map_or(Some(member), |_| member.input(0));
                    stride.checked_mul(major?.operand(1))?
                }
                _ => own.size,
            };
            let offset = match decorated(Decoration::Offset) {
                Some(&[offset]) => offset,
                _ => end.checked_next_multiple_of(own.align)?,
            };
            (end, align) = (end.max(offset.checked_add(size)?), align.max(own.align));
            i32::try_from(end).ok()?;
            self.members
                .entry(ty.result())
                .or_default()
                .push(Slot { offset, size });
        }
        let size = end.checked_next_multiple_of(align)?;
        Some(Layout { size, align })
    }
}
