//! Gives each different constant of the program's rules one operand.

use super::Lowering;
use crate::program::{Constant, Operand, Primitive, Text};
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
        let operand = self.constant(Primitive::Number, number, Text::default(), span);
        self.checker.numbers.insert(number, operand);
        operand
    }

    pub(super) fn string(&mut self, string: &str, span: Span) -> Operand {
        if let Some(&known) = self.checker.strings.get(string) {
            return known;
        }
        let text = self.checker.program.add_text(string);
        let operand = self.constant(Primitive::Symbol, 0, text, span);
        self.checker.strings.insert(string.into(), operand);
        operand
    }

    fn constant(&mut self, primitive: Primitive, number: i32, text: Text, span: Span) -> Operand {
        let index = self.checker.program.data.constants.len();
        if index == limits::CONSTANTS {
            let message = format!(
                "rules may hold {} different constants at most",
                limits::CONSTANTS
            );
            self.fail(Diagnostic::error(span, message).help("those of plain facts do not count"));
        }
        self.checker.program.data.constants.add([Constant {
            primitive,
            number,
            text,
        }]);
        Operand::of_constant(index)
    }
}
