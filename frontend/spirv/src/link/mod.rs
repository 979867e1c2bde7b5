//! Linking. The rules say which type, constant or symbol stands in for which; this writes the
//! module that follows.

mod globals;
mod header;
mod interface;
mod writer;

use std::sync::Arc;

use shadelog_facts::{InputError, Module, Node, Wanted};

use crate::lower;
use crate::read::{Fault, Spirv};
use writer::Writer;

/// Modules that are being linked.
pub struct Linker {
    modules: Vec<Arc<Spirv>>,
    /// The node of each module's first instruction.
    firsts: Vec<Node>,
}

/// What a linked module is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    /// A later link: it keeps its exports.
    Library,
    /// A pipeline: it has entry points, and no symbols.
    Executable,
}

impl Linker {
    /// The linker for `modules`, and the facts about them all.
    pub fn new(modules: Vec<Spirv>, wanted: Wanted) -> (Self, Module) {
        let modules = Vec::from_iter(modules.into_iter().map(Arc::new));
        let (module, firsts) = lower::linkage(&modules, wanted);
        (Self { modules, firsts }, module)
    }

    /// The linked binary. `replacements` are the rows of `link_replacement`. An error comes with the
    /// name of the file that it is about.
    pub fn write(
        &self,
        replacements: &[(Node, Node)],
        product: Product,
    ) -> Result<Vec<u8>, (String, Box<InputError>)> {
        let places = replacements
            .iter()
            .filter_map(|&(old, new)| Some((self.place(old)?, self.place(new)?)));
        match Writer::new(&self.modules, places.collect(), product).write() {
            Ok(words) => Ok(words.iter().flat_map(|word| word.to_le_bytes()).collect()),
            Err(Refusal(at, message)) => {
                let spirv = &self.modules[at.module];
                let error = spirv.error(Fault(at.index, message));
                Err((spirv.file().into(), Box::new(error)))
            }
        }
    }

    fn place(&self, node: Node) -> Option<Place> {
        let module = self
            .firsts
            .partition_point(|&first| first <= node)
            .checked_sub(1)?;
        let index = (node.0 - self.firsts[module].0) as usize;
        (index < self.modules[module].code.len()).then_some(Place { module, index })
    }
}

/// An instruction of one of the modules.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Place {
    module: usize,
    index: usize,
}

/// Why no module can be written, and the instruction to blame.
struct Refusal(Place, String);
