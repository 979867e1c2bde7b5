//! Gives each different constant of the program's rules one operand.

use super::Lowering;
use crate::program::{Constant, Operand, Primitive};
use crate::{Diagnostic, Span, limits};

impl Lowering<'_, '_> {
    pub(super) fn number(&mut self, number: i64, span: Span) -> Operand {
        let Some(number) = self.checker.narrow_number(number, span) else {
            self.failed = true;
            return Operand::ANY;
        };
        self.constant(Primitive::Number, number.cast_unsigned(), span)
    }

    pub(super) fn string(&mut self, string: &str, span: Span) -> Operand {
        let symbol = self.checker.program.symbols.intern(string);
        self.constant(Primitive::Symbol, symbol.0, span)
    }

    fn constant(&mut self, primitive: Primitive, cell: u32, span: Span) -> Operand {
        if let Some(&known) = self.checker.constants.get(&(primitive, cell)) {
            return known;
        }
        let index = self.checker.program.data.constants.len();
        if index == limits::CONSTANTS {
            let message = format!(
                "rules may hold {} different constants at most",
                limits::CONSTANTS
            );
            self.fail(Diagnostic::error(span, message).help("those of plain facts do not count"));
        }
        self.checker
            .program
            .data
            .constants
            .add([Constant { primitive, cell }]);
        let operand = Operand::of_constant(index);
        self.checker.constants.insert((primitive, cell), operand);
        operand
    }
}
