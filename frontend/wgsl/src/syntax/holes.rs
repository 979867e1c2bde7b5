//! Holes. A stand-in is a name, and so parses as a value or a type. Where it can be neither, the
//! tokens are rewritten to say what else is unknown. What still does not parse is left to recovery.

use std::ops::Range;

use shadelog_facts::{Facts, HOLE};

use super::lexer::Spanned;
use super::token::Token::{self, *};
use super::trivia::is_line_break;
use crate::fault::Fault;
use crate::span::Span;

/// What the holes of one file leave open.
#[derive(Default)]
pub(crate) struct Holes {
    pub places: Vec<Span>,
    /// Where something was dropped, which a declaration there may seem to lack.
    pub dropped: Vec<Span>,
    /// Those among statements, which may name locals too.
    pub in_code: Vec<Span>,
    /// Whether one may declare something that the rest can name.
    pub may_declare: bool,
    /// Whether one may name a type or a constant.
    pub may_name_constants: bool,
    /// Whether one may name anything at all.
    pub may_name_anything: bool,
    /// The end of the file, if the host may join more text to it.
    pub open_end: Option<Span>,
}

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Declarations,
    Members,
    Statements,
    Cases,
}

struct Rewriter<'a> {
    source: &'a str,
    base: u32,
    tokens: Vec<Spanned>,
    at: usize,
    out: Vec<Spanned>,
    holes: Holes,
    braces: Vec<Within>,
    /// Each hole before a block that is open: the braces around it, and its place in `out`.
    heads: Vec<(usize, usize)>,
    /// Open parentheses, brackets and template lists.
    nesting: usize,
    /// The first token of the declaration or statement under way, after its attributes.
    first: Option<Token>,
    has_attributes: bool,
}

/// Tokens in which each hole has a place that the grammar knows.
pub(super) fn rewrite(
    tokens: Vec<Spanned>,
    (source, base): (&str, u32),
    facts: &mut Facts,
) -> (Vec<Spanned>, Holes) {
    let mut this = Rewriter {
        source,
        base,
        tokens: Vec::with_capacity(tokens.len()),
        at: 0,
        out: Vec::with_capacity(tokens.len()),
        holes: Holes::default(),
        braces: Vec::new(),
        heads: Vec::new(),
        nesting: 0,
        first: None,
        has_attributes: false,
    };
    tokens
        .into_iter()
        .for_each(|token| this.regroup(token, facts));
    let is_end = |&mut (start, _, end): &mut Spanned| (end - start) as usize == 2 * HOLE.len_utf8();
    if this.is_hole(this.tokens.len().wrapping_sub(1)) {
        let last = this.tokens.pop_if(is_end);
        this.holes.open_end = last.map(|(start, _, end)| Span::new(start, end));
    }
    let places = (0..this.tokens.len()).filter(|&at| this.is_hole(at));
    this.holes.places = places.map(|at| this.span(at..at + 1)).collect();
    while this.at < this.tokens.len() {
        this.step();
    }
    (this.out, this.holes)
}

/// Whether a hole may be why `fault` arose in `source`: it is in the broken text, or just before it.
pub(super) fn excuses(fault: &Fault, (source, base): (&str, u32)) -> bool {
    let span = fault
        .skipped
        .map_or(fault.span, |skipped| skipped.union(fault.span));
    let [start, end] = [span.start, span.end].map(|at| (at - base) as usize);
    let (before, after) = (source[..start].trim_end(), source[end..].trim_start());
    let is_hole = |text: &str| text.starts_with(HOLE) && !text[HOLE.len_utf8()..].starts_with(HOLE);
    source[start..end].contains(HOLE) || before.ends_with(HOLE) || is_hole(after)
}

/// Whether `word`, which has a stand-in, can only be a number, as `${n}u` and `0.${n}` can.
fn is_number(word: &str) -> bool {
    let rest: String = word.split(HOLE).step_by(2).collect();
    word.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        || word.starts_with(HOLE)
            && (rest.starts_with('.') || matches!(&*rest, "u" | "i" | "f" | "h"))
}

