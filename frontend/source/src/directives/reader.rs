//! Goes through a text, takes its branches and expands its macros.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shadelog_facts::{HOLE, InputError, nearest};

use super::includes::Includes;
use super::lines::{Directive, Line, Test, VERBS, Verb, lines};
use super::macros::{Lexeme, Macros};
use super::oil::Imports;
use super::{Condition, Environment, MOST_NESTED, Refusal, Setting, markers};
use crate::contents::{declared_names, import_path, items, words};
use crate::shader::Remarks;
use crate::tokens::{Kind, Token, Tokens};
use crate::{Builder, Extent, Mapped, Skipped, Value, holes};

pub(super) struct Reader<'a> {
    pub environment: &'a dyn Environment,
    pub is_string: bool,
    pub remarks: Remarks,
    pub includes: Includes,
    /// naga_oil's imports, once the text has shown itself to be naga_oil's.
    pub imports: Option<Imports>,
    /// How many braces are open in the output.
    pub braces: usize,
    macros: Macros,
    /// The defines that are shader text, and that the shader does not declare.
    texts: FxHashMap<String, Value>,
}

/// An `#if` whose `#endif` is yet to come.
struct Open {
    at: Range<usize>,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Searching,
    Taking,
    Done,
}

impl<'a> Reader<'a> {
    pub fn new(
        text: &Mapped,
        setting: Setting,
        texts: Vec<(String, Value)>,
        environment: &'a dyn Environment,
    ) -> Self {
        let mut texts: FxHashMap<_, _> = texts.into_iter().collect();
        if !texts.is_empty() {
            let all = setting.preludes.iter().chain([text]);
            for name in all.flat_map(|text| declared_names(text.text())) {
                texts.remove(name);
            }
        }
        Self {
            environment,
            is_string: setting.is_string,
            remarks: Remarks::default(),
            includes: Includes::default(),
            imports: import_path(text.text()).map(|_| Imports::default()),
            braces: 0,
            macros: Macros::default(),
            texts,
        }
    }

    pub fn finish(mut self, text: Mapped) -> Result<(Mapped, Remarks), Refusal> {
        let text = match &self.imports {
            Some(imports) => imports.link(&text, self.environment, &mut self.remarks)?,
            None => text,
        };
        self.keep_dormant_uses(text.text());
        Ok((text, self.remarks))
    }

    pub fn read(&mut self, from: &Mapped, out: &mut Builder) -> Result<(), Refusal> {
        let mut all: Vec<_> = lines(from.text()).collect();
        let is_marker = |line: &Line| matches!(line, Line::Directive(d) if d.verb == Verb::Marker);
        let placed = (all.iter().any(is_marker)).then(|| markers::follow(from, self.environment));
        if let Some(placed) = &placed {
            all = lines(placed.text()).collect();
        }
        let from = placed.as_ref().unwrap_or(from);
        let mut open: Vec<Open> = Vec::new();
        for line in all {
            let is_taken = open.last().is_none_or(|last| last.state == State::Taking);
            match line {
                Line::Text(range) if is_taken => self.text(from, range, out)?,
                Line::Text(range) => self.pass_over(from, range, None),
                Line::Directive(directive) => {
                    self.remarks.has_directives = true;
                    match directive.verb {
                        Verb::If(_) | Verb::Else(_) | Verb::End => {
                            self.branch(from, &directive, &mut open)?;
                        }
                        _ if is_taken => self.directive(from, &directive, out)?,
                        verb => self.pass_over(from, directive.rest, Some(verb)),
                    }
                }
            }
        }
        match open.pop() {
            Some(last) => Err(fault(from, last.at, "this has no `#endif`")),
            None => Ok(()),
        }
    }

