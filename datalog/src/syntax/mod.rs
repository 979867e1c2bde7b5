//! From text to a syntax tree.

pub mod ast;
mod context;
mod errors;
mod nest;
mod numeral;
mod token;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, private_interfaces, unused)]
    grammar,
    "/syntax/grammar.rs"
);

use lalrpop_util::ParseError;
use logos::Logos;

use crate::{Diagnostic, Layer, Source, Span, limits};
use ast::{Annotation, File, Item, Kind, Name, Preamble, Term};
pub use errors::NEGATION;
pub use numeral::Numeral;
pub use token::quote;
use token::{Flaw, Token};

type Lexeme<'s> = (u32, Token<'s>, u32);
type Failure<'s> = ParseError<u32, Token<'s>, Box<Diagnostic>>;

/// Parses as much of `source` as it can, and reports the rest.
pub fn parse<'s>(file: u32, source: Source<'s>, diagnostics: &mut Vec<Diagnostic>) -> File<'s> {
    let mut parsed = File::default();
    let mut lexemes = lex(file, source.text, &mut parsed);
    admit_functors(source.text, &mut lexemes, &parsed);
    let mut sink = Sink {
        file,
        items: &mut parsed.items,
    };
    if source.layer == Layer::Query {
        match sink.term(&lexemes) {
            Ok(body) => sink.items.push(Item::Query(body)),
            Err(failure) => {
                diagnostics.push(errors::describe(file, source.text, &lexemes, failure))
            }
        }
        return parsed;
    }

    let mut rest = &lexemes[..];
    let mut failed = false;
    let mut settled = 0;
    while let Err(failure) = sink.parse(Token::StartFile, rest) {
        failed = true;
        let diagnostic = errors::describe(file, source.text, rest, failure);
        let culprit = rest.partition_point(|(start, ..)| *start < diagnostic.span.start);
        if source.text[..diagnostic.span.start as usize].ends_with('\n') {
            // The parser had not yet let go of the item before the culprit, which may be whole.
            sink.items.truncate(settled);
            _ = sink.parse(Token::StartFile, &rest[..culprit]);
        }
        settled = sink.items.len();
        rest = resume(source.text, rest, culprit);
        diagnostics.push(diagnostic);
        if diagnostics.len() >= limits::DIAGNOSTICS {
            break;
        }
    }
    if failed {
        parsed
            .damaged
            .extend(lexemes.windows(2).filter_map(|pair| match pair {
                [
                    (_, Token::Decl | Token::Type | Token::Comp, _),
                    (_, Token::Name(name), _),
                ]
                | [(_, Token::Name(name), _), (_, Token::OpenBrace, _)] => Some(*name),
                _ => None,
            }));
    }
    // After a syntax error, a brace may be unmatched because its partner was skipped.
    let mistakes = nest::components(&mut parsed.items);
    diagnostics.extend(mistakes.into_iter().filter(|_| !failed));
    parsed
}

/// Makes `@name` the name of a function, and `.functor` a directive if it is `@[provided]` by the host.
fn admit_functors<'s>(text: &'s str, lexemes: &mut [Lexeme<'s>], file: &File) {
    for index in 0..lexemes.len() {
        let is_called = matches!(lexemes.get(index + 1), Some((_, Token::Open, _)));
        let (start, token @ Token::Flawed(Flaw::Functor), end) = &mut lexemes[index] else {
            continue;
        };
        let is_provided = file
            .preambles
            .get(start)
            .is_some_and(|it| it.has("provided"));
        match &text[*start as usize..*end as usize] {
            ".functor" if is_provided => *token = Token::Functor,
            name if is_called && name.starts_with('@') => *token = Token::Name(name),
            _ => {}
        }
    }
}

/// The tokens from the first item that starts after an error at the token `failed`.
fn resume<'a, 's>(text: &str, lexemes: &'a [Lexeme<'s>], failed: usize) -> &'a [Lexeme<'s>] {
    let starts_line = |index: usize| text[..lexemes[index].0 as usize].ends_with('\n');
    let is_called = |index: usize| matches!(lexemes.get(index + 1), Some((_, Token::Open, _)));
    let next = (failed..lexemes.len()).find_map(|index| match lexemes[index].1 {
        Token::Decl | Token::Type | Token::Directive(_) if index > 0 => Some(index),
        Token::Comp | Token::Init | Token::Const if index > 0 => Some(index),
        Token::Name(_) if index > 0 && starts_line(index) && is_called(index) => Some(index),
        Token::Flawed(_) if index > failed && starts_line(index) => Some(index),
        Token::Dot => Some(index + 1),
        _ => None,
    });
    &lexemes[next.unwrap_or(lexemes.len())..]
}

