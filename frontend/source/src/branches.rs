//! The conditional parts of a shader, and defines that would turn each on.

use std::ops::Range;

use crate::Value;
use crate::directives::{Condition, Line, MOST_NESTED, Verb, lines};
use crate::tokens::Tokens;

/// Defines with their values. `false` stands for one that must not be set.
pub type Needs = Vec<(String, Value)>;

/// Text under `#if`, `@if` or one of their kin.
#[derive(Clone, Debug)]
pub struct Branch {
    /// Its bytes.
    pub range: Range<usize>,
    /// One choice of defines under which it is taken.
    pub needs: Needs,
}

/// The branches of `text` for which such a choice is found.
pub fn branches(text: &str) -> Vec<Branch> {
    let mut found = Vec::new();
    of_directives(text, &mut found);
    of_attributes(text, 0..text.len(), &Some(Needs::new()), 0, &mut found);
    found
}

/// The branches of one `if` so far.
#[derive(Clone)]
struct Chain {
    /// What it takes to pass them all by.
    passed: Option<Needs>,
}

impl Chain {
    /// What the next branch needs.
    fn next(&mut self, condition: Option<&Condition>) -> Option<Needs> {
        let before = self.passed.take()?;
        let Some(condition) = condition else {
            return Some(before);
        };
        self.passed = condition.needs(false, before.clone());
        condition.needs(true, before)
    }
}

fn of_directives(text: &str, found: &mut Vec<Branch>) {
    let mut open: Vec<(Chain, usize, Option<Needs>)> = Vec::new();
    for line in lines(text) {
        let Line::Directive(directive) = line else {
            continue;
        };
        let (mut chain, test) = match directive.verb {
            Verb::If(_) if open.len() >= MOST_NESTED => return,
            Verb::If(test) => {
                let passed = open.last().map_or(Some(Needs::new()), |top| top.2.clone());
                (Chain { passed }, Some(test))
            }
            Verb::Else(_) | Verb::End => {
                let Some((chain, start, needs)) = open.pop() else {
                    return;
                };
                let range = start..directive.whole.start;
                found.extend(needs.map(|needs| Branch { range, needs }));
                match directive.verb {
                    Verb::Else(test) => (chain, test),
                    _ => continue,
                }
            }
            _ => continue,
        };
        let needs = match test.map(|test| Condition::of(test, &text[directive.rest])) {
            Some(None) => None,
            condition => chain.next(condition.flatten().as_ref()),
        };
        open.push((chain, directive.whole.end, needs));
    }
}

fn of_attributes(
    text: &str,
    range: Range<usize>,
    outer: &Option<Needs>,
    depth: usize,
    found: &mut Vec<Branch>,
) {
    let mut tokens = Tokens::new(text, range);
    let mut chain = Chain { passed: None };
    while depth < MOST_NESTED && tokens.any(|token| token.text == "@") {
        if tokens.eat("if") {
            chain.passed = outer.clone();
        } else if !tokens.eat("elif") && !tokens.eat("else") {
            continue;
        }
        let start = tokens.at;
        let condition = tokens.eat("(").then(|| {
            skip_node(&mut tokens);
            tokens.eat(")");
            Condition::parse(&text[start..tokens.at])
        });
        let needs = match condition {
            Some(None) => None,
            condition => chain.next(condition.flatten().as_ref()),
        };
        let start = tokens.at;
        skip_node(&mut tokens);
        let range = start..tokens.at;
        of_attributes(text, range.clone(), &needs, depth + 1, found);
        found.extend(needs.map(|needs| Branch { range, needs }));
    }
}

/// Passes one declaration, statement, member or parameter, or nearly so.
fn skip_node(tokens: &mut Tokens) {
    let (mut depth, mut in_template) = (0_usize, false);
    while let Some(token) = tokens.next_solid() {
        match token.text {
            "(" | "{" => depth += 1,
            ")" | "}" if depth == 0 => return tokens.at = token.start,
            "}" if depth == 1 && !tokens.eat("else") => return,
            ")" | "}" => depth -= 1,
            "<" | ">" => in_template = token.text == "<",
            ";" if depth == 0 => return,
            "," if depth == 0 && !in_template => return,
            _ => {}
        }
    }
}
