//! What a compiler recorded of its source: files, their texts, and the place of each instruction.

use rspirv::grammar::reflect::is_block_terminator;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op};
use rustc_hash::FxHashMap;

use crate::code::{Id, Instruction, string};
use crate::grammar::Set;
use crate::read::Spirv;

/// A place in the file whose path is the `OpString` `file`. Columns count from 1, and 0 is none.
#[derive(Clone, Copy)]
pub struct Record {
    pub file: Id,
    pub line: u32,
    pub column: u32,
    /// The last column, if the stretch ends on the same line.
    pub last_column: u32,
}

#[derive(Default)]
pub struct Records {
    /// The indices of the instructions at which the current line changes, in order.
    changes: Vec<usize>,
    /// Where debug information says that an id is declared.
    declared: FxHashMap<Id, Record>,
    /// The first instruction that uses each variable.
    first_uses: FxHashMap<Id, usize>,
    /// The `OpString` of each source file, the main one first, and its text if the module holds it.
    pub files: Vec<(Id, String)>,
}

impl Records {
    pub fn new(spirv: &Spirv) -> Self {
        let mut records = Self::default();
        for it in spirv.code.iter() {
            match (it.op(), debug_op(it)) {
                (Op::Line | Op::NoLine, _)
                | (_, Some(DebugOp::DebugLine | DebugOp::DebugNoLine)) => {
                    records.changes.push(it.index);
                }
                (op, _) if is_block_terminator(op) => records.changes.push(it.index),
                (Op::Source, _) if it.operands().len() > 2 => {
                    let text = string(&it.operands()[3..]);
                    records.files.push((it.operand(2), text));
                }
                (_, Some(DebugOp::DebugSource)) => {
                    records.files.push((it.operand(2), text_of(it.input(3))));
                }
                (Op::SourceContinued, _) => records.continue_text(&string(it.operands())),
                (_, Some(DebugOp::DebugSourceContinued)) => {
                    records.continue_text(&text_of(it.input(2)));
                }
                (_, Some(DebugOp::DebugGlobalVariable)) => records.declare(it.operand(9), Some(it)),
                (_, Some(DebugOp::DebugDeclare | DebugOp::DebugFunctionDefinition)) => {
                    records.declare(it.operand(3), it.input(2));
                }
                _ if it.is_inert() || it.op() == Op::EntryPoint => {}
                _ => {
                    for variable in it.inputs().filter(|input| input.is_variable()) {
                        let first = records.first_uses.entry(variable.result());
                        first.or_insert(it.index);
                    }
                }
            }
        }
        records
    }

    fn continue_text(&mut self, more: &str) {
        if let Some((_, text)) = self.files.last_mut() {
            text.push_str(more);
        }
    }

    /// Variables and functions are described alike: a name, a type, a source, a line and a column.
    fn declare(&mut self, id: Id, description: Option<Instruction>) {
        let record = |it: Instruction| {
            Some(Record {
                file: it.input(4)?.operand(2),
                line: number(it, 5).filter(|&line| line > 0)?,
                column: number(it, 6)?,
                last_column: 0,
            })
        };
        if let Some(record) = description.and_then(record) {
            self.declared.entry(id).or_insert(record);
        }
    }

    /// The place that `instruction` was compiled from.
    pub fn of(&self, spirv: &Spirv, instruction: Instruction) -> Option<Record> {
        // Local variables are hoisted, so the line in force is that of their function.
        let is_local = spirv.function_at(instruction.index).is_some();
        (self.declared.get(&instruction.result()).copied())
            .or_else(|| self.first_use(spirv, instruction).filter(|_| is_local))
            .or_else(|| self.in_force(spirv, instruction.index))
    }

    /// The place of the first instruction that uses `variable`.
    pub fn first_use(&self, spirv: &Spirv, variable: Instruction) -> Option<Record> {
        self.in_force(spirv, *self.first_uses.get(&variable.result())?)
    }

    /// The line that covers the instruction at `index`. What opens a block takes its first line.
    fn in_force(&self, spirv: &Spirv, index: usize) -> Option<Record> {
        let next = self.changes.partition_point(|&change| change < index);
        let change = |at: usize| Some(spirv.code.at(*self.changes.get(at)?));
        let last = next.checked_sub(1).and_then(change);
        let opens_block = last.is_none_or(|last| is_block_terminator(last.op()));
        match opens_block && spirv.function_at(index).is_some() {
            true => marked(change(next)?),
            false => marked(last?),
        }
    }
}

/// The place that an `OpLine` or a `DebugLine` names. Line 0 is code that the compiler made up.
fn marked(marker: Instruction) -> Option<Record> {
    let record = match (marker.op(), debug_op(marker)) {
        (Op::Line, _) => Record {
            file: marker.operand(0),
            line: marker.operand(1),
            column: marker.operand(2),
            last_column: 0,
        },
        (_, Some(DebugOp::DebugLine)) => {
            let is_one_line = number(marker, 3) == number(marker, 4);
            Record {
                file: marker.input(2)?.operand(2),
                line: number(marker, 3)?,
                column: number(marker, 5).unwrap_or(0),
                last_column: number(marker, 6).filter(|_| is_one_line).unwrap_or(0),
            }
        }
        _ => return None,
    };
    (record.line > 0).then_some(record)
}

/// The sets of debug information number their instructions alike.
fn debug_op(instruction: Instruction) -> Option<DebugOp> {
    let (set, number) = instruction.set();
    set.is_debug_info().then(|| DebugOp::from_u32(number))?
}

/// A number among the operands of debug information. The set for shaders spells it as a constant.
fn number(it: Instruction, position: usize) -> Option<u32> {
    match it.set().0 == Set::SHADER_DEBUG_INFO {
        true => it.input(position)?.integer()?.try_into().ok(),
        false => it.operands().get(position).copied(),
    }
}

fn text_of(instruction: Option<Instruction>) -> String {
    let text = instruction.filter(|it| it.op() == Op::String);
    text.map_or_else(String::new, |it| string(it.operands()))
}
