//! Finds the functions and their blocks, and checks once what later passes rely on: an id is
//! defined before its uses and within their function, save where the specification allows otherwise.
//! An id that is defined nowhere is left for the rules to report.

use std::ops::Range;

use rspirv::spirv::Op;
use rustc_hash::FxHashSet;

use super::Fault;
use crate::code::{Code, Id, Instruction};

/// Rules take a vector apart, so its width has a limit, far above any that is valid.
const MOST_COMPONENTS: u32 = 1024;

/// The instructions of a function, by index.
pub struct Function {
    /// From `OpFunction` to `OpFunctionEnd`.
    pub instructions: Range<usize>,
    /// Each from its label to its terminator. An imported function has none.
    pub blocks: Vec<Range<usize>>,
}

impl Function {
    /// The `OpFunction`.
    pub fn head<'a>(&self, code: &'a Code) -> Instruction<'a> {
        code.at(self.instructions.start)
    }

    pub fn parameters<'a>(
        &self,
        code: &'a Code,
    ) -> impl Iterator<Item = Instruction<'a>> + use<'a> {
        let end = self
            .blocks
            .first()
            .map_or(self.instructions.end, |b| b.start);
        let head = code.range(self.instructions.start..end);
        head.filter(|i| i.op() == Op::FunctionParameter)
    }
}

/// The one of `functions` that holds the instruction at `index`.
pub fn function_at(functions: &[Function], index: usize) -> Option<&Function> {
    let found = functions.partition_point(|f| f.instructions.end <= index);
    functions
        .get(found)
        .filter(|f| f.instructions.start <= index)
}

/// The functions of `code`, in order.
pub fn check(code: &Code) -> Result<Vec<Function>, Fault> {
    let functions = split(code)?;
    let mut announced = FxHashSet::default();
    for user in code.iter() {
        let fault = |id: Id, what: &str| Err(Fault(user.index, format!("%{id} {what}")));
        if user.op() == Op::TypeForwardPointer {
            if user
                .input(0)
                .is_some_and(|target| !target.is_pointer_type())
            {
                return fault(user.operand(0), "is not a pointer type");
            }
            announced.insert(user.operand(0));
        }
        if matches!(user.op(), Op::TypeVector | Op::TypeMatrix) && user.operand(1) > MOST_COMPONENTS
        {
            return fault(
                user.result(),
                &format!("has over {MOST_COMPONENTS} components"),
            );
        }
        if user.ty().is_some_and(|ty| !ty.is_type()) {
            return fault(user.result_type(), "is not a type");
        }
        let function = user.input(usize::from(user.op() == Op::EntryPoint));
        if matches!(user.op(), Op::FunctionCall | Op::EntryPoint)
            && let Some(target) = function.filter(|target| target.op() != Op::Function)
        {
            return fault(target.result(), "is not a function");
        }
        if let Some(target) = labels(user).find(|target| target.op() != Op::Label) {
            return fault(target.result(), "is not a label");
        }
        if only_mentions(user) {
            continue;
        }
        let home = |index| function_at(&functions, index).map(|f| f.instructions.start);
        let own = home(user.index);
        for used in user.ty().into_iter().chain(user.inputs()) {
            if matches!(used.op(), Op::Function | Op::GraphARM) {
                continue;
            }
            if home(used.index).is_some_and(|home| Some(home) != own) {
                return fault(used.result(), "belongs to another function");
            }
            let early = user.op() == Op::Phi
                || used.op() == Op::Label
                || user.is_type() && announced.contains(&used.result());
            if used.index >= user.index && !early {
                return fault(used.result(), "is used before its definition");
            }
        }
    }
    Ok(functions)
}

/// Whether an instruction says something about ids without computing with them.
pub fn only_mentions(instruction: Instruction) -> bool {
    use Op::*;
    instruction.is_inert()
        || matches!(
            instruction.op(),
            EntryPoint | ExecutionMode | ExecutionModeId | TypeForwardPointer | GraphEntryPointARM
        )
}

/// The blocks that a branch or a merge instruction names.
pub fn labels(instruction: Instruction<'_>) -> impl Iterator<Item = Instruction<'_>> {
    let (skip, take) = match instruction.op() {
        Op::Branch | Op::SelectionMerge | Op::LoopMerge => (0, 2),
        Op::BranchConditional | Op::Switch => {
            (usize::from(instruction.input(0).is_some()), usize::MAX)
        }
        _ => (0, 0),
    };
    instruction.inputs().skip(skip).take(take)
}

fn split(code: &Code) -> Result<Vec<Function>, Fault> {
    let mut functions = Vec::new();
    let (mut function, mut block): (Option<Function>, Option<usize>) = (None, None);
    for instruction in code.iter() {
        let (index, op) = (instruction.index, instruction.op());
        let fault = |what: &str| Err(Fault(index, format!("`Op{op:?}` {what}")));
        let ends_block = rspirv::grammar::reflect::is_block_terminator(op);
        let Some(open) = &mut function else {
            if op == Op::Function {
                let (instructions, blocks) = (index..index, Vec::new());
                function = Some(Function {
                    instructions,
                    blocks,
                });
            } else if ends_block || needs_function(op) {
                return fault("is outside a function");
            }
            continue;
        };
        match (op, block) {
            (Op::Line | Op::NoLine | Op::Nop, _) => {}
            (Op::Function, _) => return fault("comes before the `OpFunctionEnd` of the last"),
            _ if needs_module_scope(instruction) => return fault("is inside a function"),
            (Op::Label | Op::FunctionEnd, Some(_)) => {
                return fault("follows a block that has no branch or return at its end");
            }
            (Op::Label, None) => block = Some(index),
            (Op::FunctionEnd, None) => {
                open.instructions.end = index + 1;
                functions.extend(function.take());
            }
            (Op::FunctionParameter, None) if open.blocks.is_empty() => {}
            (Op::FunctionParameter, _) => return fault("follows a label"),
            (_, Some(start)) if ends_block => {
                open.blocks.push(start..index + 1);
                block = None;
            }
            (_, None) if !instruction.is_inert() => return fault("is outside a block"),
            _ => {}
        }
    }
    match function {
        Some(open) => {
            let message = "the module ends inside this function".into();
            Err(Fault(open.instructions.start, message))
        }
        None => Ok(functions),
    }
}

fn needs_function(op: Op) -> bool {
    op.is_control_flow()
        || matches!(
            op,
            Op::FunctionParameter | Op::FunctionEnd | Op::FunctionCall | Op::Load | Op::Store
        )
}

fn needs_module_scope(instruction: Instruction) -> bool {
    use Op::*;
    let op = instruction.op();
    op.is_type()
        || op.is_constant()
        || op.is_annotation()
        || op.is_debug()
        || matches!(
            op,
            Capability
                | Extension
                | ExtInstImport
                | MemoryModel
                | EntryPoint
                | ExecutionMode
                | ExecutionModeId
        )
}
