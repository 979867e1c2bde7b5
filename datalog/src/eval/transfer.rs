//! Takes rows from one database to another of the same program.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::fixpoint::Status;
use super::{Database, Stopped};
use crate::program::Inputs;
use crate::terms::NIL;
use crate::{Column, Constructor, Primitive, RelationId, Symbol, Type};

/// The rows of some relations, with all that their cells stand for.
#[derive(Default)]
pub struct Parcel {
    /// Each relation, with the number of its rows and their cells.
    tables: Vec<(RelationId, usize, Vec<u32>)>,
    symbols: Vec<(u32, String)>,
    /// The cell, the constructor and the fields of each term, after the terms that it holds.
    terms: Vec<(u32, u32, Vec<u32>)>,
}

impl Database<'_> {
    /// Computes `relations`, and packs their rows up. `renumber` replaces each `number` in them.
    pub fn export(
        &mut self,
        relations: &[RelationId],
        mut renumber: impl FnMut(Type, u32) -> u32,
    ) -> Result<Parcel, Stopped> {
        relations.iter().try_for_each(|&it| self.compute(it))?;
        let (mut symbols, mut terms) = (BTreeSet::new(), BTreeSet::new());
        let mut pack = |(column, &cell): (Column, &u32), terms: &mut BTreeSet<u32>| {
            match column.of.primitive() {
                Primitive::Number => return renumber(column.of, cell),
                Primitive::Symbol => _ = symbols.insert(cell),
                Primitive::Record => terms.extend((cell != NIL).then_some(cell)),
                Primitive::Unsigned | Primitive::Float => {}
            }
            cell
        };
        let mut parcel = Parcel::default();
        for &relation in relations {
            let (columns, rows) = (
                self.program.relation(relation).columns(),
                self.rows(relation),
            );
            let count = rows.len();
            let cells = rows.flat_map(|row| columns.clone().zip(row));
            let cells = cells.map(|cell| pack(cell, &mut terms)).collect();
            parcel.tables.push((relation, count, cells));
        }
        // A term is made after its parts, and so has a higher cell.
        while let Some(term) = terms.pop_last() {
            let constructor = self.terms.constructor(term);
            let columns = Constructor::new(self.program, constructor).fields();
            let fields = columns.zip(self.terms.fields(term));
            let fields = fields.map(|cell| pack(cell, &mut terms)).collect();
            parcel.terms.push((term, constructor, fields));
        }
        parcel.terms.reverse();
        let spell = |cell| (cell, self.symbols.text(Symbol(cell)).to_owned());
        parcel.symbols = symbols.into_iter().map(spell).collect();
        Ok(parcel)
    }

    /// Adds the rows of `parcel`, before anything is computed. Its relations then have only the rows
    /// of parcels, whatever their rules say. `renumber` replaces each `number` in them.
    pub fn import(&mut self, parcel: &Parcel, mut renumber: impl FnMut(Type, u32) -> u32) {
        // The rules that read these rows must run, though the inputs behind them have none.
        self.present = Inputs::ALL;
        let intern = |(cell, text): &(u32, String)| (*cell, self.symbols.intern(text).0);
        let symbols: FxHashMap<_, _> = parcel.symbols.iter().map(intern).collect();
        let mut terms = FxHashMap::from_iter([(NIL, NIL)]);
        let mut unpack = |(column, cell): (Column, &u32), terms: &FxHashMap<u32, u32>| match column
            .of
            .primitive()
        {
            Primitive::Number => renumber(column.of, *cell),
            Primitive::Symbol => symbols[cell],
            Primitive::Record => terms[cell],
            Primitive::Unsigned | Primitive::Float => *cell,
        };
        for (term, constructor, fields) in &parcel.terms {
            let constructor = Constructor::new(self.program, *constructor);
            let fields = constructor.fields().zip(fields);
            let fields: Vec<_> = fields.map(|cell| unpack(cell, &terms)).collect();
            let made = self.intern_term(constructor, &fields);
            terms.insert(*term, made.expect("it is as deep as it was"));
        }
        for (relation, count, cells) in &parcel.tables {
            let columns = self.program.relation(*relation).columns();
            let (table, mut cells) = (&mut self.tables[relation.index()], cells.iter());
            for _ in 0..*count {
                let row = columns.clone().zip(&mut cells);
                table.insert(&Vec::from_iter(row.map(|cell| unpack(cell, &terms))));
            }
            table.history().given = table.len;
            table.publish();
            self.status[relation.index()] = match table.len {
                0 => Status::Empty,
                _ => Status::Filled,
            };
            self.touched.push(*relation);
        }
    }
}
