//! Recovery from syntax errors. The tokens are repaired, one error after another, until they parse:
//! a forgotten `;` or brace is supplied, and any other broken statement, test or declaration gives way
//! to one token that stands for it. The grammar thus needs no rules for errors.

mod outline;
mod repairs;

use super::errors::{self, Error};
use super::lexer::Spanned;
use super::parser::Tokens;
use super::token::Token;
use super::trivia::is_line_break;
use crate::fault::Fault;
use crate::limits;

/// Tokens that are read again after repairs, for each token of the file.
const REREADS: usize = 16;

struct Recovery<'a> {
    source: &'a str,
    /// The offset of `source` among all texts.
    base: u32,
    /// The tokens that the parser has taken.
    done: Vec<Spanned>,
    /// The others, the next one last.
    rest: Vec<Spanned>,
    /// Where in `done` the declaration with the last error starts. All before it parses.
    checkpoint: usize,
    /// How many more `{` than `}` there are.
    unclosed: isize,
}

/// Tokens that parse, with the errors that were mended; or only errors, if there are too many.
/// `probe` parses some tokens up to their first error. Those that are excused do not count.
pub(super) fn repair(
    mut tokens: Vec<Spanned>,
    (source, base): (&str, u32),
    mut probe: impl FnMut(Tokens) -> Result<(), Error>,
    is_excused: impl Fn(&Fault) -> bool,
) -> Result<(Vec<Spanned>, Vec<Fault>), Vec<Fault>> {
    let mut budget = REREADS * tokens.len() + 1_000_000;
    tokens.reverse();
    let mut this = Recovery {
        source,
        base,
        done: Vec::with_capacity(tokens.len()),
        checkpoint: 0,
        unclosed: surplus(&tokens),
        rest: tokens,
    };
    let (mut faults, mut last_offset) = (Vec::<Fault>::new(), None);
    let mut excused = 0;
    loop {
        this.rewind(this.checkpoint);
        let Err(error) = probe(&mut |next| next.extend(this.advance())) else {
            return Ok((this.done, faults));
        };
        let spent = this.done.len() - this.checkpoint + 100;
        let (found, expected) = match &error {
            Error::Unexpected {
                found, expected, ..
            } => (*found, expected),
            Error::TooDeep(fault) => return Err(vec![Fault::clone(fault)]),
        };
        if found != Token::End {
            this.rewind(this.done.len() - 1);
        }
        // A repair that only led to the next error at the same token is part of one mistake.
        let offset = this.rest.last().map(|token| token.0);
        let is_repeat = last_offset.replace(offset) == Some(offset);
        if !is_repeat {
            excused += usize::from(faults.last().is_some_and(&is_excused));
            faults.push(errors::explain(&error, source, base));
        }
        let count = faults.len();
        let fault = &mut faults[count - 1];
        if count - excused > limits::ERRORS || spent > budget {
            *fault = Fault::new(fault.span, "too much of this does not parse to go on");
            let last = faults.pop();
            faults.retain(|fault| !is_excused(fault));
            faults.extend(last);
            return Err(faults);
        }
        budget -= spent;
        if let Some(span) = this.mend(expected, is_repeat) {
            fault.skipped = Some(fault.skipped.map_or(span, |earlier| earlier.union(span)));
        }
    }
}

/// How many more `{` than `}` there are.
fn surplus(tokens: &[Spanned]) -> isize {
    let step = |(_, token, _): &Spanned| match token {
        Token::OpenBrace => 1,
        Token::CloseBrace => -1,
        _ => 0,
    };
    tokens.iter().map(step).sum()
}

impl Recovery<'_> {
    fn advance(&mut self) -> Option<Spanned> {
        let token = self.rest.pop()?;
        self.done.push(token);
        Some(token)
    }

    /// Hands back the tokens from `start` on.
    fn rewind(&mut self, start: usize) {
        self.rest.extend(self.done.drain(start..).rev());
    }

    /// The token at `index`, counted through `done` and on through `rest`.
    fn spanned(&self, index: usize) -> Option<Spanned> {
        match index.checked_sub(self.done.len()) {
            None => Some(self.done[index]),
            Some(ahead) => self.rest.iter().rev().nth(ahead).copied(),
        }
    }

    fn token(&self, index: usize) -> Option<Token> {
        Some(self.spanned(index)?.1)
    }

    /// The blank space before the token at `index`, if it is the first of its line.
    fn indent(&self, index: usize) -> Option<usize> {
        let before = index.checked_sub(1).and_then(|index| self.spanned(index));
        let (from, to) = (
            before.map_or(self.base, |token| token.2),
            self.spanned(index)?.0,
        );
        let gap = self
            .source
            .get((from - self.base) as usize..(to - self.base) as usize)?;
        let line = gap.rsplit_once(is_line_break).map(|(_, line)| line);
        let line = line.or(before.is_none().then_some(gap))?;
        Some(line.len() - line.trim_start().len())
    }
}
