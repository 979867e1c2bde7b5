//! The steps that make terms, take them apart, and find them by a field.

use super::Database;
use super::budget::Halt;
use crate::plan::{Key, Step};
use crate::terms::{Terms, TooDeep};
use crate::{Constructor, Interned, limits};

/// What a term costs beyond its fields, in bytes.
const TERM_OVERHEAD: i64 = 16;

impl<'p> Database<'p> {
    pub(crate) fn terms(&self) -> &Terms<'p> {
        &self.terms
    }

    /// What its cells stand for, for [`Program::adopt`](crate::Program::adopt).
    pub fn into_interned(self) -> Interned {
        Interned {
            terms: self.terms.words().to_vec(),
            symbols: self.symbols,
        }
    }

    /// The term with these fields, unless it is too deep.
    pub fn intern_term(&mut self, constructor: Constructor, fields: &[u32]) -> Option<u32> {
        self.terms
            .intern(&self.program.data, constructor.id, fields)
            .ok()
    }

    /// Loads the fields of `inputs[0]`, if its constructor is `inputs[1]`.
    #[inline(never)]
    pub(super) fn unpack(&mut self, step: &Step) -> bool {
        let [term, constructor, _] = step.inputs.map(|input| self.registers[input]);
        let fits = self.terms.constructor(term) == constructor;
        if fits {
            for (field, &cell) in self.terms.fields(term).iter().enumerate() {
                self.registers[step.out.cell(field)] = cell;
            }
        }
        fits
    }

    /// Gives the term of the constructor `inputs[0]` and the fields `keys`. If there is none yet,
    /// makes it or else fails.
    #[inline(never)]
    pub(super) fn pack(&mut self, step: &Step, keys: &[Key], make: bool) -> Result<bool, Halt> {
        const USUAL: usize = 8;
        let (mut short, mut long) = ([0; USUAL], Vec::new());
        let fields = short.get_mut(..keys.len()).unwrap_or_else(|| {
            long.resize(keys.len().min(limits::FIELDS), 0);
            &mut long
        });
        for (field, key) in fields.iter_mut().zip(keys) {
            *field = self.registers[key.register];
        }
        let constructor = self.registers[step.inputs[0]];
        self.registers[step.out] = match self.terms.find(constructor, fields) {
            Some(known) => known,
            None if !make => return Ok(false),
            None => {
                self.budget.text -= TERM_OVERHEAD + size_of_val(fields) as i64;
                if self.budget.text < 0 {
                    return Err(Halt::Terms);
                }
                let made = self.terms.intern(&self.program.data, constructor, fields);
                made.map_err(|TooDeep| Halt::Depth)?
            }
        };
        Ok(true)
    }

    /// Offers the `first` or the next term of the constructor `inputs[0]` whose field `detail` is
    /// `inputs[1]`.
    pub(super) fn holder(&mut self, step: &Step, first: bool) -> bool {
        let [constructor, value, _] = step.inputs.map(|input| self.registers[input]);
        let after = (!first).then(|| self.registers[step.out]);
        let next = self
            .terms
            .holder(constructor, step.detail as usize, value, after);
        next.map(|term| self.registers[step.out] = term).is_some()
    }
}
