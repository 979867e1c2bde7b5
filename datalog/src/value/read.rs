//! Reads values as Soufflé's fact files hold them.

use std::borrow::Cow;

use crate::terms::NIL;
use crate::{Constructor, Database, Float, Primitive, Type, limits};

/// Why some text is no value of a type.
#[derive(Debug)]
pub struct Misread {
    /// Where in the text that shows.
    pub offset: usize,
    /// What should be there, as in "a number of 32 bits".
    pub expected: String,
}

/// A term whose fields are being read. Those so far lie on a stack from `first` on.
struct Open<'p> {
    constructor: Constructor<'p>,
    first: usize,
}

struct Reader<'t> {
    text: &'t str,
    rest: &'t str,
}

impl Database<'_> {
    /// The cell for the whole of `text`, as a value of the type `of`.
    #[inline]
    pub fn read(&mut self, of: Type, text: &str) -> Result<u32, Misread> {
        match of.primitive() {
            Primitive::Symbol => Ok(self.intern(text).0),
            Primitive::Record => {
                let (cell, length) = self.read_term(of, text)?;
                let rest = text[length..].trim_start();
                let reader = Reader { text, rest };
                rest.is_empty()
                    .then_some(cell)
                    .ok_or_else(|| reader.expected("nothing more"))
            }
            primitive => Reader { text, rest: text }.number(primitive, text.trim()),
        }
    }

    /// The term that `text` starts with, and the length of its text.
    fn read_term(&mut self, mut of: Type, text: &str) -> Result<(u32, usize), Misread> {
        let mut reader = Reader { text, rest: text };
        let (mut open, mut cells) = (Vec::<Open>::new(), Vec::new());
        loop {
            reader.rest = reader.rest.trim_start();
            let stops = [',', open.last().map_or(',', Open::closer)];
            match of.primitive() {
                Primitive::Symbol => cells.push(self.intern(&reader.symbol(stops)?).0),
                Primitive::Record => match reader.opening(of)? {
                    Some(constructor) => open.push(Open {
                        constructor,
                        first: cells.len(),
                    }),
                    None => cells.push(NIL),
                },
                primitive => {
                    let (word, rest) = reader.up_to(stops);
                    cells.push(reader.number(primitive, word.trim_end())?);
                    reader.rest = rest;
                }
            }
            of = loop {
                let Some(term) = open.last() else {
                    return Ok((cells[0], text.len() - reader.rest.len()));
                };
                let count = cells.len() - term.first;
                if let Some(next) = term.constructor.fields().nth(count) {
                    if count > 0 {
                        reader.require(',')?;
                    }
                    break next.of;
                }
                if count > 0 || term.constructor.name().is_none() || reader.take('(') {
                    reader.require(term.closer())?;
                }
                let cell = self.intern_term(term.constructor, &cells[term.first..]);
                cells.truncate(term.first);
                cells.push(cell.ok_or_else(|| {
                    reader.expected(format!("a term at most {} deep", limits::TERM_DEPTH))
                })?);
                open.pop();
            };
        }
    }
}

impl Open<'_> {
    fn closer(&self) -> char {
        self.constructor.name().map_or(']', |_| ')')
    }
}

impl<'t> Reader<'t> {
    fn expected(&self, what: impl Into<String>) -> Misread {
        Misread {
            offset: self.text.len() - self.rest.len(),
            expected: what.into(),
        }
    }

    fn take(&mut self, wanted: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(wanted);
        after.map(|rest| self.rest = rest).is_some()
    }

    fn require(&mut self, wanted: char) -> Result<(), Misread> {
        self.take(wanted)
            .then_some(())
            .ok_or_else(|| self.expected(format!("`{wanted}`")))
    }

    fn up_to(&self, stops: [char; 2]) -> (&'t str, &'t str) {
        self.rest
            .split_at(self.rest.find(stops).unwrap_or(self.rest.len()))
    }

    /// Reads up to the first field of a term of the type `of`, or reads `nil`.
    fn opening<'p>(&mut self, of: Type<'p>) -> Result<Option<Constructor<'p>>, Misread> {
        if let Some(record) = of.constructors().next().filter(|it| it.name().is_none()) {
            if let Some(rest) = self.rest.strip_prefix("nil") {
                self.rest = rest;
                return Ok(None);
            }
            return self.require('[').map(|()| Some(record));
        }
        let after = self.rest.strip_prefix('$').unwrap_or_default().trim_start();
        let rest =
            after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_?.".contains(c));
        let name = &after[..after.len() - rest.len()];
        let branch = of.constructors().find(|branch| branch.name() == Some(name));
        let branch = branch.ok_or_else(|| self.expected(format!("a branch of `{}`", of.name())))?;
        self.rest = rest;
        if branch.fields().len() > 0 {
            self.require('(')?;
        }
        Ok(Some(branch))
    }

    /// Bare, or in quotes, where a backslash stands before any character that is to be itself.
    fn symbol(&mut self, stops: [char; 2]) -> Result<Cow<'t, str>, Misread> {
        let Some(quoted) = self.rest.strip_prefix('"') else {
            let bare;
            (bare, self.rest) = self.up_to(stops);
            return Ok(bare.into());
        };
        let (mut symbol, mut chars) = (String::new(), quoted.chars());
        loop {
            match chars
                .next()
                .ok_or_else(|| self.expected("a string that is closed"))?
            {
                '"' => break,
                '\\' => symbol.extend(chars.next()),
                other => symbol.push(other),
            }
        }
        self.rest = chars.as_str();
        Ok(symbol.into())
    }

    #[inline]
    fn number(&self, primitive: Primitive, word: &str) -> Result<u32, Misread> {
        let (cell, what) = match primitive {
            Primitive::Float => (Float::parse(word).map(f32::to_bits), "a float"),
            Primitive::Unsigned => {
                let cell = match word.split_at_checked(2) {
                    Some(("0x", digits)) => u32::from_str_radix(digits, 16),
                    Some(("0b", digits)) => u32::from_str_radix(digits, 2),
                    _ => word.parse(),
                };
                (cell.ok(), "an unsigned number of 32 bits")
            }
            _ => (
                word.parse().ok().map(i32::cast_unsigned),
                "a number of 32 bits",
            ),
        };
        cell.ok_or_else(|| self.expected(what))
    }
}
