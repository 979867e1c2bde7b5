//! What stands at module scope.

use shadelog_facts::Keyword;

use super::{Parsed, Parser};
use crate::arena::{Id, List};
use crate::syntax::ast::*;
use crate::syntax::errors::Expected;
use crate::syntax::token::Token;

impl Parser<'_, '_> {
    /// The items of the file or of a block, up to `close`.
    pub(super) fn items(&mut self, close: Token) -> Parsed<()> {
        self.b.begin_items();
        while self.token != close {
            if close != Token::End {
                self.expected.push(Expected::Token(close));
            }
            let start = self.span.start;
            let attributes = self.attributes()?;
            self.item()?;
            self.b.end_item(attributes, self.since(start));
        }
        self.b.end_items();
        Ok(())
    }

    fn item(&mut self) -> Parsed<()> {
        let first = self.span;
        match self.token {
            Token::Semicolon => {}
            Token::Skipped => self.b.item(Item::Skipped),
            Token::OpenBrace => self.in_braces(|this| this.items(Token::CloseBrace))?,
            Token::Enable => {
                self.advance();
                while {
                    let name = self.ident()?;
                    self.b.directive(first, name);
                    self.eat(Token::Comma) && !self.is(Token::Semicolon)
                } {}
                return self.expect(Token::Semicolon);
            }
            Token::Diagnostic => {
                self.advance();
                let arguments = self.arguments()?;
                self.b.diagnostic(arguments, self.since(first.start));
                return self.expect(Token::Semicolon);
            }
            Token::ConstAssert => {
                self.advance();
                let condition = self.expression()?;
                self.b.item(Item::ConstAssert(condition));
                return self.expect(Token::Semicolon);
            }
            Token::Ident(_) => {
                let word = self.ident()?;
                self.b.visibility(word);
                return self.declaration(Expected::DeclarationAfter(word.span));
            }
            _ => return self.declaration(Expected::Declaration),
        }
        self.advance();
        Ok(())
    }

    /// A declaration or an import.
    fn declaration(&mut self, expected: Expected) -> Parsed<()> {
        let decl = match self.token {
            Token::Import => {
                self.advance();
                self.import_tree()?;
                return self.expect(Token::Semicolon);
            }
            Token::Var | Token::Const | Token::Override => {
                let var = self.variable()?;
                self.expect(Token::Semicolon)?;
                Decl::Var(var)
            }
            Token::Alias => {
                self.advance();
                let ident = self.ident()?;
                self.expect(Token::Equals)?;
                let ty = self.ty()?;
                self.expect(Token::Semicolon)?;
                Decl::Alias(self.b.ast.aliases.push(Alias { ident, ty }))
            }
            Token::Struct => {
                self.advance();
                let ident = self.ident()?;
                self.expect(Token::OpenBrace)?;
                let members = self.separated(Token::CloseBrace, Self::member)?;
                self.b.structure(ident, members)
            }
            Token::Fn => Decl::Function(self.function()?),
            _ => return self.lacks(expected),
        };
        self.b.item(Item::Decl(decl));
        Ok(())
    }

    fn import_tree(&mut self) -> Parsed<()> {
        let mut entered = 0;
        loop {
            if self.eat(Token::Star) {
                self.b.import_all(self.since(self.end - 1));
            } else if self.is(Token::OpenBrace) {
                self.in_braces(Self::import_trees)?;
            } else {
                let name = self.ident()?;
                if self.eat(Token::PathSeparator) {
                    self.b.enter_module(name);
                    entered += 1;
                    continue;
                }
                let alias = self.eat(Token::As).then(|| self.ident()).transpose()?;
                self.b.import(name, alias);
            }
            self.b.leave_modules(entered);
            return Ok(());
        }
    }

    fn import_trees(&mut self) -> Parsed<()> {
        self.import_tree()?;
        while self.eat(Token::Comma) && !self.is(Token::CloseBrace) {
            self.import_tree()?;
        }
        self.expect(Token::CloseBrace)
    }

    /// The declaration that the next token, a keyword, starts.
    pub(super) fn variable(&mut self) -> Parsed<VarId> {
        let keyword = match self.token {
            Token::Let => Keyword::Let,
            Token::Const => Keyword::Const,
            Token::Override => Keyword::Override,
            _ => Keyword::Var,
        };
        self.advance();
        let template = match keyword {
            Keyword::Var => self.template()?,
            _ => List::EMPTY,
        };
        let ident = self.ident()?;
        let ty = self.eat(Token::Colon).then(|| self.ty()).transpose()?;
        let init = self.eat(Token::Equals).then(|| self.expression());
        Ok(self.b.ast.vars.push(Var {
            keyword,
            ident,
            attributes: List::EMPTY,
            template,
            ty,
            init: init.transpose()?,
        }))
    }

    /// `@attribute name: type`
    fn typed_name(&mut self) -> Parsed<Member> {
        let (attributes, ident) = (self.attributes()?, self.ident()?);
        self.expect(Token::Colon)?;
        Ok(Member {
            ident,
            attributes,
            ty: self.ty()?,
        })
    }

    fn member(&mut self) -> Parsed<Id<Member>> {
        let member = self.typed_name()?;
        Ok(self.b.ast.members.push(member))
    }

    fn parameter(&mut self) -> Parsed<VarId> {
        let typed = self.typed_name()?;
        Ok(self.b.ast.vars.push(Var {
            keyword: Keyword::Parameter,
            ident: typed.ident,
            attributes: typed.attributes,
            template: List::EMPTY,
            ty: Some(typed.ty),
            init: None,
        }))
    }

    fn function(&mut self) -> Parsed<Id<Function>> {
        self.advance();
        let ident = self.ident()?;
        self.expect(Token::OpenParen)?;
        let skipped_head = (self.token == Token::Skipped).then_some(self.span);
        let parameters = match skipped_head {
            None => self.separated(Token::CloseParen, Self::parameter)?,
            Some(_) => {
                self.advance();
                self.expect(Token::CloseParen)?;
                self.b.mark()
            }
        };
        let (result_attributes, result) = match self.eat(Token::Arrow) {
            true => (self.attributes()?, Some(self.ty()?)),
            false => (List::EMPTY, None),
        };
        let function = Function {
            ident,
            attributes: List::EMPTY,
            parameters: List::EMPTY,
            result_attributes,
            result,
            skipped_head,
            body: self.body()?,
        };
        Ok(self.b.function(function, parameters))
    }
}