/// The tokens of `text`, less doc comments and annotations, which go to `parsed`.
fn lex<'s>(file: u32, text: &'s str, parsed: &mut File<'s>) -> Vec<Lexeme<'s>> {
    let mut tokens = Token::lexer(text).spanned().map(|(token, range)| {
        (
            range.start as u32,
            token.unwrap_or_else(Token::Flawed),
            range.end as u32,
        )
    });
    let mut lexemes = Vec::new();
    let mut preamble: Option<Preamble> = None;
    while let Some((start, token, end)) = tokens.next() {
        match token {
            Token::Doc(line) => preamble.get_or_insert_default().doc.push(line),
            Token::Annotation => match bracketed(&mut tokens) {
                // An inner annotation, `@![…]`, means nothing here.
                Some(_) if end - start == 3 => {}
                // Constants have the form of an annotation, which Soufflé can parse, but are an item.
                Some((mut inside, _)) if inside[0].1 == Token::Name("const") => {
                    parsed
                        .preambles
                        .extend(preamble.take().map(|preamble| (start, preamble)));
                    (inside[0].0, inside[0].1) = (start, Token::Const);
                    lexemes.extend(inside);
                }
                Some((inside, end)) => preamble
                    .get_or_insert_default()
                    .annotations
                    .push(annotation(text, Span { file, start, end }, inside)),
                None => lexemes.push((start, Token::Flawed(Flaw::OpenAnnotation), end)),
            },
            token => {
                parsed
                    .preambles
                    .extend(preamble.take().map(|preamble| (start, preamble)));
                lexemes.push((start, token, end));
            }
        }
    }
    parsed
        .preambles
        .extend(preamble.map(|preamble| (text.len() as u32, preamble)));
    context::classify(text, lexemes)
}

/// The tokens from after `@[` to its `]`, which may be any that are balanced, and its end.
fn bracketed<'s>(tokens: &mut impl Iterator<Item = Lexeme<'s>>) -> Option<(Vec<Lexeme<'s>>, u32)> {
    let mut inside = Vec::new();
    let mut depth = 0;
    let end = loop {
        let lexeme = tokens.next()?;
        match lexeme.1 {
            Token::CloseBracket if depth == 0 => break lexeme.2,
            Token::CloseBracket => depth -= 1,
            Token::OpenBracket | Token::Annotation => depth += 1,
            Token::Doc(_) => continue,
            _ => {}
        }
        inside.push(lexeme);
    };
    (!inside.is_empty()).then_some((inside, end))
}

fn annotation<'s>(text: &'s str, span: Span, inside: Vec<Lexeme<'s>>) -> Annotation<'s> {
    let (file, (start, _, end)) = (span.file, &inside[0]);
    let key = Span {
        file,
        start: *start,
        end: text.ceil_char_boundary(*end as usize) as u32,
    };
    let key = Name {
        text: &text[key.range()],
        span: key,
    };
    let items = &mut Vec::new();
    let term = Sink { file, items }.term(&context::classify(text, inside));
    let arguments = match term.map(|term| term.kind) {
        Ok(Kind::Variable(_)) => Some(Vec::new()),
        Ok(Kind::Atom(atom)) => Some(atom.arguments),
        _ => None,
    };
    Annotation {
        key,
        span,
        arguments,
    }
}

/// Where the grammar puts what it reads.
struct Sink<'s, 'a> {
    file: u32,
    items: &'a mut Vec<Item<'s>>,
}

enum Parsed<'s> {
    Items,
    Term(Term<'s>),
}

impl<'s> Sink<'s, '_> {
    fn span(&self, start: u32, end: u32) -> Span {
        Span {
            file: self.file,
            start,
            end,
        }
    }

    fn parse(
        &mut self,
        goal: Token<'s>,
        lexemes: &[Lexeme<'s>],
    ) -> Result<Parsed<'s>, Failure<'s>> {
        let mut tokens = std::iter::once((0, goal, 0)).chain(lexemes.iter().cloned());
        // One iterator type, so that the generated parser is compiled once.
        let tokens: &mut dyn Iterator<Item = Lexeme<'s>> = &mut tokens;
        grammar::StartParser::new().parse(self, tokens)
    }

    fn term(&mut self, lexemes: &[Lexeme<'s>]) -> Result<Term<'s>, Failure<'s>> {
        match self.parse(Token::StartBody, lexemes)? {
            Parsed::Term(term) => Ok(term),
            Parsed::Items => unreachable!("the first token asked for a body"),
        }
    }
}
