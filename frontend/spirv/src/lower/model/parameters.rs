//! glslang and dxc pass every argument by a pointer to a copy. Where the callee only reads that, the
//! model has the value, as it would for WGSL.

use rspirv::spirv::{Op, StorageClass};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::Instruction;
use crate::lower::Memory;
use crate::read::Spirv;
use crate::vocabulary;

/// The indices of the pointer parameters whose memory cannot change during a call.
pub fn passed_by_value(spirv: &Spirv, memory: &Memory) -> FxHashSet<usize> {
    let code = &spirv.code;
    let root = |pointer: Instruction| Some(memory.view(pointer).root? as usize);
    let defined = spirv.functions.iter().filter(|f| !f.blocks.is_empty());
    let mut steady: FxHashSet<_> = (defined.flat_map(|f| f.parameters(code)))
        .filter(|it| it.points_into() == Some(StorageClass::Function))
        .map(|it| it.index)
        .collect();
    for it in code.iter().filter(|it| !it.is_inert()) {
        if !matches!(
            it.op(),
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain
        ) {
            it.inputs()
                .filter_map(root)
                .for_each(|root| _ = steady.remove(&root));
        }
        // Memory that is passed twice may be written through the other parameter.
        if it.op() == Op::FunctionCall
            && let Some(callee) = it.input(0).and_then(|head| spirv.function_at(head.index))
        {
            let mut passed = FxHashMap::default();
            for (argument, parameter) in vocabulary::arguments(it).zip(callee.parameters(code)) {
                if let Some(other) =
                    root(argument).and_then(|it| passed.insert(it, parameter.index))
                {
                    steady.remove(&other);
                    steady.remove(&parameter.index);
                }
            }
        }
    }
    steady
}
