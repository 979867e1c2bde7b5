//! The grammar of WGSL, with WESL's imports and conditions, by recursive descent. It looks one token
//! ahead, and stops at the first that has no place.

mod expressions;
mod items;
mod statements;

use super::ast::{Attribute, Ident};
use super::builder::{Builder, Mark};
use super::errors::{Error, Expected};
use super::lexer::Spanned;
use super::token::Token;
use crate::arena::{Id, List};
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;

/// Puts the next tokens in an empty list. At the end there are none.
pub(super) type Tokens<'a> = &'a mut dyn FnMut(&mut Vec<Spanned>);

/// Parses a file into `builder`. It asks for no token after that of an error.
pub(super) fn parse<'a>(builder: Builder<'a>, tokens: Tokens) -> Result<Builder<'a>, Error> {
    let base = builder.conditions.base;
    let mut parser = Parser {
        b: builder,
        tokens,
        batch: Vec::new(),
        taken: 0,
        token: Token::End,
        span: Span::new(base, base),
        end: base,
        expected: Vec::new(),
        braces: 0,
        brackets: 0,
        too_deep: None,
    };
    parser.advance();
    match (parser.items(Token::End), parser.too_deep) {
        (Ok(()), _) => Ok(parser.b),
        (Err(Stuck), Some(fault)) => Err(Error::TooDeep(fault.into())),
        (Err(Stuck), None) => Err(Error::Unexpected {
            found: parser.token,
            span: parser.span,
            expected: parser.expected,
        }),
    }
}

/// The parser cannot go on. Its state says why.
struct Stuck;

type Parsed<T> = Result<T, Stuck>;

struct Parser<'a, 't> {
    b: Builder<'a>,
    tokens: Tokens<'t>,
    batch: Vec<Spanned>,
    /// How many of `batch` have been read.
    taken: usize,
    /// The next token, and its span.
    token: Token,
    span: Span,
    /// Where the token before it ends.
    end: u32,
    /// What has been looked for in vain at the next token.
    expected: Vec<Expected>,
    /// The levels of blocks, and of expressions, that are open.
    braces: u32,
    brackets: u32,
    too_deep: Option<Fault>,
}

impl Parser<'_, '_> {
    #[inline]
    fn advance(&mut self) {
        self.end = self.span.end;
        self.expected.clear();
        let (start, token, end) = match self.batch.get(self.taken) {
            Some(&next) => next,
            None => self.refill(),
        };
        (self.token, self.span) = (token, Span::new(start, end));
        self.taken += 1;
    }

    #[inline(never)]
    fn refill(&mut self) -> Spanned {
        self.batch.clear();
        self.taken = 0;
        (self.tokens)(&mut self.batch);
        let end = (self.end, Token::End, self.end);
        self.batch.first().copied().unwrap_or(end)
    }

    /// Whether `token` is next.
    #[inline(always)]
    fn is(&mut self, token: Token) -> bool {
        self.token == token || {
            self.expected.push(Expected::Token(token));
            false
        }
    }

    /// Takes `token`, if it is next.
    #[inline(always)]
    fn eat(&mut self, token: Token) -> bool {
        self.is(token) && {
            self.advance();
            true
        }
    }

    #[inline(always)]
    fn expect(&mut self, token: Token) -> Parsed<()> {
        self.eat(token).then_some(()).ok_or(Stuck)
    }

    #[cold]
    fn lacks<T>(&mut self, expected: Expected) -> Parsed<T> {
        self.expected.push(expected);
        Err(Stuck)
    }

    /// The text from `start` to the last token taken.
    #[inline]
    fn since(&self, start: u32) -> Span {
        Span::new(start, self.end)
    }

    #[inline]
    fn ident(&mut self) -> Parsed<Ident> {
        let (Token::Ident(name), span) = (self.token, self.span) else {
            return self.lacks(Expected::Name);
        };
        self.advance();
        Ok(Ident { name, span })
    }

    /// Items with commas between them and perhaps after them, and then `close`.
    #[inline]
    fn separated<T>(
        &mut self,
        close: Token,
        item: impl Fn(&mut Self) -> Parsed<Id<T>>,
    ) -> Parsed<Mark> {
        let mark = self.b.mark();
        while !self.is(close) {
            let id = item(self)?;
            self.b.more(id);
            if !self.eat(Token::Comma) {
                break;
            }
        }
        self.expect(close).map(|()| mark)
    }

    #[inline]
    fn attributes(&mut self) -> Parsed<List<Attribute>> {
        match self.token {
            Token::Attribute(_) | Token::AttributeCall(_) => self.some_attributes(),
            _ => Ok(List::EMPTY),
        }
    }

    fn some_attributes(&mut self) -> Parsed<List<Attribute>> {
        let mark = self.b.mark();
        while let Token::Attribute(name) | Token::AttributeCall(name) = self.token {
            let (start, is_call) = (self.span.start, self.token == Token::AttributeCall(name));
            self.advance();
            let arguments = match is_call {
                true => self.arguments()?,
                false => List::EMPTY,
            };
            let attribute = self.b.attribute(name, arguments, self.since(start));
            self.b.more(attribute);
        }
        Ok(self.b.list(mark))
    }

    /// Parses what stands within one more pair of braces.
    fn in_braces<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.braces >= limits::STATEMENT_DEPTH && self.token == Token::OpenBrace {
            return self.refuse(self.span, "blocks are", limits::STATEMENT_DEPTH);
        }
        self.expect(Token::OpenBrace)?;
        self.braces += 1;
        let parsed = limits::descend(self.braces, || inner(self))?;
        self.braces -= 1;
        Ok(parsed)
    }

    #[cold]
    fn refuse<T>(&mut self, at: Span, what: &str, limit: u32) -> Parsed<T> {
        self.too_deep = Some(Fault::too_deep(at, what, limit));
        Err(Stuck)
    }
}
