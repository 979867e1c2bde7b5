//! The repair for each kind of place. Each drops as little as is safe, and goes by lines and
//! indentation where the punctuation cannot be trusted.

use std::ops::Range;

use super::outline::{Frame, Holds, Outline};
use super::{Recovery, surplus};
use crate::span::Span;
use crate::syntax::errors::Expected;
use crate::syntax::token::Token::{self, *};

/// Whether a token can only begin a declaration or a directive, at module scope.
fn starts_declaration(token: Token) -> bool {
    matches!(
        token,
        Fn | Struct | Alias | Override | Enable | Diagnostic | Import
    )
}

fn is_statement_keyword(token: Token) -> bool {
    matches!(
        token,
        Let | Var | Const | ConstAssert | Return | Discard | Break | Continue
    ) || matches!(token, If | Switch | For | While | Loop | Continuing)
}

fn is_attribute(token: Token) -> bool {
    matches!(token, Attribute(_) | AttributeCall(_))
}

impl Recovery<'_> {
    /// Repairs the error at the next token, where one of `expected` should be. Returns the text that
    /// is dropped, or whose structure is guessed. After a repair in vain, nothing is supplied again.
    pub(super) fn mend(&mut self, expected: &[Expected], is_repeat: bool) -> Option<Span> {
        let Outline { mut frames, dedent } = self.outline();
        let (at, frame) = (self.done.len(), frames[frames.len() - 1]);
        self.checkpoint = frames[0].start;
        let found = self.token(at);
        let starts_line = self.indent(at).is_some();
        let may_supply = |token| !is_repeat && expected.contains(&Expected::Token(token));

        let is_outside = found.is_none_or(starts_declaration);
        let is_between = frame.start == at || frame.attribute.is_some() && frame.parentheses == 0;
        let is_open = frame.holds != Holds::Declarations || found.is_none();
        if self.unclosed > 0 && is_outside && is_between && frames.len() > 1 && is_open {
            let place = dedent.unwrap_or(frame.start);
            return Some(self.supply(place, CloseBrace));
        }
        // A line that ends in a name may as well be half typed.
        let is_whole = matches!(
            self.done.last().map(|token| token.1),
            Some(
                CloseParen
                    | CloseBracket
                    | Number
                    | True
                    | False
                    | Step(_)
                    | Break
                    | Continue
                    | Discard
            )
        );
        let ends_line = starts_line || matches!(found, None | Some(CloseBrace));
        if may_supply(Semicolon) && is_whole && ends_line && frame.parentheses == 0 {
            self.supply(at, Semicolon);
            return None;
        }
        if frame.holds == Holds::Members && may_supply(Comma) && frame.parentheses == 0 {
            match found {
                Some(Semicolon) => return self.replace(at..at + 1, &[Comma]).and(None),
                Some(Ident(_) | Attribute(_) | AttributeCall(_)) if starts_line => {
                    self.supply(at, Comma);
                    return None;
                }
                _ => {}
            }
        }
        if frame.holds == Holds::Cases
            && let Some(brace) = self.body_after(frame, at)
        {
            return self.replace(frame.start..brace, &[Case, Unknown]);
        }
        let is_list =
            |frame: &mut Frame| !matches!(frame.holds, Holds::Statements | Holds::Declarations);
        let count = frames.len();
        while frames.pop_if(is_list).is_some() {}
        let (owner, is_within) = (frames[frames.len() - 1], frames.len() < count);
        match owner.holds {
            Holds::Declarations => self.mend_declaration(owner, at, frames.len() > 1),
            _ if is_within => self.drop_statement(owner, at),
            _ => self.mend_statement(owner, at),
        }
    }

    /// Inserts `token` before the one at `index`, and returns the span of the token before.
    fn supply(&mut self, index: usize, token: Token) -> Span {
        self.replace(index..index, &[token]);
        let before = index.checked_sub(1).and_then(|index| self.spanned(index));
        before.map_or_else(Span::default, |(start, _, end)| Span::new(start, end))
    }

    /// Puts `tokens` in the place of those in `range`, and returns the span of those. The one that
    /// stands for them has that span, and the others have no width.
    fn replace(&mut self, range: Range<usize>, tokens: &[Token]) -> Option<Span> {
        self.rewind(range.start);
        let dropped = self.rest.split_off(self.rest.len() - range.len());
        let here = self.done.last().map_or(self.base, |token| token.2);
        let ends = dropped.last().zip(dropped.first());
        let span = ends.map_or(Span::new(here, here), |(first, last)| {
            Span::new(first.0, last.2)
        });
        let (length, mut start) = (self.done.len(), span.start);
        for &token in tokens {
            let end = if matches!(token, Skipped | Unknown) {
                span.end
            } else {
                start
            };
            self.done.push((start, token, end));
            start = end;
        }
        self.unclosed += surplus(&self.done[length..]) - surplus(&dropped);
        Some(span)
    }

    /// Whether the token at `index` begins a line that is no part of what is under way in `frame`.
    fn starts_afresh(&self, frame: Frame, index: usize) -> bool {
        let (Some(token), Some(indent)) = (self.token(index), self.indent(index)) else {
            return false;
        };
        let may_start = matches!(token, Ident(_) | Underscore) || is_attribute(token);
        let follows_comma = index > 0 && self.token(index - 1) == Some(Comma);
        starts_declaration(token)
            || indent <= frame.indent
                && (is_statement_keyword(token) || may_start && !follows_comma)
    }

    /// The `{` that ends the header in which the error at `at` stands.
    fn body_after(&self, frame: Frame, at: usize) -> Option<usize> {
        let is_for = matches!(frame.keyword, Some((_, For | Fn)));
        for index in at.. {
            match self.token(index)? {
                OpenBrace => return Some(index),
                CloseBrace => break,
                // Only a header in parentheses holds `;`, and no line of it starts a statement.
                Semicolon if !is_for => break,
                _ if index > frame.start && self.starts_afresh(frame, index) => break,
                token if is_statement_keyword(token) && self.indent(index).is_some() => break,
                _ => {}
            }
        }
        None
    }

    /// Puts `header` in the place of the tokens from `start` to the body, if there is one. Where the
    /// file has a `}` too many, a body whose `{` is not typed yet starts on the next line.
    fn replace_header(
        &mut self,
        frame: Frame,
        start: usize,
        at: usize,
        header: &[Token],
    ) -> Option<Span> {
        if let Some(brace) = self.body_after(frame, at) {
            return self.replace(start..brace, header);
        }
        let ends = |&index: &usize| self.token(index).is_none() || self.indent(index).is_some();
        let end = (start..).find(ends).filter(|_| self.unclosed < 0)?;
        self.replace(start..end, &[header, &[OpenBrace]].concat())
    }

    fn mend_statement(&mut self, frame: Frame, at: usize) -> Option<Span> {
        let first = self.token(frame.start);
        let Some((keyword, token)) = frame.keyword.filter(|_| first != Some(Break)) else {
            return self.mend_simple_statement(frame, at);
        };
        let header: &[_] = match token {
            For => &[
                OpenParen, Skipped, Semicolon, Unknown, Semicolon, CloseParen,
            ],
            // `else (a) {` has lost its `if`.
            Else if self.indent(keyword + 1).is_none() => &[If, Unknown],
            Else | Loop | Continuing => &[],
            _ => &[Unknown],
        };
        if let Some(span) = self.replace_header(frame, keyword + 1, at, header) {
            return Some(span);
        }
        let is_else = |&index: &usize| self.token(index) == Some(Else);
        let Some(arm) = [keyword, keyword.saturating_sub(1)]
            .into_iter()
            .find(is_else)
        else {
            return self.drop_statement(frame, at);
        };
        let end = self.statement_end(frame, at).max(arm + 1);
        self.replace(arm + 1..end, &[OpenBrace, Skipped, CloseBrace])
    }

    /// Where only the value is broken, the statement stays what it is.
    fn mend_simple_statement(&mut self, frame: Frame, at: usize) -> Option<Span> {
        let end = self.statement_end(frame, at);
        let leads_value =
            |&index: &usize| matches!(self.token(index), Some(Return | If | Equals | Compound(_)));
        match (frame.start..at.min(end)).find(leads_value) {
            Some(lead) if self.token(lead + 1) != Some(Unknown) => {
                self.replace(lead + 1..end, &[Unknown, Semicolon])
            }
            _ => self.drop_statement(frame, at),
        }
    }

    fn drop_statement(&mut self, frame: Frame, at: usize) -> Option<Span> {
        let end = self.statement_end(frame, at);
        self.replace(frame.start..end, &[Skipped])
    }

    /// The token after the statement in which the error at `at` stands.
    fn statement_end(&self, frame: Frame, at: usize) -> usize {
        let (mut depth, mut index) = (0_usize, frame.start);
        let is_compound = frame.keyword.is_some();
        while let Some(token) = self.token(index) {
            let is_past = index > frame.start && (index >= at || !is_compound);
            let is_new = self.starts_afresh(frame, index)
                || !is_compound && is_statement_keyword(token) && self.indent(index).is_some();
            match token {
                CloseBrace if depth == 0 => break,
                _ if depth == 0 && is_past && is_new => break,
                _ if is_past && starts_declaration(token) && self.indent(index) == Some(0) => break,
                OpenBrace => depth += 1,
                CloseBrace => depth -= 1,
                _ => {}
            }
            index += 1;
            // What stands in an expression or in the header of a `for` goes on.
            let goes_on = match (token, self.token(index)) {
                (Semicolon | CloseBrace, Some(Else)) => true,
                (CloseBrace, Some(Semicolon | CloseParen | Comma | Dot)) => true,
                (Semicolon, _) => {
                    matches!(frame.keyword, Some((_, For))) && self.indent(index).is_none()
                }
                (CloseBrace, _) => false,
                _ => true,
            };
            if depth == 0 && index > at && !goes_on {
                break;
            }
        }
        index
    }

    /// With `is_nested`, it stands in the braces of an `@if`.
    fn mend_declaration(&mut self, frame: Frame, at: usize, is_nested: bool) -> Option<Span> {
        let ends_attribute = |token| {
            matches!(token, Var | Const) || starts_declaration(token) || is_attribute(token)
        };
        let is_stray =
            self.token(at) == Some(Invalid) && (frame.attribute.is_some() || frame.start == at);
        let broken_attribute =
            (frame.attribute.filter(|_| frame.parentheses > 0)).or(is_stray.then_some(at));
        if let Some(start) = broken_attribute
            && let Some(end) = (at.max(start + 1)..).find(|&index| {
                (self.token(index))
                    .is_none_or(|t| ends_attribute(t) || matches!(t, Semicolon | OpenBrace))
            })
            && let Some(next) = self.spanned(end).filter(|next| ends_attribute(next.1))
        {
            return Some(
                self.replace(start..end, &[])?
                    .union(Span::new(next.0, next.2)),
            );
        }
        if let Some((keyword, Fn)) = frame.keyword
            && matches!(self.token(keyword + 1), Some(Ident(_)))
            && let Some(span) =
                self.replace_header(frame, keyword + 2, at, &[OpenParen, Skipped, CloseParen])
        {
            return Some(span);
        }
        // Statements after a `}` too many are the rest of the function before them.
        let is_statement =
            |token| is_statement_keyword(token) && !matches!(token, Let | Var | Const);
        let is_tail = frame.start > 0
            && (self.unclosed < 0 || self.token(frame.start).is_some_and(is_statement));
        let before = is_tail.then(|| self.done[frame.start - 1]);
        let end = self.declaration_end(frame, at, is_nested, is_tail);
        let span = self.replace(frame.start..end, &[Skipped])?;
        Some(before.map_or(span, |(start, _, end)| span.union(Span::new(start, end))))
    }

    /// The start of the next declaration after the error at `at`.
    fn declaration_end(&self, frame: Frame, at: usize, is_nested: bool, is_tail: bool) -> usize {
        let margin = if is_tail {
            self.indent(0).unwrap_or(0)
        } else {
            frame.indent
        };
        let (mut depth, mut index) = (0_isize, frame.start);
        while let Some(token) = self.token(index) {
            let is_at_margin = self.indent(index).is_some_and(|indent| indent <= margin);
            let follows_end =
                index > 0 && matches!(self.token(index - 1), Some(Semicolon | CloseBrace));
            let is_start = match token {
                _ if starts_declaration(token) => follows_end || self.indent(index).is_some(),
                Var | Const | ConstAssert | Attribute(_) | AttributeCall(_) => {
                    depth <= 0 && (is_at_margin || follows_end && !is_tail)
                        || is_at_margin && self.unclosed > 0
                }
                CloseBrace => is_nested && depth == 0,
                _ => false,
            };
            if is_start && index >= at.max(frame.start + 1) {
                break;
            }
            depth += isize::from(token == OpenBrace) - isize::from(token == CloseBrace);
            index += 1;
        }
        index
    }
}
