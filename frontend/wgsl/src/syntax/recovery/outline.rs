//! Where an error stands: in which braces, and in which statement or declaration.

use super::Recovery;
use crate::syntax::token::Token;

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holds {
    Declarations,
    Members,
    Imports,
    Statements,
    Cases,
}

/// The file or an open pair of braces, with the statement, declaration or case under way in it.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub holds: Holds,
    /// The first token of what is under way.
    pub start: usize,
    /// The indentation of that token's line.
    pub indent: usize,
    /// Its last keyword that leads up to braces, such as `fn`, `if` or `else`.
    pub keyword: Option<(usize, Token)>,
    /// Its last attribute, if nothing but attributes has come.
    pub attribute: Option<usize>,
    /// The parentheses that are open in it.
    pub parentheses: usize,
    /// Whether something in the braces has been indented past their owner.
    is_indented: bool,
}

pub(super) struct Outline {
    /// The innermost last.
    pub frames: Vec<Frame>,
    /// The first token whose indentation says that a `}` is missing before it.
    pub dedent: Option<usize>,
}

impl Frame {
    fn new(holds: Holds, start: usize) -> Self {
        Self {
            holds,
            start,
            indent: 0,
            keyword: None,
            attribute: None,
            parentheses: 0,
            is_indented: false,
        }
    }

    fn restart(&mut self, start: usize) {
        *self = Self {
            is_indented: self.is_indented,
            ..Self::new(self.holds, start)
        };
    }

    /// What the braces hold that open next.
    fn inner(&self) -> Holds {
        match (self.keyword.map(|(_, keyword)| keyword), self.holds) {
            (Some(Token::Struct), _) => Holds::Members,
            (Some(Token::Import), _) | (_, Holds::Imports) => Holds::Imports,
            (Some(Token::Switch), _) => Holds::Cases,
            (None, Holds::Declarations) => Holds::Declarations,
            _ => Holds::Statements,
        }
    }
}

impl Recovery<'_> {
    /// Follows the tokens that have parsed, up to the one that does not.
    pub(super) fn outline(&self) -> Outline {
        use Token::*;
        let mut outer = Vec::<Frame>::new();
        let mut frame = Frame::new(Holds::Declarations, self.checkpoint);
        let (mut line, mut dedent) = (0, None);
        for index in self.checkpoint..=self.done.len() {
            let (token, indent) = (self.token(index), self.indent(index));
            line = indent.unwrap_or(line);
            if index == frame.start {
                frame.indent = line;
                if let Some((indent, owner)) = indent.zip(outer.last()) {
                    let is_out = match token {
                        Some(CloseBrace) => indent < owner.indent,
                        _ => indent <= owner.indent && frame.is_indented,
                    };
                    dedent = dedent.or(is_out.then_some(index));
                    frame.is_indented |= indent > owner.indent;
                }
            }
            let Some(token) = token.filter(|_| index < self.done.len()) else {
                break;
            };
            match token {
                Attribute(_) | AttributeCall(_)
                    if index == frame.start || frame.attribute.is_some() =>
                {
                    frame.attribute = Some(index);
                }
                OpenParen => frame.parentheses += 1,
                CloseParen => frame.parentheses = frame.parentheses.saturating_sub(1),
                _ if frame.parentheses > 0 => {}
                Semicolon | Skipped => frame.restart(index + 1),
                OpenBrace => {
                    outer.push(Frame {
                        attribute: None,
                        ..frame
                    });
                    frame = Frame::new(frame.inner(), index + 1);
                }
                CloseBrace => {
                    let was_import = frame.holds == Holds::Imports;
                    frame = outer.pop().unwrap_or(frame);
                    dedent = dedent.filter(|_| !outer.is_empty());
                    let has_else = self.token(index + 1) == Some(Else)
                        && matches!(frame.keyword, Some((_, If)));
                    if !was_import && !has_else {
                        frame.restart(index + 1);
                    }
                }
                Fn | Struct | Import | If | Else | Switch | While | For | Loop | Continuing => {
                    (frame.keyword, frame.attribute) = (Some((index, token)), None);
                }
                _ => frame.attribute = None,
            }
        }
        outer.push(frame);
        Outline {
            frames: outer,
            dedent,
        }
    }
}
