//! Splits text into tokens, and tells the `<` and `>` of template lists from comparisons by the
//! specification's template-list discovery.

use shadelog_facts::Facts;

use super::operator::BinaryOp as Op;
use super::recent::Recent;
use super::token::Token;
use super::trivia::{is_line_break, skip_trivia};
use crate::fault::Fault;
use crate::limits;
use crate::span::Span;

pub(crate) type Spanned = (u32, Token, u32);

/// Tokens that the parser is given at a time. They stay in the nearest cache.
const BATCH: usize = 128;

/// Whether each byte is an ASCII letter, digit or underscore.
const IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

pub(crate) struct Lexer<'a> {
    text: &'a str,
    /// The offset of `text` among all texts.
    base: u32,
    at: usize,
    facts: &'a mut Facts,
    /// Tokens wait here until no `<` among them is undecided.
    buffer: Vec<Spanned>,
    /// Each undecided `<`: its place in `buffer`, and the depth of brackets around it.
    candidates: Vec<(usize, u32)>,
    depth: u32,
    recent: Recent,
    pub tokens: usize,
    /// The `// shadelog:` comments.
    pub comments: Vec<Span>,
    /// What has ended the reading early.
    pub fault: Option<Box<Fault>>,
}

impl<'a> Lexer<'a> {
    /// `tokens` is the number read from other files.
    pub fn new(text: &'a str, base: u32, facts: &'a mut Facts, tokens: usize) -> Self {
        let (buffer, candidates, comments) = Default::default();
        Self {
            text,
            base,
            at: 0,
            facts,
            buffer,
            fault: None,
            candidates,
            depth: 0,
            recent: Recent::new(text.len()),
            tokens,
            comments,
        }
    }

    /// Adds the next few statements to `tokens`.
    pub fn read(&mut self, tokens: &mut Vec<Spanned>) {
        if self.fault.is_none() {
            std::mem::swap(&mut self.buffer, tokens);
            self.fault = self.fill(self.buffer.len() + BATCH).err();
            std::mem::swap(&mut self.buffer, tokens);
        }
    }

    /// The tokens up to the end, or up to a fault.
    pub fn all(&mut self) -> Vec<Spanned> {
        self.fault = self.fill(usize::MAX).err();
        std::mem::take(&mut self.buffer)
    }

    /// Reads until there are `enough` tokens, and no `<` among them is undecided.
    fn fill(&mut self, enough: usize) -> Result<(), Box<Fault>> {
        let (bytes, before) = (self.text.as_bytes(), self.buffer.len());
        let most = before + limits::TOKENS.saturating_sub(self.tokens);
        let outcome = loop {
            // Nearly all trivia is plain spaces and line ends.
            let mut start = self.at;
            while let Some(b' ' | b'\n') = bytes.get(start) {
                start += 1;
            }
            self.at = start;
            let token = match bytes.get(start) {
                None => break Ok(()),
                Some(b'a'..=b'z' | b'A'..=b'Z' | b'_') => self.name(),
                Some(..b' ' | b'/' | 0x80..) if self.skip()? > start => continue,
                Some(&byte) => self.token(byte)?,
            };
            let span = self.span(start);
            self.buffer.push((span.start, token, span.end));
            if self.buffer.len() > most {
                let message = format!("the module has more than {} tokens", limits::TOKENS);
                break Err(Fault::new(span, message).fatal().into());
            }
            if self.buffer.len() >= enough && matches!(token, Token::Semicolon | Token::OpenBrace) {
                break Ok(());
            }
        };
        self.tokens += self.buffer.len() - before;
        outcome
    }

    /// Goes to the next token, and gives its offset.
    fn skip(&mut self) -> Result<usize, Box<Fault>> {
        self.at = skip_trivia(self.text, self.at, self.base, &mut self.comments)?;
        Ok(self.at)
    }

    fn span(&self, start: usize) -> Span {
        Span::new(self.base + start as u32, self.base + self.at as u32)
    }

    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// A name or a keyword.
    #[inline(always)]
    fn name(&mut self) -> Token {
        let start = self.at;
        let Some(word) = self.word() else {
            return self.invalid();
        };
        let facts = &mut *self.facts;
        let read = || Token::keyword(word).unwrap_or_else(|| Token::Ident(facts.symbol(word)));
        self.recent
            .token(&self.text.as_bytes()[start..], word.len(), read)
    }

