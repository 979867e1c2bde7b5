//! Where an expression needs parentheses.

use shadelog_facts::{Facts, Wanted};

use crate::syntax::ast::ExprKind;
use crate::syntax::lexer::Lexer;
use crate::syntax::operator::BinaryOp;
use crate::syntax::token::Token;

/// The loosest operator of an expression.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// It has none, or only `.` and `[]`.
    Tight,
    Prefixed,
    Binary(BinaryOp),
}

/// What stands on one side of an expression, and so takes it as an operand.
#[derive(Clone, Copy, Default)]
pub(super) enum Neighbour {
    #[default]
    None,
    Prefix,
    Postfix,
    Binary(BinaryOp),
}

/// A place for an expression.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub left: Neighbour,
    pub right: Neighbour,
}

impl Form {
    pub fn of(kind: ExprKind) -> Self {
        match kind {
            ExprKind::Unary(..) => Self::Prefixed,
            ExprKind::Binary(binary) => Self::Binary(binary.op),
            _ => Self::Tight,
        }
    }
}

impl Slot {
    /// Whether an expression of this `form` means the same here without parentheses.
    pub fn takes(self, form: Form) -> bool {
        let fits = |neighbour, is_left_operand| match (neighbour, form) {
            (Neighbour::None, _) | (_, Form::Tight) => true,
            (Neighbour::Postfix, _) => false,
            (_, Form::Prefixed) => true,
            (Neighbour::Prefix, _) => false,
            (Neighbour::Binary(outer), Form::Binary(inner)) => binds(outer, inner, is_left_operand),
        };
        fits(self.left, false) && fits(self.right, true)
    }
}

/// Whether WGSL's grammar lets an operation with `inner` be an operand of `outer`, as it stands.
fn binds(outer: BinaryOp, inner: BinaryOp, is_left_operand: bool) -> bool {
    let is_arithmetic = |op: BinaryOp| op.precedence() >= BinaryOp::Add.precedence();
    let is_number = is_arithmetic(inner) || inner.is_shift();
    let continues = is_left_operand && inner == outer;
    match outer {
        BinaryOp::And | BinaryOp::Or => is_number || inner.is_comparison() || continues,
        BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => continues,
        _ if outer.is_comparison() => is_number,
        _ if outer.is_shift() => false,
        _ => inner.precedence() + u8::from(is_left_operand) > outer.precedence(),
    }
}

/// Whether `after` would join the end of `before` in one token, or start a comment with it.
pub(super) fn would_join(before: &str, after: &str) -> bool {
    let pair = (before.as_bytes().last(), after.as_bytes().first());
    matches!(
        pair,
        (Some(b'-'), Some(b'-')) | (Some(b'&'), Some(b'&')) | (Some(b'/'), Some(b'*'))
    )
}

/// The tokens of the code that a rule writes, with a name in place of each node that it quotes.
pub(super) struct Skeleton(Vec<(usize, Token)>);

impl Skeleton {
    pub fn new(text: &str) -> Self {
        let mut names = Facts::new(Wanted::ALL);
        let tokens = Lexer::new(text, 0, &mut names, 0).all().into_iter();
        Self(Vec::from_iter(
            tokens.map(|(start, token, _)| (start as usize, token)),
        ))
    }

    /// The place of the name at `offset`.
    pub fn slot(&self, offset: usize) -> Slot {
        let Ok(at) = self.0.binary_search_by_key(&offset, |&(start, _)| start) else {
            return Slot::default();
        };
        // A template list ends at a `>` and is not found past a `&&`, as if it were a comparison.
        let side = |at: usize| match self.0.get(at) {
            Some((_, Token::TemplateStart | Token::TemplateEnd)) => {
                Neighbour::Binary(BinaryOp::Less)
            }
            _ => self.operator(at),
        };
        Slot {
            left: side(at.wrapping_sub(1)),
            right: match self.0.get(at + 1) {
                Some((_, Token::Dot | Token::OpenBracket)) => Neighbour::Postfix,
                _ => side(at + 1),
            },
        }
    }

    /// Its form, as an expression.
    pub fn form(&self) -> Form {
        let (mut depth, mut loosest) = (0, None::<BinaryOp>);
        for (at, (_, token)) in self.0.iter().enumerate() {
            match token {
                Token::OpenParen | Token::OpenBracket | Token::TemplateStart => depth += 1,
                Token::CloseParen | Token::CloseBracket | Token::TemplateEnd => depth -= 1,
                _ => {}
            }
            if let (0, Neighbour::Binary(op)) = (depth, self.operator(at))
                && loosest.is_none_or(|it| op.precedence() <= it.precedence())
            {
                loosest = Some(op);
            }
        }
        match (loosest, self.operator(0)) {
            (Some(op), _) => Form::Binary(op),
            (None, Neighbour::Prefix) => Form::Prefixed,
            (None, _) => Form::Tight,
        }
    }

    fn operator(&self, at: usize) -> Neighbour {
        use Token::*;
        let follows_operand = matches!(
            self.0.get(at.wrapping_sub(1)),
            Some((
                _,
                Ident(_) | Number | True | False | CloseParen | CloseBracket
            ))
        );
        match self.0.get(at).map(|&(_, token)| token) {
            Some(Operator(op)) => Neighbour::Binary(op),
            Some(Minus) if follows_operand => Neighbour::Binary(BinaryOp::Subtract),
            Some(Star) if follows_operand => Neighbour::Binary(BinaryOp::Multiply),
            Some(Ampersand) if follows_operand => Neighbour::Binary(BinaryOp::BitAnd),
            Some(Minus | Star | Ampersand | Bang | Tilde) => Neighbour::Prefix,
            _ => Neighbour::None,
        }
    }
}
