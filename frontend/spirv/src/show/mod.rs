//! The way back from nodes to text: the user's own, or a listing of a binary.

mod describe;
mod listing;
mod records;
mod source_text;
mod sources;

use std::sync::{Arc, OnceLock};

use shadelog_facts::{CompiledFrom, Facts, Location, Node, Origin, TooLarge};

use crate::code::{Id, Instruction};
use crate::lower::model;
use crate::read::{Given, Spirv};
pub use describe::shorten;
use listing::Listing;
pub use listing::literal;
pub use sources::SourceFiles;
use sources::Sources;

/// The places of the nodes of one module, or of several that are being linked.
#[derive(Default)]
pub struct Places {
    /// In order of node.
    modules: Vec<Placed>,
    /// The nodes that are not instructions, in order, each with the index of its module.
    extras: Vec<(Node, usize, Extra)>,
    /// Whether a linked symbol's entity is its name.
    pub by_symbol: bool,
}

struct Placed {
    spirv: Arc<Spirv>,
    /// The node of the first instruction. The others follow.
    first: Node,
    listing: OnceLock<Listing>,
    sources: OnceLock<Sources>,
}

/// Something that has a node but no instruction of its own.
#[derive(Clone, Copy)]
pub enum Extra {
    /// A member of the struct with this id.
    Member(Id, u32),
    /// An id that nothing defines.
    Undefined(Id),
}

impl Places {
    /// Gives each instruction of `spirv` a node, and returns the first.
    pub fn add(&mut self, facts: &mut Facts, spirv: Arc<Spirv>) -> Node {
        let first = facts.reserve(spirv.code.len());
        self.modules.push(Placed {
            spirv,
            first,
            listing: OnceLock::new(),
            sources: OnceLock::new(),
        });
        first
    }

    /// How many modules have been added.
    pub fn module_count(&self) -> usize {
        self.modules.len()
    }

    /// A node for something in the module that was added last.
    pub fn add_extra(&mut self, facts: &mut Facts, extra: Extra) -> Node {
        let node = facts.reserve(1);
        self.extras.push((node, self.modules.len() - 1, extra));
        node
    }

    fn extra(&self, node: Node) -> Option<(&Placed, Extra)> {
        let found = self.extras.binary_search_by_key(&node, |&(node, ..)| node);
        let (_, module, extra) = self.extras[found.ok()?];
        Some((&self.modules[module], extra))
    }

    /// The instruction that `node` stands for, or in.
    fn instruction(&self, node: Node) -> Option<(&Placed, Instruction<'_>)> {
        if let Some((placed, Extra::Member(id, _))) = self.extra(node) {
            return Some((placed, placed.spirv.code.definition(id)?));
        }
        let after = self.modules.partition_point(|placed| placed.first <= node);
        let placed = &self.modules[after.checked_sub(1)?];
        let (code, index) = (&placed.spirv.code, (node.0 - placed.first.0) as usize);
        (index < code.len()).then(|| (placed, code.at(index)))
    }

    /// The id that an instruction defines; else that of its function; else the one that it is about.
    fn entity(&self, spirv: &Spirv, instruction: Instruction) -> Option<String> {
        if let Some((symbol, _)) = spirv
            .linkage(instruction.result())
            .filter(|_| self.by_symbol)
        {
            return Some(symbol);
        }
        let function = || {
            Some(
                spirv
                    .function_at(instruction.index)?
                    .head(&spirv.code)
                    .result(),
            )
        };
        let own = Some(instruction.result()).filter(|&id| id != 0);
        let id = own
            .or_else(function)
            .or_else(|| instruction.uses().next())?;
        Some(spirv.id_text(id))
    }
}

impl Origin for Places {
    fn locate(&self, node: Node) -> Option<Location> {
        let (placed, instruction) = self.instruction(node)?;
        let (source, spans) = match &placed.spirv.given {
            Given::Text(text) => (&text.source, &text.instructions),
            Given::Binary { .. } => {
                let listing = placed.listing.get_or_init(|| Listing::new(&placed.spirv));
                (&listing.source, &listing.instructions)
            }
        };
        Some(Location {
            source: source.clone(),
            span: spans[instruction.index].clone(),
            entity: self.entity(&placed.spirv, instruction),
        })
    }

    fn describe(&self, node: Node) -> Option<String> {
        Some(match self.extra(node) {
            Some((placed, Extra::Member(id, member))) => {
                describe::member(&placed.spirv, id, member)
            }
            Some((placed, Extra::Undefined(id))) => shorten(&placed.spirv.id_text(id)),
            None => {
                let (placed, instruction) = self.instruction(node)?;
                placed.spirv.describe(instruction)
            }
        })
    }

    fn model(&self, facts: &mut Facts) -> Result<(), TooLarge> {
        // Linking looks at no code.
        let ([placed], false) = (&self.modules[..], self.by_symbol) else {
            return Ok(());
        };
        let members = self
            .extras
            .iter()
            .filter_map(|&(node, _, extra)| match extra {
                Extra::Member(id, 0) => Some((id, node)),
                _ => None,
            });
        model::lower(&placed.spirv, placed.first, members.collect(), facts)
    }

    fn compiled_from(&self, node: Node) -> Option<CompiledFrom> {
        let (placed, instruction) = self.instruction(node)?;
        let sources = placed.sources.get_or_init(|| Sources::new(&placed.spirv));
        sources.of(&placed.spirv, instruction)
    }
}