    #[inline]
    fn token(&mut self, byte: u8) -> Result<Token, Box<Fault>> {
        if !byte.is_ascii() {
            return Ok(self.name());
        }
        self.at += 1;
        Ok(match byte {
            b'0'..=b'9' => self.number(),
            b'.' if self.peek().is_ascii_digit() => self.number(),
            b'.' => Token::Dot,
            b',' => Token::Comma,
            b'~' => Token::Tilde,
            b'}' => Token::CloseBrace,
            b'@' => self.attribute()?,
            b'(' => self.open(Token::OpenParen),
            b'[' => self.open(Token::OpenBracket),
            b')' => self.close(Token::CloseParen),
            b']' => self.close(Token::CloseBracket),
            b':' if self.eat(b':') => Token::PathSeparator,
            b':' => self.reset(Token::Colon),
            b';' => self.reset(Token::Semicolon),
            b'{' => self.reset(Token::OpenBrace),
            b'=' if self.eat(b'=') => Token::Operator(Op::Equal),
            b'=' => self.reset(Token::Equals),
            b'!' if self.eat(b'=') => Token::Operator(Op::NotEqual),
            b'!' => Token::Bang,
            b'&' if self.eat(b'&') => self.short_circuit(Op::And),
            b'|' if self.eat(b'|') => self.short_circuit(Op::Or),
            b'-' if self.eat(b'>') => Token::Arrow,
            b'-' if self.decrement() => Token::Step(Op::Subtract),
            b'+' if self.eat(b'+') => Token::Step(Op::Add),
            b'-' => self.compound(Op::Subtract).unwrap_or(Token::Minus),
            b'*' => self.compound(Op::Multiply).unwrap_or(Token::Star),
            b'&' => self.compound(Op::BitAnd).unwrap_or(Token::Ampersand),
            b'+' => self.operator(Op::Add),
            b'/' => self.operator(Op::Divide),
            b'%' => self.operator(Op::Remainder),
            b'|' => self.operator(Op::BitOr),
            b'^' => self.operator(Op::BitXor),
            b'<' => self.less(),
            b'>' => self.greater(),
            b'#' => self.placeholder().ok_or_else(|| self.preprocessor())?,
            b'"' => self.text().unwrap_or(Token::Invalid),
            _ => Token::Invalid,
        })
    }

