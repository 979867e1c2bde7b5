//! Which declaration a name means, and whether it is constant. Where tokens alone cannot tell, the
//! name is taken for a variable, and a hole that has it stays unknown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Language;
use super::tokens::{Bracket, Kind, Tokens};

/// A name is sought in so many brackets around it.
const MOST_BRACKETS: usize = 128;

/// A type, or the words before a declaration, have at most so many tokens.
const LONGEST_TYPE: usize = 12;

/// The token that declares a name.
pub(super) type Declaration = usize;

#[derive(Default)]
pub(super) struct Binding {
    /// The first token of its initialiser.
    pub value: Option<usize>,
    pub is_constant: bool,
    /// Whether other files may use it.
    pub is_exported: bool,
    pub uses: usize,
}

pub(super) struct Names<'t, 'a> {
    tokens: &'t Tokens<'a>,
    /// By the bracket of their scope, and their name.
    scopes: FxHashMap<(Option<usize>, &'a str), Declaration>,
    bindings: FxHashMap<Declaration, Binding>,
    /// By the first token of their value: declarations, and the targets of assignments.
    targets: FxHashMap<usize, usize>,
}

impl<'t, 'a> Names<'t, 'a> {
    pub fn new(tokens: &'t Tokens<'a>) -> Self {
        let (scopes, bindings, targets) = Default::default();
        let mut names = Self {
            tokens,
            scopes,
            bindings,
            targets,
        };
        let words = || (0..tokens.len()).filter(|&at| *tokens.kind(at) == Kind::Word);
        let mut declared = FxHashSet::default();
        for word in words() {
            let value = names.initialiser(word);
            if let Some(value) = value {
                names.targets.entry(value).or_insert(word);
            }
            if let Some(is_constant) = value.and_then(|_| names.declares(word)) {
                let is_exported = tokens.language == Language::Header
                    || names.is_class_attribute(word)
                    || names
                        .modifiers(word)
                        .any(|it| matches!(it, "export" | "pub" | "extern"));
                let binding = Binding {
                    value,
                    is_constant,
                    is_exported,
                    uses: 0,
                };
                names.bind(names.scope_of(word), word, binding);
                declared.insert(tokens.at(word));
            }
        }
        let is_mention = |&at: &usize| {
            declared.contains(tokens.at(at))
                && tokens.before(at, 1) != "."
                && !names.bindings.contains_key(&at)
        };
        let mentions: Vec<_> = words().filter(is_mention).collect();
        for &word in &mentions {
            if let Some(scope) = names.pattern_scope(word) {
                names.bind(scope, word, Binding::default());
            }
        }
        for word in mentions {
            let found = names.find(tokens.at(word), word);
            if let Some(binding) = found.and_then(|it| names.bindings.get_mut(&it)) {
                let next = tokens.at(word + 1);
                let is_argument =
                    next == "=" && tokens.parent(word).is_some_and(|it| tokens.at(it) == "(");
                let assigns = next.ends_with('=')
                    && !matches!(next, "==" | "===" | "!=" | "!==" | "<=" | ">=");
                let steps = [next, tokens.before(word, 1)]
                    .iter()
                    .any(|it| matches!(*it, "++" | "--"));
                binding.is_constant &= !(assigns && !is_argument || steps);
                let is_key = next == ":" && matches!(tokens.before(word, 1), "{" | ",");
                binding.uses += usize::from(!is_argument && !is_key);
            }
        }
        names
    }

    /// The declaration that `name` means at the token `at`.
    pub fn find(&self, name: &str, at: usize) -> Option<Declaration> {
        let brackets = self.tokens.parents(at).map(Some).chain([None]);
        (brackets.take(MOST_BRACKETS)).find_map(|scope| self.scopes.get(&(scope, name)).copied())
    }

    pub fn binding(&self, declaration: Declaration) -> Option<&Binding> {
        self.bindings.get(&declaration)
    }

    /// The name that is given the value which starts at the token `value`.
    pub fn target(&self, value: usize) -> Option<usize> {
        self.targets.get(&value).copied()
    }

    fn bind(&mut self, scope: Option<usize>, word: usize, mut binding: Binding) {
        let first = *self
            .scopes
            .entry((scope, self.tokens.at(word)))
            .or_insert(word);
        if let Some(earlier) = self.bindings.get_mut(&first) {
            (earlier.is_constant, binding.is_constant) = (false, false);
            // The uses of either are counted for the first.
            binding.uses = 1;
        }
        self.bindings.insert(word, binding);
    }

    fn scope_of(&self, token: usize) -> Option<usize> {
        let is_scope = |&open: &usize| *self.tokens.kind(open) == Kind::Open(Bracket::Scope);
        self.tokens
            .parents(token)
            .take(MOST_BRACKETS)
            .find(is_scope)
    }