    fn pass_over(&mut self, from: &Mapped, range: Range<usize>, verb: Option<Verb>) {
        const DECLARING: [&str; 8] = [
            "let", "var", "const", "override", "fn", "struct", "alias", ">",
        ];
        let (mut tokens, mut before) = (Tokens::new(from.text(), range), "");
        while let Some(token) = tokens.next_solid() {
            let is_declared = match verb {
                Some(Verb::Define) => before.is_empty(),
                Some(verb) => verb == Verb::Import,
                None => DECLARING.contains(&before) || tokens.rest().trim_start().starts_with(':'),
            };
            before = token.text;
            if token.kind == Kind::Word {
                self.remarks
                    .awaited
                    .extend(is_declared.then(|| token.text.to_owned()));
                if !self.remarks.dormant.contains(token.text) {
                    self.remarks.dormant.insert(token.text.to_owned());
                }
            }
        }
        self.remarks.omits_files |= matches!(verb, Some(Verb::Include | Verb::Import));
    }

    /// Follows the words of the branches not taken through the macros and the declarations of `text`.
    fn keep_dormant_uses(&mut self, text: &str) {
        let mut pending: Vec<_> = self.remarks.dormant.iter().cloned().collect();
        let declared = if pending.is_empty() {
            Vec::new()
        } else {
            items(text)
        };
        let declared = declared
            .into_iter()
            .filter_map(|item| Some((item.name?, item.range)));
        let declared: FxHashMap<_, _> = declared.collect();
        while let Some(name) = pending.pop() {
            if self.remarks.kept.insert(name.clone()) {
                let body = self.macros.get(&name).flatten().map(|it| it.text());
                let item = declared.get(&*name).map(|range| &text[range.clone()]);
                let used = body.as_deref().into_iter().chain(item).flat_map(words);
                pending.extend(used.map(|(_, word)| word.to_owned()));
            }
        }
    }

    fn branch(
        &mut self,
        from: &Mapped,
        directive: &Directive,
        open: &mut Vec<Open>,
    ) -> Result<(), Refusal> {
        let at = directive.whole.clone();
        let (mut chain, test) = match directive.verb {
            Verb::If(_) if open.len() >= MOST_NESTED => {
                let message = format!("conditions are nested more than {MOST_NESTED} levels deep");
                return Err(fault(from, at, message));
            }
            Verb::If(test) => {
                let is_taken = open.last().is_none_or(|last| last.state == State::Taking);
                let state = if is_taken {
                    State::Searching
                } else {
                    State::Done
                };
                let has_else = false;
                (
                    Open {
                        at,
                        state,
                        has_else,
                    },
                    Some(test),
                )
            }
            verb => match (open.pop(), verb) {
                (None, _) => return Err(fault(from, at, "no `#if` comes before this")),
                (Some(chain), Verb::Else(_)) if chain.has_else => {
                    return Err(fault(from, at, "this follows an `#else`"));
                }
                (Some(chain), Verb::Else(test)) => (chain, test),
                (Some(_), _) => return Ok(()),
            },
        };
        chain.has_else = test.is_none();
        chain.state = match (chain.state, test) {
            (State::Searching, Some(test)) if !self.holds(from, directive, test)? => {
                State::Searching
            }
            (State::Searching, _) => State::Taking,
            (State::Taking | State::Done, _) => State::Done,
        };
        open.push(chain);
        Ok(())
    }

