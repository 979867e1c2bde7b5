//! Decides what a name means from its neighbours, so that few words are reserved.

use super::Lexeme;
use super::token::{Flaw, Token};
use crate::operator::Operator;
use crate::program::Direction;

pub const DIRECTIVES: [&str; 10] = [
    "decl",
    "type",
    "comp",
    "init",
    "override",
    "input",
    "output",
    "printsize",
    "plan",
    "pragma",
];

const QUALIFIERS: [&str; 12] = [
    "eqrel",
    "inline",
    "no_inline",
    "magic",
    "no_magic",
    "brie",
    "btree",
    "btree_delete",
    "overridable",
    "input",
    "output",
    "printsize",
];

/// Turns names into directives, qualifiers and aggregates, and joins dotted names.
pub fn classify<'s>(text: &'s str, lexemes: Vec<Lexeme<'s>>) -> Vec<Lexeme<'s>> {
    let mut out: Vec<Lexeme> = Vec::with_capacity(lexemes.len());
    // For each open bracket, where it is in `out`.
    let mut open = Vec::new();
    let mut lexemes = lexemes.into_iter();
    while let Some((mut start, mut token, end)) = lexemes.next() {
        let rest = lexemes.as_slice();
        let next = rest.first().map(|(_, token, _)| token);
        match token {
            Token::Name(name) => {
                let called = next == Some(&Token::Open);
                if let Some((from, joined)) = after_dot(text, &mut out, (start, name, end), called)
                {
                    (start, token) = (from, joined);
                } else if !called
                    && QUALIFIERS.contains(&name)
                    && matches!(out.last(), Some((_, Token::Close | Token::Qualifier(_), _)))
                {
                    token = Token::Qualifier(name);
                } else if !declares(&out) {
                    token = aggregate(name, rest).unwrap_or(token);
                }
            }
            Token::Open | Token::OpenBrace | Token::OpenBracket => open.push(out.len()),
            Token::Close | Token::CloseBrace | Token::CloseBracket => drop(open.pop()),
            // `min(a, b)` is the function, where `min (a) : …` is the aggregate.
            Token::Comma => {
                let before = open.last().and_then(|index| index.checked_sub(1));
                if let Some((from, token @ Token::Aggregate(_), to)) =
                    before.and_then(|i| out.get_mut(i))
                {
                    *token = Token::Name(&text[*from as usize..*to as usize]);
                }
            }
            _ => {}
        }
        out.push((start, token, end));
    }
    out
}

fn declares(before: &[Lexeme]) -> bool {
    matches!(
        before.last(),
        Some((_, Token::Decl | Token::Type | Token::Directive(_), _))
    )
}

/// If `name` and a dot before it are one token, takes back its earlier parts and returns it.
fn after_dot<'s>(
    text: &'s str,
    out: &mut Vec<Lexeme<'s>>,
    (start, name, end): (u32, &'s str, u32),
    called: bool,
) -> Option<(u32, Token<'s>)> {
    let [before @ .., (dot, Token::Dot, dot_end)] = &out[..] else {
        return None;
    };
    if *dot_end != start {
        return None;
    }
    let dot = *dot;
    let starts_line = text[..dot as usize]
        .trim_end_matches([' ', '\t'])
        .ends_with('\n')
        || before.is_empty();
    let (kept, from, token) = match before {
        [earlier @ .., (from, Token::Name(_), to)] if *to == dot && !ends_in_operator(earlier) => (
            earlier.len(),
            *from,
            Token::Name(&text[*from as usize..end as usize]),
        ),
        _ if called => return None,
        _ => (
            before.len(),
            dot,
            directive(name).or(starts_line.then_some(Token::Flawed(Flaw::UnknownDirective)))?,
        ),
    };
    out.truncate(kept);
    Some((from, token))
}

/// After an operator a name is a variable, and a dot after that ends the rule.
fn ends_in_operator(before: &[Lexeme]) -> bool {
    use Token::*;
    if let [rest @ .., (_, Greater, _)] = before {
        let mut earlier = rest.iter().rev().map(|(_, token, _)| token);
        let is_argument = |token: &&Token| matches!(token, Name(_) | Comma);
        let opens = earlier
            .by_ref()
            .take(crate::limits::COLUMNS * 2)
            .find(|it| !is_argument(it));
        // In `.init a = C<T>` it is a bracket.
        return opens != Some(&Less) || earlier.nth(3) != Some(&Init);
    }
    !matches!(
        before,
        [] | [.., (_, Type, _), _, (_, Equal, _)]
            | [.., (_, Pragma, _), (_, String(_), _)]
            | [.., (_, Pragma, _), _, (_, String(_), _)]
            | [
                ..,
                (
                    _,
                    Name(_)
                        | Qualifier(_)
                        | Decl
                        | Type
                        | Directive(_)
                        | Dot
                        | If
                        | Comma
                        | Semicolon
                        | Colon
                        | Bang
                        | Bar
                        | Subtype
                        | Open
                        | Close
                        | OpenBrace
                        | CloseBrace
                        | CloseBracket,
                    _
                )
            ]
    )
}

fn directive(name: &str) -> Option<Token<'static>> {
    let unsupported = |feature| Token::Flawed(Flaw::Unsupported(feature));
    Some(match name {
        "decl" => Token::Decl,
        "type" => Token::Type,
        "input" => Token::Directive(Direction::Input),
        "output" => Token::Directive(Direction::Output),
        "printsize" => Token::Directive(Direction::PrintSize),
        "plan" => Token::Plan,
        "pragma" => Token::Pragma,
        "number_type" => Token::OldType("number"),
        "symbol_type" => Token::OldType("symbol"),
        "comp" => Token::Comp,
        "init" => Token::Init,
        "override" => Token::Override,
        "functor" => Token::Flawed(Flaw::Functor),
        "lattice" => unsupported("lattices"),
        "include" | "once" => unsupported("includes"),
        "limitsize" => unsupported("`.limitsize`"),
        _ => return None,
    })
}

fn aggregate(name: &str, rest: &[Lexeme]) -> Option<Token<'static>> {
    use Token::*;
    let (_, next, _) = rest.first()?;
    let target = matches!(
        next,
        Name(_) | Branch(_) | Number(_) | String(_) | Open | Minus | BitNot | Not
    );
    Some(match name {
        "count" if *next == Colon => Count,
        "sum" if target => Aggregate(Operator::Sum),
        "min" if target => Aggregate(Operator::Min),
        "max" if target => Aggregate(Operator::Max),
        "mean" if target && is_target(rest) => Aggregate(Operator::Mean),
        _ => return None,
    })
}

/// Whether `lexemes` start with a value and a colon. If not, a `mean` before them is a name.
fn is_target(lexemes: &[Lexeme]) -> bool {
    use Token::*;
    let mut depth = 0;
    for (_, token, _) in lexemes.iter().take(crate::limits::LITERALS) {
        match token {
            Open | OpenBracket | OpenBrace => depth += 1,
            Close | CloseBracket | CloseBrace if depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            Colon => return true,
            Close | CloseBracket | CloseBrace | Comma | Semicolon | Dot | If => return false,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => return false,
            _ => {}
        }
    }
    false
}
