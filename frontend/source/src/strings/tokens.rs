//! A host file as tokens, in one form for all languages.

use std::ops::Range;

use super::Language;

/// The tokens of a file, without its comments, and with its brackets matched.
pub(super) struct Tokens<'a> {
    pub language: Language,
    pub text: &'a str,
    list: Vec<Token>,
    /// The innermost bracket that is still open.
    open: Option<usize>,
    /// The last token that a comment such as `/* wgsl */` speaks of.
    tag_reaches: Option<usize>,
}

struct Token {
    kind: Kind,
    span: Range<usize>,
    /// The innermost bracket around it.
    parent: Option<usize>,
    /// For a bracket, the other one.
    partner: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Text(Box<Literal>),
    Open(Bracket),
    Close,
    Sign,
    /// The end of a statement.
    End,
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    /// Braces, or what does their job: the body of a `def`, a script that is a module.
    Scope,
    /// The code in the holes of the template literal before it.
    Holes,
}

/// A string.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Literal {
    /// What is between the quotes.
    pub content: Range<usize>,
    /// Each `${…}`.
    pub holes: Vec<Range<usize>>,
    pub is_raw: bool,
    /// Whether it is an f-string.
    pub is_format: bool,
    /// Whether its author says that it is WGSL.
    pub is_tagged: bool,
}

impl Literal {
    pub fn new(content: Range<usize>, is_raw: bool) -> Self {
        Self {
            content,
            is_raw,
            ..Self::default()
        }
    }
}

impl<'a> Tokens<'a> {
    pub fn new(language: Language, text: &'a str) -> Self {
        Self {
            language,
            text,
            list: Vec::new(),
            open: None,
            tag_reaches: None,
        }
    }

    pub fn push(&mut self, mut kind: Kind, span: Range<usize>) {
        let index = self.list.len();
        if let Kind::Text(literal) = &mut kind {
            literal.is_tagged |= self.tag_reaches.take().is_some_and(|last| index <= last);
        }
        let partner = self.open.filter(|_| kind == Kind::Close);
        if let Some(open) = partner {
            self.list[open].partner = Some(index);
            self.open = self.list[open].parent;
        }
        let parent = self.open;
        if let Kind::Open(_) = kind {
            self.open = Some(index);
        }
        self.list.push(Token {
            kind,
            span,
            parent,
            partner,
        });
    }

    /// Adds punctuation. One character joins the one before it if they make an operator.
    pub fn push_sign(&mut self, span: Range<usize>) {
        const PAIRS: [&str; 13] = [
            "::", "=>", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "++", "<<",
        ];
        let kind = match &self.text[span.clone()] {
            "(" => Kind::Open(Bracket::Round),
            "[" => Kind::Open(Bracket::Square),
            "{" => Kind::Open(Bracket::Scope),
            ")" | "]" | "}" => Kind::Close,
            ";" => Kind::End,
            _ => Kind::Sign,
        };
        match self.list.last_mut() {
            Some(last)
                if last.kind == Kind::Sign
                    && PAIRS.contains(&&self.text[last.span.start..span.end]) =>
            {
                last.span.end = span.end;
            }
            _ => self.push(kind, span),
        }
    }

    /// Notes a comment. `/* wgsl */` tags the next token, and `// language=wgsl` the next string.
    pub fn comment(&mut self, span: Range<usize>) {
        const DECLARATION: usize = 10;
        let words = self.text[span].trim_matches(|c: char| !c.is_alphanumeric());
        if words.eq_ignore_ascii_case("wgsl") {
            self.tag_reaches = Some(self.len());
        } else if words.eq_ignore_ascii_case("language=wgsl") {
            self.tag_reaches = Some(self.len() + DECLARATION);
        }
    }

    /// Takes back the tokens from `length` on, and reopens the brackets that they closed.
    pub fn truncate(&mut self, length: usize) {
        while self.len() > length
            && let Some(last) = self.list.pop()
        {
            self.open = last.parent;
            if let (Kind::Close, Some(open)) = (last.kind, last.partner) {
                (self.list[open].partner, self.open) = (None, Some(open));
            }
        }
    }

    /// Changes the string at `index`, whose end has come into sight.
    pub fn amend(&mut self, index: usize, end: usize, change: impl FnOnce(&mut Literal)) {
        let token = &mut self.list[index];
        if let Kind::Text(literal) = &mut token.kind {
            token.span.end = end;
            change(literal);
        }
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Beyond the file's ends, statements end.
    pub fn kind(&self, index: usize) -> &Kind {
        self.list.get(index).map_or(&Kind::End, |token| &token.kind)
    }

    pub fn span(&self, index: usize) -> Range<usize> {
        let end = self.text.len();
        self.list.get(index).map_or(end..end, |it| it.span.clone())
    }

    /// The text of the token at `index`, if it is no string.
    pub fn at(&self, index: usize) -> &'a str {
        match self.kind(index) {
            Kind::Text(_) => "\"",
            _ => &self.text[self.span(index)],
        }
    }

    /// The text of the token `count` places before `index`.
    pub fn before(&self, index: usize, count: usize) -> &'a str {
        self.at(index.wrapping_sub(count))
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.list.get(index)?.parent
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        self.list.get(index)?.partner
    }

    /// The brackets around `index`, from the innermost on.
    pub fn parents(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(index), |&open| self.parent(open))
    }

    /// The token after `index`, or after its partner if it opens a bracket.
    pub fn after(&self, index: usize) -> usize {
        match self.list.get(index) {
            Some(token) if matches!(token.kind, Kind::Open(_)) => {
                token.partner.map_or(self.len(), |close| close + 1)
            }
            _ => index + 1,
        }
    }

    /// The tokens from `index` to the end of its bracket, without what inner brackets hold.
    pub fn siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&at| Some(self.after(at)))
            .take_while(|&at| at < self.len() && *self.kind(at) != Kind::Close)
    }

    /// The bytes from the token `start` up to the token `end`.
    pub fn stretch(&self, start: usize, end: usize) -> Range<usize> {
        let first = self.span(start);
        first.start..first.end.max(self.span(end.saturating_sub(1)).end)
    }
}
