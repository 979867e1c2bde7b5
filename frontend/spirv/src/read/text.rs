//! The assembler.

use std::ops::Range;
use std::sync::Arc;

use rspirv::spirv::{MAGIC_NUMBER, Op};
use rustc_hash::FxHashMap;
use shadelog_facts::{InputError, Location, Source, nearest};

use super::Text;
use super::tokens::{Statements, Token};
use crate::code::{Code, Id, MAX_BOUND};
use crate::grammar::number::Number;
use crate::grammar::{self, Expected, Form, Kind, Set, enumerant};
use crate::show::shorten;

/// The mistakes after which a file is not read further.
const MAX_ERRORS: usize = 10;

/// Turns text into words. Ids are numbered in the order of their first mention.
pub fn assemble(source: Arc<Source>) -> Result<(Code, Text), Vec<InputError>> {
    let mut assembler = Assembler {
        source: &source,
        code: Code::new([
            MAGIC_NUMBER,
            version(&source.text),
            generator(&source.text),
            MAX_BOUND,
            0,
        ]),
        numbers: FxHashMap::default(),
        ids: Vec::new(),
        instructions: Vec::new(),
        expected: Expected::default(),
        words: Vec::new(),
    };
    let (mut statements, mut tokens) = (Statements::new(&source.text), Vec::new());
    let mut errors = Vec::new();
    while errors.len() < MAX_ERRORS {
        statements.next_into(&mut tokens);
        if tokens.is_empty() {
            break;
        }
        errors.extend(assembler.instruction(&tokens).err().map(|error| *error));
    }
    if assembler.code.len() == 0 && errors.is_empty() {
        errors.push(*assembler.error(0..0, "the module has no instructions".into()));
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let text = Text {
        source: source.clone(),
        instructions: assembler.instructions,
        ids: assembler.ids,
    };
    Ok((assembler.code, text))
}

/// The value of `field` in the comments that `spirv-dis` starts with, such as `; Version: 1.3`.
fn header<'a>(text: &'a str, field: &str) -> Option<&'a str> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    let mut comments = lines
        .filter(|line| !line.is_empty())
        .map_while(|line| line.strip_prefix(';'));
    comments.find_map(|line| line.trim().strip_prefix(field)?.strip_prefix(": "))
}

/// The version word; 0 if the text states none.
fn version(text: &str) -> u32 {
    let minor = header(text, "Version").and_then(|it| it.strip_prefix("1.")?.parse().ok());
    minor.map_or(0, |minor| u32::from_be_bytes([0, 1, minor, 0]))
}

/// A generator word that says no more than whether some tool other than the assembler made the module.
fn generator(text: &str) -> u32 {
    let is_compiler = |tool: &str| !tool.contains("Assembler") && !tool.starts_with("Khronos;");
    header(text, "Generator")
        .filter(|tool| is_compiler(tool))
        .map_or(0, |_| u32::MAX)
}

type Assembled<T> = Result<T, Box<InputError>>;

struct Assembler<'a> {
    source: &'a Arc<Source>,
    code: Code,
    numbers: FxHashMap<&'a str, Id>,
    ids: Vec<Range<usize>>,
    instructions: Vec<Range<usize>>,
    expected: Expected,
    /// The instruction under way.
    words: Vec<u32>,
}