impl<'a> Rewriter<'a> {
    fn text(&self, start: u32, end: u32) -> &'a str {
        &self.source[(start - self.base) as usize..(end - self.base) as usize]
    }

    fn word(&self, at: usize) -> &'a str {
        (self.tokens.get(at)).map_or("", |&(start, _, end)| self.text(start, end))
    }

    /// Beyond the ends of the file, statements end.
    fn token(&self, at: usize) -> Token {
        self.tokens.get(at).map_or(Semicolon, |token| token.1)
    }

    fn is_hole(&self, at: usize) -> bool {
        self.token(at) != Text && self.word(at).contains(HOLE)
    }

    fn span(&self, tokens: Range<usize>) -> Span {
        let last = tokens.end.min(self.tokens.len()) - 1;
        Span::new(self.tokens[tokens.start].0, self.tokens[last].2)
    }

    fn starts_line(&self, at: usize) -> bool {
        let next = self.tokens.get(at);
        next.is_none_or(|next| {
            self.text(self.tokens[at - 1].2, next.0)
                .contains(is_line_break)
        })
    }

    /// Joins the parts of a number such as `1.${x}`, and parts `${x}fn`.
    fn regroup(&mut self, (start, token, end): Spanned, facts: &mut Facts) {
        let (last, word) = (self.tokens.len().wrapping_sub(1), self.text(start, end));
        let touches = self.tokens.last().is_some_and(|last| last.2 == start);
        let is_point = token == Dot
            && !self.source[(end - self.base) as usize..]
                .trim_start()
                .starts_with(char::is_alphabetic);
        let joins = touches
            && match (self.token(last), token) {
                (Number, Ident(_)) => word.starts_with(HOLE),
                (Ident(_), _) => (token == Number || is_point) && self.word(last).ends_with(HOLE),
                _ => false,
            };
        let (front, tail) = word.split_at(word.rfind(HOLE).map_or(0, |at| at + HOLE.len_utf8()));
        match (token, Token::keyword(tail)) {
            // No number has more parts, and each costs a new name.
            _ if joins && self.word(last).len() < 200 => {
                let start = self.tokens[last].0;
                self.tokens[last] = (start, Ident(facts.symbol(self.text(start, end))), end);
            }
            (Ident(_), Some(keyword)) if !front.is_empty() && keyword != Underscore => {
                let middle = start + front.len() as u32;
                self.tokens
                    .push((start, Ident(facts.symbol(front)), middle));
                self.tokens.push((middle, keyword, end));
            }
            _ => self.tokens.push((start, token, end)),
        }
    }

    /// The token after the bracket that opens at `open`, or after all that could be in it.
    fn after(&self, open: usize) -> usize {
        let mut depth = 0_usize;
        for at in open..self.tokens.len() {
            match self.token(at) {
                OpenParen | OpenBracket | TemplateStart => depth += 1,
                CloseParen | CloseBracket | TemplateEnd if depth <= 1 => return at + 1,
                CloseParen | CloseBracket | TemplateEnd => depth -= 1,
                OpenBrace | CloseBrace | Semicolon | Fn | Struct => return at,
                AttributeCall(_) if depth > 1 => return at,
                _ => {}
            }
        }
        self.tokens.len()
    }

    /// The holes among `tokens`, a list of `name: type`, that are neither a name nor a type.
    fn loose_holes(&self, tokens: Range<usize>) -> Vec<usize> {
        let (mut loose, mut depth) = (Vec::new(), 0_usize);
        for at in tokens {
            match self.token(at) {
                OpenParen | OpenBracket | TemplateStart => depth += 1,
                CloseParen | CloseBracket | TemplateEnd => depth = depth.saturating_sub(1),
                Ident(_) if depth == 0 && self.is_hole(at) && self.token(at - 1) != Colon => {
                    loose.push(at)
                }
                _ => {}
            }
        }
        loose
    }

    fn step(&mut self) {
        let (at, token) = (self.at, self.token(self.at));
        match token {
            Attribute(_) | AttributeCall(_) => self.attribute(),
            Struct if self.token(at + 2) == OpenBrace => self.structure(),
            OpenParen if self.token(at.wrapping_sub(2)) == Fn => self.parameters(),
            Enable if self.is_hole(at + 1) => {
                self.at += 2;
                self.unknown_declarations();
            }
            Ident(_) if self.is_unknown_format(at) => {
                self.emit_for(self.span(at..at + 1), &[Unknown]);
                self.at += 1;
            }
            Ident(_) if self.is_hole(at) => self.hole(),
            _ => self.keep(),
        }
    }

    /// Whether the token at `at` is a texel format that the host fills in.
    fn is_unknown_format(&self, at: usize) -> bool {
        let is_macro =
            || self.holes.open_end.is_some() && self.word(at).starts_with(char::is_uppercase);
        self.token(at.wrapping_sub(1)) == TemplateStart
            && self.word(at.wrapping_sub(2)).starts_with("texture_storage")
            && (self.is_hole(at) || is_macro())
    }

    fn keep(&mut self) {
        let spanned = self.tokens[self.at];
        self.at += 1;
        self.emit(spanned);
    }

    fn emit(&mut self, spanned: Spanned) {
        let token = spanned.1;
        self.out.push(spanned);
        let first = self.first;
        if self.nesting == 0 && !(self.has_attributes && first.is_none() && token == OpenParen) {
            self.first.get_or_insert(token);
        }
        match token {
            OpenParen | OpenBracket | TemplateStart => return self.nesting += 1,
            CloseParen | CloseBracket | TemplateEnd => {
                return self.nesting = self.nesting.saturating_sub(1);
            }
            OpenBrace => self.braces.push(match (first, self.within()) {
                (Some(Struct | Import), _) => Within::Members,
                (Some(Switch), _) => Within::Cases,
                (None, Within::Declarations) => Within::Declarations,
                _ => Within::Statements,
            }),
            CloseBrace => {
                self.braces.pop();
                if let Some((_, head)) = self.heads.pop_if(|(depth, _)| *depth == self.braces.len())
                    && self.token(self.at) == Else
                {
                    self.out[head].1 = If;
                }
            }
            Semicolon | Skipped if self.nesting == 0 => {}
            _ => return,
        }
        (self.nesting, self.first, self.has_attributes) = (0, None, false);
    }

    fn within(&self) -> Within {
        *self.braces.last().unwrap_or(&Within::Declarations)
    }

    /// Emits `tokens` for the text at `span`. The first that can stands for it, and the rest have no width.
    fn emit_for(&mut self, span: Span, tokens: &[Token]) {
        let mut start = span.start;
        for &token in tokens {
            let end = if matches!(token, Skipped | Unknown) {
                span.end
            } else {
                start
            };
            self.emit((start, token, end));
            start = end;
        }
    }

    /// Leaves out the tokens up to `end`. The declaration that goes on there may have needed them.
    fn drop_until(&mut self, end: usize) {
        self.holes.dropped.push(self.span(self.at..end + 1));
        self.at = end;
    }

    fn unknown_declarations(&mut self) {
        (self.holes.may_declare, self.holes.may_name_anything) = (true, true);
    }

    /// An attribute takes no unknown for its name, or for a word.
    fn attribute(&mut self) {
        let (at, name) = (self.at, self.word(self.at));
        let has_words = ["builtin", "interpolate", "diagnostic"]
            .iter()
            .any(|it| name.ends_with(it));
        let mut end = at + 1;
        if matches!(self.token(at), AttributeCall(_)) && (has_words || self.is_hole(at)) {
            end = self.after(end);
        }
        if (at..end).any(|at| self.is_hole(at)) {
            self.holes.may_name_anything |= self.is_hole(at);
            return self.drop_until(end);
        }
        self.has_attributes |= self.first.is_none();
        self.out.push(self.tokens[at]);
        self.at += 1;
    }

    /// A struct with unknown members is an alias of an unknown type.
    fn structure(&mut self) {
        let open = self.at + 2;
        let ends = |&at: &usize| matches!(self.token(at), OpenBrace | CloseBrace | Struct | Fn);
        let close = (open + 1..self.tokens.len()).find(ends);
        let close = close.filter(|&close| self.token(close) == CloseBrace);
        let Some(close) = close.filter(|&close| !self.loose_holes(open + 1..close).is_empty())
        else {
            return self.keep();
        };
        self.tokens[self.at].1 = Alias;
        self.keep();
        self.holes.may_declare |= self.is_hole(self.at);
        self.keep();
        self.emit_for(self.span(open..close + 1), &[Equals, Unknown, Semicolon]);
        self.holes.may_name_constants = true;
        self.at = close + 1;
    }

    fn parameters(&mut self) {
        let (open, end) = (self.at, self.after(self.at));
        let mut loose = self.loose_holes(open + 1..end);
        loose.retain(|&at| self.token(at + 1) != Colon);
        if loose.is_empty() || self.token(end - 1) != CloseParen {
            return self.keep();
        }
        (self.holes.may_declare, self.holes.may_name_constants) = (true, true);
        let is_attribute = |at| matches!(self.token(at), AttributeCall(_));
        let is_entry_point = self.has_attributes || (open..end).any(is_attribute);
        self.keep();
        if !is_entry_point {
            self.emit_for(self.span(open + 1..end - 1), &[Skipped]);
            return self.at = end - 1;
        }
        // Nothing calls it, so its known parameters can stay.
        for hole in loose {
            while self.at < hole {
                self.step();
            }
            let is_alone = matches!(self.out.last(), Some((_, OpenParen | Comma, _)));
            self.drop_until(hole + 1 + usize::from(is_alone && self.token(hole + 1) == Comma));
        }
    }

    fn hole(&mut self) {
        let at = self.at;
        let (span, before, next) = (
            self.span(at..at + 1),
            self.token(at.wrapping_sub(1)),
            self.token(at + 1),
        );
        let (is_first, in_head) = (self.first.is_none(), self.first == Some(Fn) && before != Fn);
        let goes_on = matches!(next, Equals | Compound(_) | Step(_) | Dot | TemplateStart)
            || matches!(next, OpenParen | OpenBracket) && !self.starts_line(at + 1);
        match self.within() {
            _ if self.nesting > 0 => self.operand(),
            // The head of a function, of which only the body is known.
            Within::Declarations if is_first && next == OpenBrace => {
                self.unknown_declarations();
                self.holes.dropped.push(self.span(at..at + 2));
                self.emit((span.start, Fn, span.start));
                self.keep();
                self.emit_for(
                    Span::new(span.end, span.end),
                    &[OpenParen, Skipped, CloseParen],
                );
            }
            Within::Declarations if is_first => {
                self.unknown_declarations();
                self.drop_until(at + 1);
            }
            _ if in_head
                && before == CloseParen
                && !self.out.iter().rev().take(8).any(|it| it.1 == Arrow) =>
            {
                self.holes.dropped.push(span);
                self.emit((span.start, Arrow, span.start));
                self.operand();
            }
            _ if in_head && matches!(next, Ident(_) | Attribute(_) | AttributeCall(_)) => {
                self.drop_until(at + 1)
            }
            // The head of a loop, unless an `else` turns out to follow.
            Within::Statements if is_first && next == OpenBrace && !self.starts_line(at + 1) => {
                self.holes.in_code.push(span);
                self.heads.push((self.braces.len(), self.out.len()));
                self.emit_for(span, &[While, Unknown]);
                self.at += 1;
            }
            Within::Statements if is_first && next == Else => {
                self.holes.in_code.push(span);
                self.emit_for(span, &[If, Unknown, OpenBrace, Skipped, CloseBrace]);
                self.at += 1;
            }
            Within::Statements if is_first && !goes_on => {
                self.holes.in_code.push(span);
                self.emit_for(span, &[Skipped]);
                self.at += 1;
            }
            Within::Cases if is_first && !matches!(next, Colon | OpenBrace) => {
                self.holes.in_code.push(span);
                self.holes.dropped.push(span);
                self.emit_for(span, &[Case, Unknown, OpenBrace, Skipped, CloseBrace]);
                self.at += 1;
            }
            _ => self.operand(),
        }
    }

    /// A hole that stays a name: of a value, of a type, of a member, or of what is being declared.
    fn operand(&mut self) {
        let (at, before) = (self.at, self.token(self.at.wrapping_sub(1)));
        let is_declared = matches!(before, Let | Var | Const | Override | Fn | Struct | Alias)
            || before == TemplateEnd && self.first == Some(Var)
            || self.token(at + 1) == Colon && self.first != Some(Case);
        if is_declared {
            self.holes.may_declare = true;
        } else if !is_number(self.word(at)) {
            let is_type =
                matches!(before, Colon | TemplateStart) || self.token(at + 1) == TemplateEnd;
            self.holes.may_name_constants = true;
            if !is_type && self.within() != Within::Declarations && self.within() != Within::Members
            {
                self.holes.in_code.push(self.span(at..at + 1));
            }
        }
        self.keep();
    }
}