    /// Whether Python's `word` is declared in the body of a class.
    fn is_class_attribute(&self, word: usize) -> bool {
        let head = |scope| self.modifiers(scope).any(|it| it == "class");
        self.tokens.language == Language::Python && self.scope_of(word).is_some_and(head)
    }

    /// The token after the `=` that follows `word`, or that follows its type.
    fn initialiser(&self, word: usize) -> Option<usize> {
        let tokens = self.tokens;
        if tokens.language.is_c() && tokens.before(word, 1) == "define" {
            return Some(word + 1);
        }
        let is_typed = match tokens.at(word + 1) {
            ":" => !tokens.language.is_c(),
            "[" => tokens.language.is_c(),
            _ => false,
        };
        let following = tokens
            .siblings(word + 1)
            .take(if is_typed { LONGEST_TYPE } else { 1 });
        let mut in_type =
            following.take_while(|&at| *tokens.kind(at) != Kind::End && tokens.at(at) != ",");
        in_type
            .find(|&at| tokens.at(at) == "=")
            .map(|sign| sign + 1)
    }

    /// The tokens before `word` in its statement, backwards.
    fn modifiers(&self, word: usize) -> impl Iterator<Item = &'a str> {
        let tokens = self.tokens;
        let most = if tokens.language.is_script() {
            2
        } else {
            LONGEST_TYPE
        };
        let goes_on =
            |&at: &usize| *tokens.kind(at) != Kind::End && !matches!(tokens.at(at), "{" | "}");
        (0..word)
            .rev()
            .take(most)
            .take_while(goes_on)
            .map(|at| tokens.at(at))
    }

    /// If `word`, which has an initialiser, is being declared: whether it may be a constant.
    fn declares(&self, word: usize) -> Option<bool> {
        let (tokens, before) = (self.tokens, self.tokens.before(word, 1));
        let previous = tokens.kind(word.wrapping_sub(1));
        match tokens.language {
            Language::Python => (*previous == Kind::End
                && !super::expression::is_keyword(tokens.at(word)))
            .then_some(true),
            Language::Rust if before == "mut" => Some(false),
            Language::Rust => matches!(before, "const" | "static" | "let").then_some(true),
            Language::Cpp | Language::Header => {
                let is_typed = *previous == Kind::Word || matches!(before, "*" | "&" | ">");
                let is_parameter = tokens
                    .parent(word)
                    .is_some_and(|open| tokens.at(open) == "(");
                let is_constant = |word| matches!(word, "const" | "constexpr" | "define");
                (is_typed && !is_parameter).then(|| self.modifiers(word).any(is_constant))
            }
            _ => matches!(before, "const" | "let" | "var").then_some(true),
        }
    }

    /// The scope in which `word` may be a parameter, a loop's variable, or part of a pattern.
    fn pattern_scope(&self, word: usize) -> Option<Option<usize>> {
        let tokens = self.tokens;
        let (before, after) = (tokens.before(word, 1), tokens.at(word + 1));
        let starts_statement = *tokens.kind(word.wrapping_sub(1)) == Kind::End;
        let in_list = after == ","
            && (starts_statement || before == ",")
            && tokens.parent(word) == self.scope_of(word);
        if matches!(
            before,
            "for" | "as" | "lambda" | "|" | "let" | "var" | "const" | "mut" | "global"
        ) || matches!(after, "=>" | "|")
            || tokens.language == Language::Python && (in_list || before == "," && after == "in")
        {
            return Some(self.scope_of(word));
        }
        let is_typed = tokens.language.is_c() && matches!(after, "," | ")" | "=" | ":");
        if !is_typed && !matches!(before, "(" | "," | "{" | "[" | ":" | "..." | "*" | "&") {
            return None;
        }
        for open in tokens.parents(word).take(3) {
            let next = tokens.after(open);
            if matches!(tokens.at(next), "=" | "of" | "in") && !tokens.at(open).is_empty() {
                return Some(self.scope_of(open));
            }
            if tokens.at(open) == "(" {
                return self.body_after(open);
            }
        }
        None
    }

    /// The scope that the bracket `open` would declare its parameters for.
    fn body_after(&self, open: usize) -> Option<Option<usize>> {
        let (tokens, next) = (self.tokens, self.tokens.after(open));
        if matches!(tokens.before(open, 1), "if" | "while" | "switch")
            || !matches!(
                tokens.at(next),
                "{" | "=>" | ":" | "->" | "const" | "noexcept" | "where" | "override"
            )
        {
            return None;
        }
        for at in tokens.siblings(next).take(2 * LONGEST_TYPE) {
            match tokens.kind(at) {
                Kind::Open(Bracket::Scope) => return Some(Some(at)),
                Kind::End => break,
                _ if tokens.at(at) == "=>" && tokens.at(at + 1) != "{" => {
                    return Some(self.scope_of(open));
                }
                _ => {}
            }
        }
        None
    }
}
