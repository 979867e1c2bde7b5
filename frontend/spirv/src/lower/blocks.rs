//! The blocks of a function, numbered as written, and how each ends.

use rspirv::spirv::Op;

use crate::code::{Code, Id, Instruction};
use crate::read::layout::{self, Function};

#[derive(Clone, Copy)]
pub struct Blocks<'a> {
    pub code: &'a Code,
    pub function: &'a Function,
}

/// Where control goes from a block. A choice that a literal makes is a jump.
pub enum Exit<'a> {
    Jump(usize),
    /// A condition, and the targets if it is true and if it is false.
    Branch(Instruction<'a>, [usize; 2]),
    /// A selector, the target for each of some values, and that for all others.
    Switch(Instruction<'a>, Vec<(i128, usize)>, usize),
    /// To no block of the function.
    End,
}

/// What a block's merge instruction says.
#[derive(Clone, Copy)]
pub struct Header {
    pub merge: usize,
    /// The continue target, if the construct is a loop.
    pub continuing: Option<usize>,
}

impl<'a> Blocks<'a> {
    pub fn len(self) -> usize {
        self.function.blocks.len()
    }

    pub fn instructions(self, block: usize) -> impl DoubleEndedIterator<Item = Instruction<'a>> {
        self.code.range(self.function.blocks[block].clone())
    }

    pub fn label(self, block: usize) -> Instruction<'a> {
        self.code.at(self.function.blocks[block].start)
    }

    pub fn terminator(self, block: usize) -> Instruction<'a> {
        self.code.at(self.function.blocks[block].end - 1)
    }

    /// The block that starts with `label`.
    pub fn block(self, label: Instruction) -> Option<usize> {
        let blocks = &self.function.blocks;
        blocks
            .binary_search_by_key(&label.index, |block| block.start)
            .ok()
    }

    pub fn header(self, block: usize) -> Option<Header> {
        let last = self
            .instructions(block)
            .rev()
            .skip(1)
            .find(|i| !i.is_inert());
        let merge = last.filter(|i| matches!(i.op(), Op::SelectionMerge | Op::LoopMerge))?;
        let mut targets = layout::labels(merge).filter_map(|label| self.block(label));
        let (merge, continuing) = (targets.next()?, targets.next());
        Some(Header { merge, continuing })
    }

    /// A branch that names an undefined id leads nowhere.
    pub fn exit(self, block: usize) -> Exit<'a> {
        self.way_out(self.terminator(block)).unwrap_or(Exit::End)
    }

    /// The targets of the block's exit, in order and each once.
    pub fn successors(self, block: usize) -> Vec<usize> {
        let mut targets = match self.exit(block) {
            Exit::Jump(target) => vec![target],
            Exit::Branch(_, targets) => targets.into(),
            Exit::Switch(_, cases, default) => {
                cases.iter().map(|it| it.1).chain([default]).collect()
            }
            Exit::End => Vec::new(),
        };
        targets.sort_unstable();
        targets.dedup();
        targets
    }

    fn way_out(self, last: Instruction<'a>) -> Option<Exit<'a>> {
        let target = |id: Id| self.block(self.code.definition(id)?);
        Some(match last.op() {
            Op::Branch => Exit::Jump(target(last.operand(0))?),
            Op::BranchConditional => {
                let (condition, yes, no) = (
                    last.input(0)?,
                    target(last.operand(1))?,
                    target(last.operand(2))?,
                );
                match condition.op() {
                    Op::ConstantFalse | Op::ConstantNull => Exit::Jump(no),
                    op if op == Op::ConstantTrue || yes == no => Exit::Jump(yes),
                    _ => Exit::Branch(condition, [yes, no]),
                }
            }
            Op::Switch => {
                let (selector, default) = (last.input(0)?, target(last.operand(1))?);
                let number = self.code.literal_type(Op::Switch, last.operand(0))?;
                let cases = last.operands()[2..]
                    .chunks_exact(number.words() + 1)
                    .map(|case| {
                        let (&label, value) = case.split_last()?;
                        Some((number.integer(value)?, target(label)?))
                    });
                let cases: Vec<_> = cases.collect::<Option<_>>()?;
                match selector.integer().filter(|_| !selector.is_specialisable()) {
                    Some(value) => Exit::Jump(
                        cases
                            .iter()
                            .find(|it| it.0 == value)
                            .map_or(default, |it| it.1),
                    ),
                    None => Exit::Switch(selector, cases, default),
                }
            }
            _ => return None,
        })
    }
}
