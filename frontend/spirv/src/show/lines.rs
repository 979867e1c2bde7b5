//! The lines of the source that a compiler recorded.

use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};

use crate::code::{Instruction, string};
use crate::grammar::Set;
use crate::read::Spirv;

/// The words of a file's name that are read.
const LONGEST_PATH_WORDS: usize = 256;

/// The indices of the instructions at which the current line changes, in order.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(spirv: &Spirv) -> Self {
        let changes = spirv.code.iter().filter(|&i| {
            matches!(i.op(), Op::Line | Op::NoLine)
                || is_block_terminator(i.op())
                || is_debug(i, DebugOp::DebugLine)
                || is_debug(i, DebugOp::DebugNoLine)
        });
        Self(changes.map(|i| i.index).collect())
    }

    /// The file and line that `instruction` was compiled from, such as `blur.frag:12`.
    pub fn of(&self, spirv: &Spirv, instruction: Instruction) -> Option<String> {
        let before = self.0.partition_point(|&index| index < instruction.index);
        let marker = spirv.code.at(self.0[before.checked_sub(1)?]);
        let (file, line) = match marker.op() {
            Op::Line => (marker.input(0)?, marker.operand(1).into()),
            _ if is_debug(marker, DebugOp::DebugLine) => {
                (marker.input(2)?.input(2)?, marker.input(3)?.integer()?)
            }
            _ => return None,
        };
        let path = &file.operands()[..file.operands().len().min(LONGEST_PATH_WORDS)];
        (file.op() == Op::String).then(|| format!("{}:{line}", string(path)))
    }
}

fn is_debug(instruction: Instruction, op: DebugOp) -> bool {
    instruction.set() == (Set::SHADER_DEBUG_INFO, op as u32)
}