    #[inline(always)]
    fn word(&mut self) -> Option<&'a str> {
        let (text, start) = (self.text, self.at);
        let rest = &text.as_bytes()[start..];
        self.at += rest
            .iter()
            .take_while(|&&byte| IN_WORD[usize::from(byte)])
            .count();
        if !self.peek().is_ascii() {
            for c in text[self.at..].chars() {
                let first = self.at == start;
                if !unicode_ident::is_xid_continue(c) || first && !unicode_ident::is_xid_start(c) {
                    break;
                }
                self.at += c.len_utf8();
            }
        }
        (self.at > start).then(|| &text[start..self.at])
    }

    /// Takes one character that starts no token.
    fn invalid(&mut self) -> Token {
        self.at = self.text.ceil_char_boundary(self.at + 1);
        Token::Invalid
    }

    /// Takes the rest of a string that ends on its line.
    fn text(&mut self) -> Option<Token> {
        /// Each `"` that ends no string costs a search.
        const LONGEST: usize = 4096;
        let mut is_escaped = false;
        let mut rest = self.text[self.at..].char_indices().take(LONGEST);
        let (length, last) = rest.find(|&(_, c)| {
            let ends = c == '"' && !is_escaped || is_line_break(c);
            is_escaped = c == '\\' && !is_escaped;
            ends
        })?;
        (last == '"').then(|| self.at += length + 1)?;
        Some(Token::Text)
    }

    /// Takes all that could belong to a number. Its form is checked when its value is read.
    fn number(&mut self) -> Token {
        let bytes = self.text.as_bytes();
        let is_hex = bytes[self.at - 1] == b'0' && self.peek() | 0x20 == b'x';
        let exponent = if is_hex { b'p' } else { b'e' };
        loop {
            match self.peek() {
                b'+' | b'-' if bytes[self.at - 1] | 0x20 == exponent => {}
                byte if byte.is_ascii_alphanumeric() || byte == b'.' => {}
                _ => return Token::Number,
            }
            self.at += 1;
        }
    }

    fn attribute(&mut self) -> Result<Token, Box<Fault>> {
        let after = self.at;
        self.eat(b'!');
        self.skip()?;
        let Some(word) = self.word() else {
            self.at = after;
            return Ok(Token::Invalid);
        };
        let name = self.facts.symbol(word);
        // `@else (*p) = 1;` has no arguments.
        let is_call = word != "else" && self.next_byte() == Some(b'(');
        Ok(if is_call {
            Token::AttributeCall(name)
        } else {
            Token::Attribute(name)
        })
    }

    fn next_byte(&self) -> Option<u8> {
        let next = skip_trivia(self.text, self.at, self.base, &mut Vec::new()).ok()?;
        self.text.as_bytes().get(next).copied()
    }

    /// `a--b` subtracts a negation: `--` is one token only at the end of a statement.
    fn decrement(&mut self) -> bool {
        if !self.eat(b'-') {
            return false;
        }
        let ends = matches!(self.next_byte(), Some(b';' | b')'));
        self.at -= usize::from(!ends);
        ends
    }

    fn compound(&mut self, op: Op) -> Option<Token> {
        self.eat(b'=').then(|| self.reset(Token::Compound(op)))
    }

    fn operator(&mut self, op: Op) -> Token {
        self.compound(op).unwrap_or(Token::Operator(op))
    }

    fn less(&mut self) -> Token {
        if self.eat(b'<') {
            return self.operator(Op::ShiftLeft);
        }
        if self.eat(b'=') {
            return Token::Operator(Op::LessEqual);
        }
        if matches!(
            self.buffer.last(),
            Some((_, Token::Ident(_) | Token::Var, _))
        ) {
            self.candidates.push((self.buffer.len(), self.depth));
        }
        Token::Operator(Op::Less)
    }

    fn greater(&mut self) -> Token {
        if let Some((start, _)) = self.candidates.pop_if(|(_, depth)| *depth == self.depth) {
            self.buffer[start].1 = Token::TemplateStart;
            Token::TemplateEnd
        } else if self.eat(b'>') {
            self.operator(Op::ShiftRight)
        } else {
            Token::Operator(if self.eat(b'=') {
                Op::GreaterEqual
            } else {
                Op::Greater
            })
        }
    }

    fn open(&mut self, token: Token) -> Token {
        self.depth += 1;
        token
    }

    fn close(&mut self, token: Token) -> Token {
        self.drop_candidates();
        self.depth = self.depth.saturating_sub(1);
        token
    }

    fn short_circuit(&mut self, op: Op) -> Token {
        self.drop_candidates();
        Token::Operator(op)
    }

    fn drop_candidates(&mut self) {
        while self
            .candidates
            .pop_if(|(_, depth)| *depth >= self.depth)
            .is_some()
        {}
    }

    /// For a token that cannot stand in a template list.
    fn reset(&mut self, token: Token) -> Token {
        self.candidates.clear();
        self.depth = 0;
        token
    }

    /// `##NAME##`, which a host such as Bevy replaces with a texel format, is read as a name.
    fn placeholder(&mut self) -> Option<Token> {
        let start = self.at - 1;
        let inner = self.text[start..].strip_prefix("##")?;
        let length = inner
            .bytes()
            .take_while(|&byte| IN_WORD[usize::from(byte)])
            .count();
        inner[length..].strip_prefix("##").filter(|_| length > 0)?;
        self.at = start + length + "####".len();
        Some(Token::Ident(self.facts.symbol(&self.text[start..self.at])))
    }

    fn preprocessor(&mut self) -> Fault {
        let start = self.at - 1;
        let word = self.text[self.at..]
            .split(|c: char| c == ' ' || is_line_break(c))
            .next();
        self.at += word.map_or(0, str::len);
        let word = crate::fault::excerpt(&self.text[start..self.at]);
        Fault::new(self.span(start), format!("`{word}` is for a preprocessor, and is not WGSL or WESL"))
            .help("pipe the expanded text in: `your-preprocessor shader.wgsl | shadelog analyze - --stdin-name shader.wgsl`")
    }
}
