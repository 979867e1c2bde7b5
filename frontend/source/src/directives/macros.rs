//! C's macros: their definitions, and their expansion with rescanning.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MOST_NESTED, MOST_TOKENS};
use crate::Value;
use crate::tokens::{Kind, Token, Tokens};

/// What is wrong, and at which bytes of the text being read.
pub(super) type Fault = (Range<usize>, String);

#[derive(Clone, Default)]
pub(super) struct Macros {
    /// `None` hides a define, after `#undef`.
    table: FxHashMap<Rc<str>, Option<Rc<Macro>>>,
    /// How many tokens expansion has made.
    made: usize,
}

pub(super) struct Macro {
    parameters: Option<Vec<Rc<str>>>,
    body: Vec<Lexeme>,
}

/// A token on its way through macros.
#[derive(Clone)]
pub(super) struct Lexeme {
    kind: Kind,
    pub text: Rc<str>,
    /// Where it is typed in the text being read, or else the call that made it.
    pub at: Range<usize>,
    pub is_typed: bool,
    /// It named a macro within that macro's own expansion, and so never will again.
    is_spent: bool,
}

const VARIADIC: &str = "__VA_ARGS__";
const PASTE: &str = "##";

impl From<Token<'_>> for Lexeme {
    fn from(token: Token) -> Self {
        let is_blank = token.kind.is_blank();
        Self {
            kind: token.kind,
            text: if is_blank { " " } else { token.text }.into(),
            at: token.range(),
            is_typed: !is_blank,
            is_spent: false,
        }
    }
}

impl Macro {
    fn new(parameters: Option<Vec<Rc<str>>>, mut tokens: Tokens) -> Self {
        let mut body: Vec<Lexeme> = Vec::new();
        while let Some(token) = tokens.next() {
            let mut next = Lexeme::from(token);
            if token.text == "#" && tokens.rest().starts_with('#') {
                tokens.next();
                next.text = PASTE.into();
                body.pop_if(|last| last.kind.is_blank());
            }
            let wants_no_space = |last: &Lexeme| last.kind.is_blank() || *last.text == *PASTE;
            let is_idle = token.kind.is_blank() && body.last().is_none_or(wants_no_space);
            if !is_idle && token.text != "\\" {
                body.push(next);
            }
        }
        Self { parameters, body }
    }

    /// What a macro without parameters is defined as.
    pub fn text(&self) -> String {
        self.body.iter().map(|lexeme| &*lexeme.text).collect()
    }
}

impl Macros {
    /// Takes in the `#define` whose verb `tokens` follow.
    pub fn define(&mut self, mut tokens: Tokens) -> Result<(), &'static str> {
        let name = tokens.next_solid().filter(|name| name.kind == Kind::Word);
        let name = name.ok_or("expected the name of a macro")?;
        let mut parameters = None;
        if tokens.rest().starts_with('(') {
            let list = tokens.rest()[1..].split_once(')');
            let (list, _) = list.ok_or("the macro's parameters have no closing `)`")?;
            tokens.at += list.len() + 2;
            let names = list.split(',').filter(|_| !list.trim().is_empty());
            let parameter = |name: &str| match name.replace('\\', "").trim() {
                "..." => VARIADIC.into(),
                name => name.into(),
            };
            parameters = Some(names.take(MOST_NESTED).map(parameter).collect());
        }
        let definition = Macro::new(parameters, tokens);
        self.table.insert(name.text.into(), Some(definition.into()));
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.table.insert(name.into(), None);
    }

    /// What the text has said of `name`, if anything: a definition, or that there is none.
    pub fn get(&self, name: &str) -> Option<Option<&Macro>> {
        self.table.get(name).map(Option::as_deref)
    }

    /// Expands `name`, and takes any arguments from `source`. `defines` answers for other names.
    pub fn expand(
        &mut self,
        name: Token,
        source: &mut Tokens,
        defines: &mut dyn FnMut(&str) -> Option<Value>,
    ) -> Result<Vec<Lexeme>, Fault> {
        let mut expansion = Expansion {
            macros: self,
            defines,
            active: FxHashSet::default(),
        };
        expansion.rescan(vec![name.into()], source, 0)
    }
}

struct Expansion<'a> {
    macros: &'a mut Macros,
    defines: &'a mut dyn FnMut(&str) -> Option<Value>,
    /// The macros whose expansions are being read.
    active: FxHashSet<Rc<str>>,
}

enum Pending {
    Lexeme(Lexeme),
    EndOf(Rc<str>),
}

