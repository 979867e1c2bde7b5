//! The expressions of `#if`.

use super::MOST_NESTED;
use super::lines::Test;
use crate::Value;
use crate::branches::Needs;
use crate::tokens::{Kind, Tokens};
use crate::value::integer;

pub(crate) enum Condition {
    Number(i64),
    Name(String),
    Defined(String),
    Unary(char, Box<Self>),
    /// Operators of one precedence, which group to the left.
    Chain(Box<Self>, Vec<(&'static str, Self)>),
    Choice(Box<[Self; 3]>),
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<=", ">=", "<", ">"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

impl Condition {
    /// What a directive tests, whose verb is followed by `text`.
    pub fn of(test: Test, text: &str) -> Option<Self> {
        let name = Tokens::all(text).next_solid();
        let name = name.filter(|name| name.kind == Kind::Word);
        let defined = name.map(|name| Self::Defined(name.text.to_owned()));
        match test {
            Test::Holds => Self::parse(text),
            Test::Defined => defined,
            Test::Undefined => Some(Self::Unary('!', defined?.into())),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let mut tokens = Tokens::all(text);
        let condition = choice(&mut tokens, 0)?;
        tokens.next_solid().is_none().then_some(condition)
    }

    /// Its value, or `None` if it divides by zero. A name that is left counts as zero, as in C.
    pub fn value(&self, is_defined: &mut dyn FnMut(&str) -> bool) -> Option<i64> {
        Some(match self {
            Self::Number(number) => *number,
            Self::Name(_) => 0,
            Self::Defined(name) => is_defined(name).into(),
            Self::Unary(operator, operand) => match (operator, operand.value(is_defined)?) {
                ('!', value) => (value == 0).into(),
                ('~', value) => !value,
                ('-', value) => value.wrapping_neg(),
                (_, value) => value,
            },
            Self::Choice(parts) => {
                let holds = parts[0].value(is_defined)? != 0;
                parts[if holds { 1 } else { 2 }].value(is_defined)?
            }
            Self::Chain(first, others) => {
                let mut left = first.value(is_defined)?;
                for (operator, right) in others {
                    left = match *operator {
                        "&&" if left == 0 => 0,
                        "||" if left != 0 => 1,
                        _ => apply(operator, left, right.value(is_defined)?)?,
                    };
                }
                left
            }
        })
    }

    /// `given`, and further defines under which this comes out as `wanted`, if any are found.
    pub fn needs(&self, wanted: bool, mut given: Needs) -> Option<Needs> {
        const MOST_NEEDS: usize = 256;
        let (name, value) = match self {
            Self::Number(number) => return ((*number != 0) == wanted).then_some(given),
            Self::Name(name) | Self::Defined(name) => {
                if let Some((_, value)) = given.iter().find(|(other, _)| other == name) {
                    return (value.is_on() == wanted).then_some(given);
                }
                (name, Value::Bool(wanted))
            }
            Self::Unary('!', operand) => return operand.needs(!wanted, given),
            Self::Chain(first, others) => match (&**first, &others[..]) {
                (_, [(operator @ ("&&" | "||"), _), ..]) => {
                    let mut parts = [&**first].into_iter().chain(others.iter().map(|o| &o.1));
                    return if (*operator == "&&") == wanted {
                        parts.try_fold(given, |given, part| part.needs(wanted, given))
                    } else {
                        parts.find_map(|part| part.needs(wanted, given.clone()))
                    };
                }
                (Self::Name(name), [(operator, Self::Number(bound))]) => {
                    let suits = |&value: &i64| {
                        apply(operator, value, *bound).is_some_and(|is| (is != 0) == wanted)
                    };
                    let near = [0, 1, -1].map(|step| bound.saturating_add(step));
                    let value = Value::Int(near.into_iter().find(suits)?);
                    // A later branch of a chain of `==` chooses afresh.
                    given.retain(|(other, _)| other != name);
                    (name, value)
                }
                _ => return None,
            },
            Self::Unary(..) | Self::Choice(_) => return None,
        };
        given.push((name.clone(), value));
        (given.len() <= MOST_NEEDS).then_some(given)
    }
}

fn apply(operator: &str, left: i64, right: i64) -> Option<i64> {
    Some(match operator {
        "||" | "&&" => (right != 0).into(),
        "|" => left | right,
        "^" => left ^ right,
        "&" => left & right,
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<" => (left < right).into(),
        ">" => (left > right).into(),
        "<<" => left.wrapping_shl(right as u32),
        ">>" => left.wrapping_shr(right as u32),
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        _ => left.checked_rem(right)?,
    })
}

fn choice(tokens: &mut Tokens, depth: usize) -> Option<Condition> {
    let test = chain(tokens, 0, depth)?;
    if !tokens.eat("?") {
        return Some(test);
    }
    let then = choice(tokens, depth + 1)?;
    tokens.eat(":").then_some(())?;
    let otherwise = choice(tokens, depth + 1)?;
    Some(Condition::Choice([test, then, otherwise].into()))
}

fn chain(tokens: &mut Tokens, level: usize, depth: usize) -> Option<Condition> {
    let Some(operators) = OPERATORS.get(level) else {
        return operand(tokens, depth);
    };
    let first = chain(tokens, level + 1, depth)?;
    let mut others = Vec::new();
    while let Some(next) = tokens.clone().next_solid() {
        tokens.at = next.start;
        let all = OPERATORS.iter().copied().flatten();
        let written = all.filter(|operator| tokens.rest().starts_with(**operator));
        match written.max_by_key(|operator| operator.len()) {
            Some(operator) if operators.contains(operator) => {
                tokens.at += operator.len();
                others.push((*operator, chain(tokens, level + 1, depth)?));
            }
            _ => break,
        }
    }
    Some(match others.is_empty() {
        true => first,
        false => Condition::Chain(first.into(), others),
    })
}

fn operand(tokens: &mut Tokens, depth: usize) -> Option<Condition> {
    let token = tokens.next_solid().filter(|_| depth <= MOST_NESTED)?;
    Some(match (token.kind, token.text) {
        (Kind::Number, literal) => Condition::Number(integer(literal)?),
        (_, "true" | "false") => Condition::Number((token.text == "true").into()),
        (_, "defined") => {
            let is_enclosed = tokens.eat("(");
            let name = tokens.next_solid().filter(|name| name.kind == Kind::Word)?;
            (!is_enclosed || tokens.eat(")")).then(|| Condition::Defined(name.text.to_owned()))?
        }
        (Kind::Word, name) => Condition::Name(name.to_owned()),
        (_, "(") => choice(tokens, depth + 1).filter(|_| tokens.eat(")"))?,
        (_, "!" | "~" | "-" | "+") => {
            let operator = token.text.chars().next()?;
            Condition::Unary(operator, operand(tokens, depth + 1)?.into())
        }
        _ => return None,
    })
}
