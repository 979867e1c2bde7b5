//! Copies the instructions that stay, section by section, under new ids.

use std::sync::Arc;

use rspirv::spirv::{Decoration, LinkageType, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Product, Refusal};
use crate::code::{HEADER_WORDS, Id, Instruction, MAX_BOUND};
use crate::read::Spirv;
use crate::read::layout::only_mentions;

pub struct Writer<'a> {
    pub modules: &'a [Arc<Spirv>],
    pub product: Product,
    replacements: FxHashMap<Place, Place>,
    /// By module and instruction: the new id of its result; 0 if it has none, or does not stay.
    ids: Vec<Vec<Id>>,
    bound: Id,
    words: Vec<u32>,
}

impl<'a> Writer<'a> {
    pub fn new(
        modules: &'a [Arc<Spirv>],
        replacements: FxHashMap<Place, Place>,
        product: Product,
    ) -> Self {
        let mut writer = Self {
            modules,
            product,
            replacements,
            ids: modules
                .iter()
                .map(|spirv| vec![0; spirv.code.len()])
                .collect(),
            bound: 1,
            words: vec![0; HEADER_WORDS],
        };
        let mut sets = FxHashMap::default();
        for (place, import) in writer.all(Op::ExtInstImport) {
            let first = *sets.entry(import.operands()).or_insert(place);
            writer
                .replacements
                .extend((first != place).then_some((place, first)));
        }
        for (place, instruction) in writer.everything() {
            let is_defined = instruction.result() != 0 && instruction.op() != Op::DecorationGroup;
            if is_defined && writer.stays(place) {
                writer.ids[place.module][place.index] = writer.bound;
                writer.bound += 1;
            }
        }
        writer
    }

    pub fn write(mut self) -> Result<Vec<u32>, Refusal> {
        for (place, instruction) in self.everything() {
            let code = &self.modules[place.module].code;
            if let Some(id) = instruction
                .all_uses()
                .find(|&id| code.definition(id).is_none())
            {
                return Err(Refusal(place, format!("%{id} is not defined")));
            }
            if self.ids[place.module][place.index] >= MAX_BOUND {
                return Err(Refusal(
                    place,
                    format!("the linked module would need more than {MAX_BOUND} ids"),
                ));
            }
        }
        if let Some((place, other)) = self.module_scope().find(|&(_, i)| !has_section(i)) {
            return Err(Refusal(
                place,
                format!("`Op{:?}` cannot be linked", other.op()),
            ));
        }
        if self.product == Product::Executable {
            self.check_complete()?;
        }
        let version = self.version()?;
        self.words[..HEADER_WORDS].copy_from_slice(&[
            rspirv::spirv::MAGIC_NUMBER,
            version,
            0,
            self.bound,
            0,
        ]);
        self.requirements();
        self.copy_all(&[Op::ExtInstImport]);
        self.memory_model()?;
        self.copy_all(&[Op::SamplerImageAddressingModeNV]);
        self.entry_points(version)?;
        self.copy_all(&[Op::ExecutionMode, Op::ExecutionModeId]);
        self.copy_all(&[
            Op::String,
            Op::SourceExtension,
            Op::Source,
            Op::SourceContinued,
        ]);
        self.names();
        self.copy_all(&[Op::ModuleProcessed]);
        self.decorations();
        self.globals();
        self.functions();
        Ok(self.words)
    }

    /// Keeps the first name of each target. That of a copy serves if the original has none.
    fn names(&mut self) {
        let mut named = FxHashSet::default();
        for (place, name) in self.module_scope() {
            let member = (name.op() == Op::MemberName).then(|| name.operand(1));
            if matches!(name.op(), Op::Name | Op::MemberName)
                && let target @ 1.. = self.id(place.module, name.operand(0))
                && named.insert((target, member))
            {
                self.copy(place);
            }
        }
    }

    /// Writes each decoration on its own target, as a group may have lost some of its.
    fn decorations(&mut self) {
        for (place, target) in self.everything() {
            let id = self.ids[place.module][place.index];
            let decorations = self.modules[place.module].decorations(target.result());
            let has_symbols = self.product == Product::Library;
            let decorations =
                decorations.filter(|it| has_symbols || !it.is(Decoration::LinkageAttributes));
            for decoration in decorations.filter(|_| id != 0) {
                let source = decoration.instruction;
                let op = match (source.op(), decoration.member) {
                    (Op::Decorate, Some(_)) => Op::MemberDecorate,
                    (Op::DecorateString, Some(_)) => Op::MemberDecorateString,
                    (Op::DecorateId, Some(_)) => Op::MemberDecorateIdEXT,
                    (op, _) => op,
                };
                let words = self.renumbered(place.module, source);
                let rest = words[decoration.start()..].iter().copied();
                self.emit(op, [id].into_iter().chain(decoration.member).chain(rest));
            }
        }
    }

