//! The parts of a struct that are followed one by one: its members, and those of the structs in it.
//! dxc and Slang gather all inputs of a stage in one struct, of which only some vary.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

use crate::code::{Id, Instruction};
use crate::read::Spirv;

/// A struct with more parts is followed as a whole.
const MOST_PARTS: usize = 64;

/// The number of parts of each type that has several.
pub struct Parts(FxHashMap<Id, usize>);

impl Parts {
    pub fn new(spirv: &Spirv) -> Self {
        let mut parts = Self(FxHashMap::default());
        for ty in spirv.all(Op::TypeStruct) {
            let count = parts.before(ty, usize::MAX);
            if (2..=MOST_PARTS).contains(&count) {
                parts.0.insert(ty.result(), count);
            }
        }
        parts
    }

    pub fn count(&self, ty: Option<Instruction>) -> usize {
        ty.map_or(1, |ty| self.of(ty.result()))
    }

    /// The parts of a `ty` that `path` leads into, and whether it means all that they hold.
    pub fn select(
        &self,
        mut ty: Option<Instruction>,
        path: impl IntoIterator<Item = Option<u32>>,
    ) -> (Range<usize>, bool) {
        let mut parts = 0..self.count(ty);
        for index in path {
            let member = ty.zip(index).filter(|_| parts.len() > 1);
            let member = member.and_then(|(outer, at)| {
                Some((self.before(outer, at as usize), outer.part(index)?))
            });
            let Some((skipped, inner)) =
                member.filter(|&(skipped, it)| skipped + self.count(Some(it)) <= parts.len())
            else {
                return (parts, false);
            };
            ty = Some(inner);
            parts = parts.start + skipped..parts.start + skipped + self.count(ty);
        }
        (parts, true)
    }

    fn of(&self, ty: Id) -> usize {
        self.0.get(&ty).copied().unwrap_or(1)
    }

    /// The parts of the first `members` of a struct.
    fn before(&self, ty: Instruction, members: usize) -> usize {
        ty.operands()
            .iter()
            .take(members)
            .map(|&id| self.of(id))
            .sum()
    }
}