    fn holds(&mut self, from: &Mapped, directive: &Directive, test: Test) -> Result<bool, Refusal> {
        let at = directive.whole.clone();
        let mut unset = Vec::new();
        let environment = self.environment;
        let mut define = |name: &str| {
            let value = environment.define(name);
            if value.is_none() && !matches!(name, "defined" | "true" | "false") {
                unset.push(name.to_owned());
            }
            value
        };
        let mut tokens = Tokens::new(from.text(), directive.rest.clone());
        let mut expanded = String::new();
        let mut is_operand = test != Test::Holds;
        while let Some(token) = tokens.next() {
            match token.kind {
                Kind::Word if token.text == "defined" || is_operand => {
                    is_operand = token.text == "defined";
                    expanded.push_str(token.text);
                }
                Kind::Word => {
                    let lexemes = self.macros.expand(token, &mut tokens, &mut define);
                    let lexemes = lexemes.map_err(|(at, message)| fault(from, at, message))?;
                    // `#define FLAG` sets it, as in naga_oil.
                    expanded.push_str(if lexemes.is_empty() { " 1" } else { " " });
                    expanded.extend(lexemes.iter().map(|lexeme| &*lexeme.text));
                }
                _ if matches!(token.text, "\\" | ";") => {}
                _ => expanded.push_str(token.text),
            }
        }
        if expanded.contains(HOLE) {
            let reason = "this shader is not analysed: the host fills in a condition";
            return Err(self.beyond_us(from, at, reason.to_owned()).into());
        }
        let unreadable = || {
            let message = match test {
                Test::Holds => format!(
                    "expected a condition of integers and names, at most {MOST_NESTED} levels deep"
                ),
                Test::Defined | Test::Undefined => "expected the name of a define".to_owned(),
            };
            fault(from, at.clone(), message)
        };
        let condition = Condition::of(test, &expanded).ok_or_else(unreadable)?;
        let value = condition.value(&mut |name| match self.macros.get(name) {
            Some(said) => said.is_some(),
            None => define(name).is_some_and(|value| value != Value::Bool(false)),
        });
        let holds = value.ok_or_else(|| fault(from, at.clone(), "this divides by zero"))? != 0;
        let tested = unset
            .into_iter()
            .map(|name| (name, from.locate(at.clone())));
        self.remarks.unset.extend(tested);
        Ok(holds)
    }