impl Expansion<'_> {
    fn rescan(
        &mut self,
        input: Vec<Lexeme>,
        source: &mut Tokens,
        depth: usize,
    ) -> Result<Vec<Lexeme>, Fault> {
        let mut pending: Vec<_> = input.into_iter().rev().map(Pending::Lexeme).collect();
        let mut output = Vec::new();
        while let Some(mut name) = self.pop(&mut pending) {
            name.is_spent |= self.active.contains(&name.text);
            let definition = self.definition(&name).filter(|definition| {
                definition.parameters.is_none() || is_called(&pending, source)
            });
            let Some(definition) = definition else {
                output.push(name);
                continue;
            };
            if depth + self.active.len() >= MOST_NESTED {
                let message = format!("macros are nested more than {MOST_NESTED} levels deep");
                return Err((name.at, message));
            }
            let mut call = name.at.clone();
            let arguments = match &definition.parameters {
                Some(names) => self.arguments(&name, names, &mut call, &mut pending, source)?,
                None => Vec::new(),
            };
            let body = self.substitute(&definition, &arguments, &call, depth)?;
            self.active.insert(Rc::clone(&name.text));
            pending.push(Pending::EndOf(name.text));
            pending.extend(body.into_iter().rev().map(Pending::Lexeme));
        }
        Ok(output)
    }

    fn pop(&mut self, pending: &mut Vec<Pending>) -> Option<Lexeme> {
        loop {
            match pending.pop()? {
                Pending::Lexeme(lexeme) => return Some(lexeme),
                Pending::EndOf(name) => self.active.remove(&name),
            };
        }
    }

    fn definition(&mut self, name: &Lexeme) -> Option<Rc<Macro>> {
        if name.kind != Kind::Word || name.is_spent {
            return None;
        }
        if let Some(said) = self.macros.table.get(&name.text) {
            return said.clone();
        }
        let text = (self.defines)(&name.text)?.to_string();
        Some(Macro::new(None, Tokens::all(&text)).into())
    }

    /// Reads the arguments of `name`, and stretches `call` over them.
    fn arguments(
        &mut self,
        name: &Lexeme,
        parameters: &[Rc<str>],
        call: &mut Range<usize>,
        pending: &mut Vec<Pending>,
        source: &mut Tokens,
    ) -> Result<Vec<Vec<Lexeme>>, Fault> {
        let is_variadic = parameters.last().is_some_and(|last| **last == *VARIADIC);
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::<Lexeme>::new(), 0);
        loop {
            let next = self.pop(pending).or_else(|| source.next().map(Into::into));
            let unclosed = || format!("the call of the macro `{}` has no closing `)`", name.text);
            let next = next.ok_or_else(|| (name.at.clone(), unclosed()))?;
            self.spend(1, call)?;
            let takes_the_rest = is_variadic && arguments.len() + 1 == parameters.len();
            match (&*next.text, depth) {
                (")", 1) | (",", 1) if *next.text == *")" || !takes_the_rest => {
                    while current.pop_if(|last| last.kind.is_blank()).is_some() {}
                    arguments.push(std::mem::take(&mut current));
                }
                (_, 0) => {}
                _ if next.kind.is_blank() && current.is_empty() => {}
                _ => current.push(next.clone()),
            }
            match &*next.text {
                "(" => depth += 1,
                ")" if depth == 1 => break call.end = call.end.max(next.at.end),
                ")" => depth -= 1,
                _ => {}
            }
        }
        arguments.pop_if(|only| parameters.is_empty() && only.is_empty());
        if is_variadic && arguments.len() + 1 == parameters.len() {
            arguments.push(Vec::new());
        }
        let (wanted, given) = (parameters.len(), arguments.len());
        if wanted != given {
            let plural = if wanted == 1 { "" } else { "s" };
            let message = format!(
                "the macro `{}` takes {wanted} argument{plural}, but is given {given}",
                name.text
            );
            return Err((call.clone(), message));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        definition: &Macro,
        arguments: &[Vec<Lexeme>],
        call: &Range<usize>,
        depth: usize,
    ) -> Result<Vec<Lexeme>, Fault> {
        let made_here = |lexeme: &Lexeme| Lexeme {
            at: call.clone(),
            is_typed: false,
            ..lexeme.clone()
        };
        let mut expanded = vec![None; arguments.len()];
        let mut output: Vec<Lexeme> = Vec::new();
        // Whether what stands before a `##` has come to nothing.
        let mut is_left_empty = true;
        for (index, lexeme) in definition.body.iter().enumerate() {
            let is_paste =
                |index| (definition.body.get(index)).is_some_and(|l: &Lexeme| *l.text == *PASTE);
            if is_paste(index) {
                continue;
            }
            let follows_paste = is_paste(index.wrapping_sub(1));
            let mut parameters = definition.parameters.iter().flatten();
            let mut part = match parameters.position(|name| *name == lexeme.text) {
                None => vec![made_here(lexeme)],
                Some(nth) if follows_paste || is_paste(index + 1) => arguments[nth].clone(),
                Some(nth) => match &mut expanded[nth] {
                    Some(known) => Vec::clone(known),
                    slot => {
                        let (argument, nothing) = (arguments[nth].clone(), &mut Tokens::all(""));
                        slot.insert(self.rescan(argument, nothing, depth + 1)?)
                            .clone()
                    }
                },
            };
            // A long token counts for several.
            self.spend(part.iter().map(|one| 1 + one.text.len() / 16).sum(), call)?;
            let is_joined = follows_paste && !is_left_empty;
            is_left_empty = part.is_empty() && !is_joined;
            if is_joined
                && let Some(right) = part.first_mut()
                && let Some(left) = output.pop()
            {
                *right = Lexeme {
                    text: [&*left.text, &*right.text].concat().into(),
                    is_spent: false,
                    ..made_here(&left)
                };
            }
            output.append(&mut part);
        }
        Ok(output)
    }

    fn spend(&mut self, tokens: usize, call: &Range<usize>) -> Result<(), Fault> {
        self.macros.made += tokens;
        if self.macros.made > MOST_TOKENS {
            let message = format!("the macros expand to more than {MOST_TOKENS} tokens");
            return Err((call.clone(), message));
        }
        Ok(())
    }
}

/// Whether a `(` comes next.
fn is_called(pending: &[Pending], source: &Tokens) -> bool {
    let next = pending.iter().rev().find_map(|next| match next {
        Pending::Lexeme(lexeme) if !lexeme.kind.is_blank() => Some(*lexeme.text == *"("),
        _ => None,
    });
    next.unwrap_or_else(|| source.clone().eat("("))
}
