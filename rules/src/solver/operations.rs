//! The names of branches and operations in `lib/solver.dl`.

use shadelog_solver::{Binary, Sign, Unary};

/// The fields of a branch of `Term`, or of `Recurrences`, which has no name: terms, symbols and numbers.
pub fn shape(branch: &str) -> &'static [u8] {
    match branch {
        "Number" => b"n",
        "Shared" | "Own" => b"tnn",
        "Copy" => b"nt",
        "Unary" => b"st",
        "Unsigned" | "Signed" => b"stt",
        "Not" | "Carried" => b"t",
        "Select" | "With" => b"ttt",
        "Always" => b"tttt",
        "" => b"ttttt",
        _ => b"tt",
    }
}

pub fn binary(name: &str) -> Option<Binary> {
    Some(match name {
        "add" => Binary::Add,
        "subtract" => Binary::Subtract,
        "multiply" => Binary::Multiply,
        "divide" => Binary::Divide,
        "remainder" => Binary::Remainder,
        "modulo" => Binary::Modulo,
        "and" => Binary::And,
        "or" => Binary::Or,
        "xor" => Binary::Xor,
        "shift_left" => Binary::ShiftLeft,
        "shift_right" => Binary::ShiftRight,
        "min" => Binary::Min,
        "max" => Binary::Max,
        "equal" => Binary::Equal,
        "not_equal" => Binary::NotEqual,
        "less" => Binary::Less,
        "less_equal" => Binary::LessEqual,
        "greater" => Binary::Greater,
        "greater_equal" => Binary::GreaterEqual,
        _ => return None,
    })
}

pub fn unary(name: &str) -> Option<Unary> {
    Some(match name {
        "count_ones" => Unary::CountOnes,
        "leading_zeros" => Unary::LeadingZeros,
        "trailing_zeros" => Unary::TrailingZeros,
        "reverse_bits" => Unary::ReverseBits,
        "signed" => Unary::Read(Sign::Signed),
        "unsigned" => Unary::Read(Sign::Unsigned),
        "fits" => Unary::Fits(Sign::Unsigned),
        "fits_signed" => Unary::Fits(Sign::Signed),
        _ => return None,
    })
}