    fn directive(
        &mut self,
        from: &Mapped,
        directive: &Directive,
        out: &mut Builder,
    ) -> Result<(), Refusal> {
        let at = directive.whole.clone();
        let mut tokens = Tokens::new(from.text(), directive.rest.clone());
        match directive.verb {
            Verb::Define => {
                let name = tokens.clone().next_solid().map_or("", |name| name.text);
                let outcome = self.macros.define(tokens);
                outcome.map_err(|message| fault(from, at, message))?;
                // A name that guards a file or gets a default is not the host's to set.
                self.remarks.unset.pop_if(|(tested, _)| tested == name);
                let value = self.value(name).map(|value| (name.to_owned(), value));
                self.remarks.defines.extend(value);
            }
            Verb::Undefine => tokens
                .words()
                .for_each(|name| self.macros.undefine(name.text)),
            Verb::Include | Verb::Import => self.include(from, directive, out)?,
            Verb::Pragma if tokens.eat("once") => self.includes.seal(from),
            Verb::Error => {
                let words = shadelog_facts::abridge(tokens.rest().trim(), 200);
                let message = format!("the shader stops at `#error {words}`");
                return Err(match self.remarks.unset.last() {
                    Some((name, _)) => {
                        let reason = format!("{message}, as `{name}` is not defined");
                        let skipped = self.beyond_us(from, at, reason);
                        skipped.with_help(crate::shader::how_to_define(name)).into()
                    }
                    None => fault(from, at, message),
                });
            }
            Verb::Unknown => {
                let verb = &from.text()[at.start + 1..directive.rest.start];
                if let Some(near) = nearest(verb, VERBS.map(|(name, _)| name)) {
                    let error = InputError::new(format!("unknown directive `#{verb}`"));
                    let help = format!("did you mean `#{near}`?");
                    return Err(error.at(from.locate(at)).with_help(help).into());
                }
                let why = format!("`#{verb}` is no known directive");
                // What a block does to its lines is anyone's guess. One line can only add.
                if verb.starts_with("end") || self.braces > 0 {
                    let reason = format!("this shader is not analysed: {why}");
                    return Err(self.beyond_us(from, at, reason).into());
                }
                self.unknown_text(from, at, &why, out)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn beyond_us(&self, from: &Mapped, at: Range<usize>, reason: String) -> Skipped {
        let extent = if self.is_string {
            Extent::Part
        } else {
            Extent::File
        };
        Skipped::new(extent, from.locate(at), reason)
    }

    /// What `#NAME` stands for.
    fn value(&self, name: &str) -> Option<Value> {
        match self.macros.get(name) {
            Some(said) => Some(match said?.text() {
                text if text.is_empty() => Value::Bool(true),
                text => Value::of(&text),
            }),
            None => self.environment.define(name),
        }
    }

    fn text(
        &mut self,
        from: &Mapped,
        range: Range<usize>,
        out: &mut Builder,
    ) -> Result<(), Refusal> {
        let mut tokens = Tokens::new(from.text(), range.clone());
        let mut copied = range.start;
        while let Some(token) = tokens.next() {
            // naga_oil's defines are no macros.
            let is_macro = || match self.macros.get(token.text) {
                Some(said) => said.is_some() && self.imports.is_none(),
                None => {
                    let before = &from.text()[..token.start];
                    self.texts.contains_key(token.text) && !before.ends_with("::")
                }
            };
            if token.kind == Kind::Word && is_macro() {
                out.copy(from, copied..token.start);
                let texts = &mut |name: &str| self.texts.get(name).cloned();
                let lexemes = self.macros.expand(token, &mut tokens, texts);
                let lexemes = lexemes.map_err(|(at, message)| fault(from, at, message))?;
                self.emit(from, &lexemes, out);
                copied = tokens.at;
            } else if token.text == "#"
                && !from.text()[..token.start].ends_with('#')
                && let Some(name) = substitution(&mut tokens)
            {
                out.copy(from, copied..token.start);
                let at = token.start..tokens.at;
                match self.value(name.text) {
                    Some(value) => out.replace(from, at, &value.to_string()),
                    None => {
                        let lacking = (name.text.to_owned(), from.locate(at.clone()));
                        self.remarks.lacking.push(lacking);
                        out.hole(from, at, &holes::stand_in(name.text));
                    }
                }
                copied = tokens.at;
            } else {
                self.count_brace(token.text);
            }
        }
        out.copy(from, copied..range.end);
        Ok(())
    }

    fn emit(&mut self, from: &Mapped, lexemes: &[Lexeme], out: &mut Builder) {
        let mut last = None;
        for lexeme in lexemes {
            // `-` and a macro that is `-1` make no `--`.
            let is_seam = last.is_none_or(|last: &Lexeme| last.is_typed != lexeme.is_typed);
            if is_seam && matches!(&*lexeme.text, "-" | "&") && out.text().ends_with(&*lexeme.text)
            {
                out.replace(from, lexeme.at.clone(), " ");
            }
            match lexeme.is_typed {
                true => out.argument(from, lexeme.at.clone()),
                false => out.replace(from, lexeme.at.clone(), &lexeme.text),
            }
            self.count_brace(&lexeme.text);
            last = Some(lexeme);
        }
    }

    fn count_brace(&mut self, token: &str) {
        match token {
            "{" => self.braces += 1,
            "}" => self.braces = self.braces.saturating_sub(1),
            _ => {}
        }
    }
}

/// Reads the `NAME` or `{NAME}` that follows a `#`.
fn substitution<'t>(tokens: &mut Tokens<'t>) -> Option<Token<'t>> {
    let mut ahead = tokens.clone();
    let is_braced = ahead.rest().starts_with('{');
    ahead.at += usize::from(is_braced);
    let name = ahead.next().filter(|name| name.kind == Kind::Word)?;
    let is_whole = match is_braced {
        true => ahead.next()?.text == "}",
        false => name.text.starts_with(char::is_uppercase),
    };
    is_whole.then(|| {
        *tokens = ahead;
        name
    })
}

pub(super) fn fault(from: &Mapped, at: Range<usize>, message: impl Into<String>) -> Refusal {
    InputError::new(message).at(from.locate(at)).into()
}
