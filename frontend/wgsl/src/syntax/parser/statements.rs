//! Statements.

use super::{Parsed, Parser};
use crate::arena::{Id, List};
use crate::syntax::ast::*;
use crate::syntax::errors::Expected;
use crate::syntax::token::Token;

impl Parser<'_, '_> {
    /// A block with its attributes.
    pub(super) fn body(&mut self) -> Parsed<StmtId> {
        let (attributes, block) = (self.attributes()?, self.block()?);
        Ok(self.b.body(attributes, block))
    }

    fn block(&mut self) -> Parsed<StmtId> {
        let (start, mark) = (self.span.start, self.b.mark());
        self.in_braces(|this| {
            while !this.eat(Token::CloseBrace) {
                if this.token == Token::Semicolon {
                    this.b.empty_statement(mark, this.span);
                    this.advance();
                    continue;
                }
                let (attributes, statement) = (this.attributes()?, this.statement()?);
                this.b.statement(attributes, statement);
                this.b.more(statement);
            }
            Ok(())
        })?;
        Ok(self.b.block(mark, self.since(start)))
    }

    fn statement(&mut self) -> Parsed<StmtId> {
        let start = self.span.start;
        let kind = match self.token {
            Token::OpenBrace => return self.block(),
            Token::If => return self.if_statement(),
            Token::Skipped => {
                self.advance();
                StmtKind::Unknown
            }
            Token::Loop => {
                self.advance();
                StmtKind::Loop { body: self.body()? }
            }
            Token::Continuing => {
                self.advance();
                StmtKind::Continuing(self.body()?)
            }
            Token::While | Token::For => self.for_statement()?,
            Token::Switch => self.switch_statement()?,
            _ => {
                let kind = self.plain_statement()?;
                let statement = self.b.stmt(kind, self.since(start));
                return self.expect(Token::Semicolon).map(|()| statement);
            }
        };
        Ok(self.b.stmt(kind, self.since(start)))
    }

    /// One that a `;` ends.
    fn plain_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.token;
        match keyword {
            Token::Let | Token::Var | Token::Const => {
                return self.variable().map(StmtKind::Declare);
            }
            Token::Break | Token::Continue | Token::Discard => self.advance(),
            Token::Return | Token::ConstAssert => self.advance(),
            _ => return self.update(),
        }
        Ok(match keyword {
            Token::Break if self.eat(Token::If) => StmtKind::BreakIf(self.expression()?),
            Token::Break => StmtKind::Break,
            Token::Continue => StmtKind::Continue,
            Token::Discard => StmtKind::Discard,
            Token::Return => StmtKind::Return(self.expression_before(Token::Semicolon)?),
            _ => StmtKind::ConstAssert(self.expression()?),
        })
    }

    /// An assignment or a call.
    fn update(&mut self) -> Parsed<StmtKind> {
        if self.token == Token::Underscore {
            self.advance();
            self.expect(Token::Equals)?;
            return self.expression().map(StmtKind::Phony);
        }
        let start = self.span.start;
        let target = self.operand(Expected::Statement)?;
        let (op, has_value) = match self.token {
            Token::Equals => (None, true),
            Token::Compound(op) => (Some(op), true),
            Token::Step(op) => (Some(op), false),
            _ => {
                return match self.b.ast.exprs[target] {
                    Expr {
                        kind: ExprKind::Call(..),
                        span,
                    } if span.start == start => Ok(StmtKind::Call(target)),
                    _ => self.lacks(Expected::Assignment),
                };
            }
        };
        self.advance();
        let value = has_value.then(|| self.expression()).transpose()?;
        Ok(StmtKind::Assign { target, op, value })
    }

    /// A loop, as a chain of `else if` may be of any length.
    fn if_statement(&mut self) -> Parsed<StmtId> {
        let mut earlier = Vec::new();
        let (mut arm, mut otherwise) = loop {
            let start = self.span.start;
            self.advance();
            let arm = (start, self.expression()?, self.body()?);
            if self.token != Token::Else {
                break (arm, None);
            }
            self.advance();
            if !self.is(Token::If) {
                break (arm, Some(self.body()?));
            }
            earlier.push(arm);
        };
        loop {
            let (start, condition, then) = arm;
            let kind = StmtKind::If {
                condition,
                then,
                otherwise,
            };
            let statement = self.b.stmt(kind, self.since(start));
            let Some(before) = earlier.pop() else {
                return Ok(statement);
            };
            (arm, otherwise) = (before, Some(statement));
        }
    }

    /// A `for` or a `while`.
    fn for_statement(&mut self) -> Parsed<StmtKind> {
        let is_while = self.token == Token::While;
        self.advance();
        let mut header = ForHeader::default();
        if is_while {
            header.condition = Some(self.expression()?);
        } else {
            self.expect(Token::OpenParen)?;
            header.init = self.header_part(Token::Semicolon, Self::initializer)?;
            header.condition = self.expression_before(Token::Semicolon)?;
            self.expect(Token::Semicolon)?;
            header.update = self.header_part(Token::CloseParen, Self::update)?;
        }
        Ok(StmtKind::For {
            header,
            body: self.body()?,
            is_while,
        })
    }

    fn initializer(&mut self) -> Parsed<StmtKind> {
        match self.token {
            Token::Let | Token::Var | Token::Const => self.variable().map(StmtKind::Declare),
            Token::Skipped => {
                self.advance();
                Ok(StmtKind::Unknown)
            }
            _ => self.update(),
        }
    }

    /// The first or the last part of a `for` header, with the token that ends it.
    fn header_part(
        &mut self,
        close: Token,
        part: fn(&mut Self) -> Parsed<StmtKind>,
    ) -> Parsed<Option<StmtId>> {
        if self.eat(close) {
            return Ok(None);
        }
        let (attributes, start) = (self.attributes()?, self.span.start);
        let kind = part(self)?;
        let statement = self.b.stmt(kind, self.since(start));
        self.expect(close)?;
        Ok(self.b.header_part(attributes, statement))
    }

    fn switch_statement(&mut self) -> Parsed<StmtKind> {
        self.advance();
        let (selector, attributes) = (self.expression()?, self.attributes()?);
        let cases = self.b.mark();
        self.expect(Token::OpenBrace)?;
        while {
            let case = self.case()?;
            self.b.more(case);
            !self.eat(Token::CloseBrace)
        } {}
        Ok(self.b.switch(selector, attributes, cases))
    }

    fn case(&mut self) -> Parsed<Id<Case>> {
        let (attributes, values) = (self.attributes()?, self.b.mark());
        let mut defaults = 0;
        if self.eat(Token::Case) {
            while {
                if self.eat(Token::Default) {
                    defaults += 1;
                } else {
                    let value = self.expression()?;
                    self.b.more(value);
                }
                self.eat(Token::Comma) && !self.ends_selectors()
            } {}
        } else {
            self.expect(Token::Default)?;
            defaults = 1;
        }
        let selectors: List<Expr> = self.b.list(values);
        self.eat(Token::Colon);
        let case = Case {
            attributes,
            selectors,
            defaults,
            body: self.body()?,
        };
        Ok(self.b.case(case))
    }

    fn ends_selectors(&mut self) -> bool {
        matches!(self.token, Token::Attribute(_) | Token::AttributeCall(_))
            || self.is(Token::Colon)
            || self.is(Token::OpenBrace)
    }
}
