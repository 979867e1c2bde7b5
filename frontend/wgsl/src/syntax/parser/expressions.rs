//! Expressions, and types, which are names.

use super::{Parsed, Parser};
use crate::arena::List;
use crate::limits;
use crate::syntax::ast::*;
use crate::syntax::errors::Expected;
use crate::syntax::operator::{BinaryOp, UnaryOp};
use crate::syntax::token::Token;

impl Parser<'_, '_> {
    /// Operators are read flat, and the builder regroups them.
    pub(super) fn expression(&mut self) -> Parsed<ExprId> {
        let start = self.span.start;
        let mut left = self.operand(Expected::Expression)?;
        loop {
            let op = match self.token {
                Token::Operator(op) => op,
                Token::Minus => BinaryOp::Subtract,
                Token::Star => BinaryOp::Multiply,
                Token::Ampersand => BinaryOp::BitAnd,
                _ => break,
            };
            self.advance();
            let middle = self.span.start;
            let right = self.operand(Expected::Expression)?;
            left = self.b.binary(left, op, right, start, self.since(middle));
        }
        self.expected.push(Expected::Operator);
        Ok(left)
    }

    /// An expression, unless `close` is next.
    pub(super) fn expression_before(&mut self, close: Token) -> Parsed<Option<ExprId>> {
        (!self.is(close)).then(|| self.expression()).transpose()
    }

    /// An expression with no binary operator, but within brackets. It starts what is `expected`.
    pub(super) fn operand(&mut self, expected: Expected) -> Parsed<ExprId> {
        let start = self.span.start;
        let mut base = match self.token {
            Token::Ident(_) | Token::Unknown => self.name_or_call()?,
            Token::Number => self.leaf(ExprKind::Number),
            Token::Text => self.leaf(ExprKind::Text),
            Token::True | Token::False => self.leaf(ExprKind::Bool(self.token == Token::True)),
            Token::OpenParen => {
                self.advance();
                let inner = self.deeper(Self::expression)?;
                self.expect(Token::CloseParen)?;
                self.b.parenthesize(inner)
            }
            Token::Minus => return self.prefixed(UnaryOp::Negate),
            Token::Bang => return self.prefixed(UnaryOp::Not),
            Token::Tilde => return self.prefixed(UnaryOp::Complement),
            Token::Star => return self.prefixed(UnaryOp::Deref),
            Token::Ampersand => return self.prefixed(UnaryOp::AddressOf),
            _ => return self.lacks(expected),
        };
        loop {
            let kind = match self.token {
                Token::Dot => {
                    self.advance();
                    ExprKind::Member(base, self.ident()?.name)
                }
                Token::OpenBracket => {
                    self.advance();
                    let index = self.deeper(Self::expression)?;
                    self.expect(Token::CloseBracket)?;
                    ExprKind::Index(base, index)
                }
                _ => return Ok(base),
            };
            base = self.b.expr(kind, self.since(start));
        }
    }

    fn prefixed(&mut self, op: UnaryOp) -> Parsed<ExprId> {
        let start = self.span.start;
        self.advance();
        // Parentheses count their own level.
        let inner = match self.token {
            Token::OpenParen => self.operand(Expected::Expression)?,
            _ => self.deeper(|this| this.operand(Expected::Expression))?,
        };
        Ok(self.b.expr(ExprKind::Unary(op, inner), self.since(start)))
    }

    /// An expression of one token.
    #[inline]
    fn leaf(&mut self, kind: ExprKind) -> ExprId {
        let id = self.b.expr(kind, self.span);
        self.advance();
        id
    }

    #[inline]
    fn name_or_call(&mut self) -> Parsed<ExprId> {
        let (start, name) = (self.span.start, self.ty()?);
        if self.token != Token::OpenParen {
            return Ok(name);
        }
        let call = ExprKind::Call(name, self.arguments()?);
        Ok(self.b.expr(call, self.since(start)))
    }

    pub(super) fn arguments(&mut self) -> Parsed<List<Expr>> {
        self.expect(Token::OpenParen)?;
        let mark = self.deeper(|this| this.separated(Token::CloseParen, Self::expression))?;
        Ok(self.b.list(mark))
    }

    /// A name, with its module path and its template list.
    #[inline]
    pub(super) fn ty(&mut self) -> Parsed<ExprId> {
        let first = match self.token {
            Token::Ident(_) => self.ident()?,
            Token::Unknown => return Ok(self.leaf(ExprKind::Unknown)),
            _ => return self.lacks(Expected::Type),
        };
        match self.token {
            Token::TemplateStart | Token::PathSeparator => self.path(first),
            _ => Ok(self.b.expr(ExprKind::Name(first.name), first.span)),
        }
    }

    fn path(&mut self, first: Ident) -> Parsed<ExprId> {
        let (mark, mut segment) = (self.b.mark(), first);
        loop {
            let id = self.b.ast.idents.push(segment);
            self.b.more(id);
            if self.token != Token::PathSeparator {
                break;
            }
            self.advance();
            segment = self.ident()?;
        }
        let path = Path {
            segments: self.b.list(mark),
            template: self.template()?,
        };
        let path = ExprKind::Path(self.b.ast.paths.push(path));
        Ok(self.b.expr(path, self.since(first.span.start)))
    }

    /// The template list, if one is next.
    pub(super) fn template(&mut self) -> Parsed<List<Expr>> {
        if self.token != Token::TemplateStart {
            return Ok(List::EMPTY);
        }
        self.advance();
        if self.token == Token::TemplateEnd {
            return self.lacks(Expected::Expression);
        }
        let mark = self.deeper(|this| this.separated(Token::TemplateEnd, Self::expression))?;
        Ok(self.b.list(mark))
    }

    /// Parses one more level of an expression.
    #[inline]
    fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.brackets >= limits::EXPRESSION_DEPTH {
            let at = self.since(self.end);
            return self.refuse(at, "this expression is", limits::EXPRESSION_DEPTH);
        }
        self.brackets += 1;
        let parsed = limits::descend(self.brackets, || inner(self))?;
        self.brackets -= 1;
        Ok(parsed)
    }
}