    /// Functions without a body must come before those with one.
    fn functions(&mut self) {
        for has_body in [false, true] {
            for (module, spirv) in self.modules.iter().enumerate() {
                for function in spirv
                    .functions
                    .iter()
                    .filter(|f| f.blocks.is_empty() != has_body)
                {
                    let lines = function.instructions.start.checked_sub(1);
                    let line = lines.filter(|&index| spirv.code.at(index).op() == Op::Line);
                    if self.stays(Place {
                        module,
                        index: function.instructions.start,
                    }) {
                        for index in line.into_iter().chain(function.instructions.clone()) {
                            self.copy(Place { module, index });
                        }
                    }
                }
            }
        }
        for (place, trailing) in self.module_scope() {
            if self.follows_function(place) && trailing.set().0.is_inert() {
                self.copy(place);
            }
        }
    }

    pub fn follows_function(&self, place: Place) -> bool {
        let first = self.modules[place.module].functions.first();
        first.is_some_and(|function| function.instructions.start < place.index)
    }

    /// The symbols that are still imported or exported, each with its name.
    pub fn symbols(&self) -> impl Iterator<Item = (Place, String, LinkageType)> {
        let staying = self
            .everything()
            .filter(|&(place, _)| self.result(place) != 0);
        staying.filter_map(|(place, target)| {
            let (name, linkage) = self.modules[place.module].linkage(target.result())?;
            Some((place, name, linkage))
        })
    }

    /// Whether nothing stands in for the instruction, or for its function.
    pub fn stays(&self, place: Place) -> bool {
        let function = self.modules[place.module].function_at(place.index);
        let index = function.map_or(place.index, |f| f.instructions.start);
        !self.replacements.contains_key(&Place { index, ..place })
    }

    /// The instruction that the id `id` of `module` comes to mean.
    pub fn resolve(&self, module: usize, id: Id) -> Option<Place> {
        let index = self.modules[module].code.definition(id)?.index;
        let place = Place { module, index };
        Some(*self.replacements.get(&place).unwrap_or(&place))
    }

    /// The new id of the result of the instruction at `place`.
    pub fn result(&self, place: Place) -> Id {
        self.ids[place.module][place.index]
    }

    /// The new id for the id `id` of `module`; 0 if nothing defines it.
    fn id(&self, module: usize, id: Id) -> Id {
        self.resolve(module, id)
            .map_or(0, |place| self.result(place))
    }

    /// The words of `instruction`, with the new ids.
    pub fn renumbered(&self, module: usize, instruction: Instruction) -> Vec<u32> {
        let mut words = instruction.words().to_vec();
        let results = 1..words.len() - instruction.operands().len();
        for position in results.chain(instruction.use_positions()) {
            words[position] = self.id(module, words[position]);
        }
        words
    }

    pub fn copy(&mut self, place: Place) {
        let words = self.renumbered(place.module, self.at(place));
        self.words.extend(words);
    }

    fn copy_all(&mut self, ops: &[Op]) {
        for (place, instruction) in self.module_scope() {
            if ops.contains(&instruction.op()) && self.stays(place) {
                self.copy(place);
            }
        }
    }

    pub fn emit(&mut self, op: Op, operands: impl IntoIterator<Item = u32>) {
        let start = self.words.len();
        self.words.push(op as u32);
        self.words.extend(operands);
        self.words[start] |= ((self.words.len() - start) as u32) << 16;
    }

    pub fn at(&self, place: Place) -> Instruction<'a> {
        self.modules[place.module].code.at(place.index)
    }

    fn everything(&self) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let modules = self.modules.iter().enumerate();
        modules.flat_map(|(module, spirv)| spirv.code.iter().map(move |i| placed(module, i)))
    }

    pub fn module_scope(&self) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        let modules = self.modules.iter().enumerate();
        modules.flat_map(|(module, spirv)| spirv.module_scope().map(move |i| placed(module, i)))
    }

    pub fn all(&self, op: Op) -> impl Iterator<Item = Placed<'a>> + use<'a> {
        self.module_scope().filter(move |(_, i)| i.op() == op)
    }
}

/// Whether the writer knows where an instruction at module scope goes.
fn has_section(instruction: Instruction) -> bool {
    use Op::*;
    instruction.result() != 0
        || only_mentions(instruction) && instruction.op() != GraphEntryPointARM
        || matches!(
            instruction.op(),
            Capability | Extension | MemoryModel | SamplerImageAddressingModeNV
        )
}

type Placed<'a> = (Place, Instruction<'a>);

fn placed(module: usize, instruction: Instruction) -> Placed {
    (
        Place {
            module,
            index: instruction.index,
        },
        instruction,
    )
}
