//! The tokens of WGSL and WESL.

use shadelog_facts::Symbol;

use super::operator::BinaryOp;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Ident(Symbol),
    Number,
    /// A string, which only `debugPrintf` takes.
    Text,
    /// What is no token.
    Invalid,
    /// Stands for an operand or a type that is not known.
    Unknown,
    /// Stands for statements, declarations or parameters that are not known.
    Skipped,
    /// Follows the last token, for the parser.
    End,
    /// `@name` with no arguments.
    Attribute(Symbol),
    /// `@name` before a `(`.
    AttributeCall(Symbol),
    /// A binary operator that is never a unary one.
    Operator(BinaryOp),
    /// `+=` and the like.
    Compound(BinaryOp),
    /// `++` or `--`.
    Step(BinaryOp),
    TemplateStart,
    TemplateEnd,
    Minus,
    Star,
    Ampersand,
    Bang,
    Tilde,
    Equals,
    Arrow,
    Dot,
    Comma,
    Colon,
    PathSeparator,
    Semicolon,
    Underscore,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Alias,
    As,
    Break,
    Case,
    Const,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    /// `enable` or `requires`.
    Enable,
    False,
    Fn,
    For,
    If,
    Import,
    Let,
    Loop,
    Override,
    Return,
    Struct,
    Switch,
    True,
    Var,
    While,
}

impl Token {
    /// How a message names a token that the parser has looked for.
    pub fn spelling(self) -> Option<&'static str> {
        Some(match self {
            Self::TemplateEnd => ">",
            Self::Star => "*",
            Self::Equals => "=",
            Self::Arrow => "->",
            Self::Comma => ",",
            Self::Colon => ":",
            Self::PathSeparator => "::",
            Self::Semicolon => ";",
            Self::OpenParen => "(",
            Self::CloseParen => ")",
            Self::CloseBracket => "]",
            Self::OpenBrace => "{",
            Self::CloseBrace => "}",
            Self::As => "as",
            Self::Case => "case",
            Self::Default => "default",
            Self::If => "if",
            _ => return None,
        })
    }

    pub fn keyword(word: &str) -> Option<Self> {
        Some(match word {
            "_" => Self::Underscore,
            "alias" => Self::Alias,
            "as" => Self::As,
            "break" => Self::Break,
            "case" => Self::Case,
            "const" => Self::Const,
            "const_assert" => Self::ConstAssert,
            "continue" => Self::Continue,
            "continuing" => Self::Continuing,
            "default" => Self::Default,
            "diagnostic" => Self::Diagnostic,
            "discard" => Self::Discard,
            "else" => Self::Else,
            "enable" | "requires" => Self::Enable,
            "false" => Self::False,
            "fn" => Self::Fn,
            "for" => Self::For,
            "if" => Self::If,
            "import" => Self::Import,
            "let" => Self::Let,
            "loop" => Self::Loop,
            "override" => Self::Override,
            "return" => Self::Return,
            "struct" => Self::Struct,
            "switch" => Self::Switch,
            "true" => Self::True,
            "var" => Self::Var,
            "while" => Self::While,
            _ => return None,
        })
    }
}