impl<'a> Assembler<'a> {
    fn instruction(&mut self, tokens: &[Token<'a>]) -> Assembled<()> {
        let span = tokens[0].span().start..tokens[tokens.len() - 1].span().end;
        let (result, opcode, operands) = match tokens {
            [result, equals, opcode, rest @ ..] if equals.text == "=" => {
                (Some(*result), opcode, rest)
            }
            _ => (None, &tokens[0], &tokens[1..]),
        };
        let (form, op) = self.opcode(*opcode)?;
        if form.has_result() != result.is_some() {
            let fault = result.map_or("needs a result id, as in `%name =`", |_| "has no result");
            return Err(self.error(span, format!("`{}` {fault}", opcode.text)));
        }

        self.expected.start(form);
        self.words.clear();
        self.words.push(form.number());
        let mut operands = operands.iter().copied();
        loop {
            let is_result = self.expected.required() == Some(Kind::IdResult);
            let Some(token) = (if is_result { result } else { operands.next() }) else {
                break;
            };
            let Some(kind) = self.expected.take() else {
                let (name, extra) = (opcode.text, shorten(token.text));
                let message = format!("`{name}` takes no more operands, but `{extra}` follows");
                return Err(self.error(token.span(), message));
            };
            self.operand(op, kind, token)?;
        }

        let Ok(count) = u16::try_from(self.words.len()) else {
            let message = "an instruction cannot have more than 65,535 words";
            return Err(self.error(opcode.span(), message.into()));
        };
        if let Some(result) = result
            && let Some(first) = self
                .numbers
                .get(result.text)
                .and_then(|&id| self.code.definition(id))
        {
            let message = format!("`{}` is defined twice", shorten(result.text));
            let mut error = self.error(result.span(), message);
            let first = self.location(self.instructions[first.index].clone());
            error.notes = [("first defined here".into(), first)].into();
            return Err(error);
        }
        self.words[0] |= u32::from(count) << 16;
        let pushed = self.code.push(&self.words, &mut self.expected);
        pushed.map_err(|message| self.error(span.clone(), message))?;
        self.instructions.push(span);
        Ok(())
    }

    fn opcode(&self, token: Token) -> Assembled<(&'static Form, Op)> {
        let Some(name) = token.opcode() else {
            return Err(self.unexpected(token, "an instruction"));
        };
        let form = Set::CORE.form_named(name);
        let found = form.and_then(|form| Some((form, Op::from_u32(form.number())?)));
        found.ok_or_else(|| {
            let message = format!("unknown opcode `{}`", shorten(token.text));
            let mut error = self.error(token.span(), message);
            let near = nearest(&shorten(name), Set::CORE.forms().map(Form::name));
            error.help = near.map(|near| format!("did you mean `Op{near}`?"));
            error
        })
    }

    fn operand(&mut self, op: Op, kind: Kind, token: Token<'a>) -> Assembled<()> {
        let set = self.code.set_before(kind, &self.words);
        let word = |text| Number::WORD.parse(text).map(|bits| bits as u32);
        let value = match kind {
            _ if token.text.starts_with('!') => word(&token.text[1..]),
            Kind::LiteralString => return self.string(token),
            Kind::LiteralContextDependentNumber => return self.number(op, token),
            Kind::LiteralFloat => Number::F32.parse(token.text).map(|bits| bits as u32),
            Kind::LiteralInteger => word(token.text),
            Kind::LiteralExtInstInteger | Kind::LiteralSpecConstantOpInteger => {
                word(token.text).or_else(|| set.form_named(token.text).map(Form::number))
            }
            _ if enumerant::is_enumerated(kind) => {
                enumerant::parse(kind, token.text).or_else(|| word(token.text))
            }
            _ => self.id(token),
        };
        let value = value.filter(|&value| self.expected.follow(kind, value, set).is_some());
        let value = value
            .ok_or_else(|| self.unexpected(token, &format!("a valid {}", grammar::noun(kind))))?;
        self.words.push(value);
        Ok(())
    }

    fn id(&mut self, token: Token<'a>) -> Option<Id> {
        let name = token
            .text
            .strip_prefix('%')
            .filter(|name| !name.is_empty())?;
        let legal = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
        name.bytes().all(legal).then(|| {
            *self.numbers.entry(token.text).or_insert_with(|| {
                self.ids.push(token.span());
                self.ids.len() as Id
            })
        })
    }

    fn string(&mut self, token: Token) -> Assembled<()> {
        let Some(mut bytes) = token.string().filter(|bytes| !bytes.contains(&0)) else {
            return Err(self.unexpected(token, "a string between quotes"));
        };
        bytes.resize(bytes.len() / 4 * 4 + 4, 0);
        let chunks = bytes.as_chunks().0.iter();
        self.words
            .extend(chunks.map(|&chunk| u32::from_le_bytes(chunk)));
        Ok(())
    }

    fn number(&mut self, op: Op, token: Token) -> Assembled<()> {
        // With its type undefined, the number is kept so that the rules can report the type.
        let declared = self.code.literal_type(op, self.words[1]);
        let guess = || {
            Number::WORD
                .parse(token.text)
                .map_or(Number::F32, |_| Number::WORD)
        };
        let number = declared.unwrap_or_else(guess);
        let Some(bits) = number.parse(token.text) else {
            return Err(self.unexpected(token, "a number that fits its type"));
        };
        self.words
            .extend(&[bits as u32, (bits >> 32) as u32][..number.words()]);
        Ok(())
    }

    fn unexpected(&self, token: Token, wanted: &str) -> Box<InputError> {
        let message = format!("expected {wanted}, found `{}`", shorten(token.text));
        self.error(token.span(), message)
    }

    fn error(&self, span: Range<usize>, message: String) -> Box<InputError> {
        Box::new(InputError::new(message).at(self.location(span)))
    }

    fn location(&self, span: Range<usize>) -> Location {
        Location {
            source: self.source.clone(),
            span,
            entity: None,
        }
    }
}
