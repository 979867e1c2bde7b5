//! Inputs that are costly to state, and so are asked for only when a rule needs one of them.

use super::fixpoint::Status;
use super::{Database, Stopped};
use crate::{Diagnostic, RelationId, Symbols};

/// The rows of several relations, each in the form that [`Database::load`] takes.
type Tables = Vec<(RelationId, Vec<u32>)>;

/// Gives the rows, or else says which limit they pass.
type Supplier<'p> = dyn FnOnce(&mut Symbols) -> Result<Tables, String> + Send + Sync + 'p;

pub(super) struct Deferred<'p> {
    relations: Vec<RelationId>,
    supplier: Box<Supplier<'p>>,
}

impl<'p> Database<'p> {
    /// Leaves the input `relations` open until one of them is computed. Then `supplier` gives the
    /// rows of all, and may add symbols. A database takes one such supplier.
    pub fn defer(
        &mut self,
        relations: Vec<RelationId>,
        supplier: impl FnOnce(&mut Symbols) -> Result<Tables, String> + Send + Sync + 'p,
    ) {
        assert!(self.deferred.is_none(), "inputs are deferred already");
        for relation in &relations {
            self.status[relation.index()] = Status::Pending;
            self.present = self.present.with(*relation);
        }
        self.deferred = Some(Deferred {
            relations,
            supplier: Box::new(supplier),
        });
    }

    /// Completes the deferred input `relation`, and with it the others.
    #[cold]
    pub(super) fn fetch(&mut self, relation: RelationId) -> Result<(), Stopped> {
        if let Some(Deferred {
            relations,
            supplier,
        }) = self.deferred.take()
        {
            match supplier(&mut self.symbols) {
                Ok(tables) => {
                    for relation in relations {
                        self.status[relation.index()] = Status::Empty;
                    }
                    for (relation, cells) in tables {
                        self.load(relation, cells);
                    }
                }
                Err(message) => {
                    self.ran_out = true;
                    for relation in relations {
                        let span = self.program.data.relations[relation.0].span;
                        self.abandon(relation, &Diagnostic::error(span, message.clone()).into());
                    }
                }
            }
        }
        self.failure(relation)
    }
}
