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
        if let Some(&known) = self.checker.numbers.get(&number) {
            return known;
        }
        let operand = self.constant(Primitive::Number, number.cast_unsigned(), span);
        self.checker.numbers.insert(number, operand);
        operand
    }

    pub(super) fn string(&mut self, string: &str, span: Span) -> Operand {
        let symbol = self.checker.program.symbols.intern(string);
        if let Some(&known) = self.checker.strings.get(&symbol) {
            return known;
        }
        let operand = self.constant(Primitive::Symbol, symbol.0, span);
        self.checker.strings.insert(symbol, operand);
        operand
    }

    fn constant(&mut self, primitive: Primitive, cell: u32, span: Span) -> Operand {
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
        Operand::of_constant(index)
    }
}
