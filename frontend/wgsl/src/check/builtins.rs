//! The built-in functions of WGSL, wgpu and Chromium, by name.

use super::overloads::Overload;
use super::overloads::table::FUNCTIONS;

/// A row of the table of overloads.
#[derive(Clone, Copy)]
pub(crate) struct Builtin(u8);

/// What a built-in function does, beyond computing a value from its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Nothing, and it may stand in a constant expression.
    Const,
    /// Nothing to the memory behind a pointer.
    Runtime,
    /// It reads through its pointer arguments.
    Reads,
    /// It writes through its pointer arguments.
    Writes,
    /// It reads and writes through its pointer arguments.
    Updates,
}

impl Builtin {
    pub fn named(name: &str) -> Option<Self> {
        let holds =
            |names: &str| names.contains(name) && names.split(' ').any(|known| known == name);
        let row = FUNCTIONS.iter().position(|(names, ..)| holds(names))?;
        row.try_into().ok().map(Self)
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        FUNCTIONS.iter().flat_map(|(names, ..)| names.split(' '))
    }

    pub fn effect(self) -> Effect {
        FUNCTIONS[usize::from(self.0)].1
    }

    pub(super) fn overloads(self) -> &'static [Overload] {
        FUNCTIONS[usize::from(self.0)].2
    }
}
