//! Tells directives from the text between them.

use std::ops::Range;

use crate::tokens::{Kind, Tokens};

pub(crate) enum Line {
    /// All the lines between two directives.
    Text(Range<usize>),
    Directive(Directive),
}

pub(crate) struct Directive {
    pub verb: Verb,
    /// From the `#` to the last token, which may be on a later line.
    pub whole: Range<usize>,
    /// What follows the verb.
    pub rest: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    If(Test),
    Else(Option<Test>),
    End,
    Define,
    Undefine,
    Include,
    Import,
    ImportPath,
    Error,
    Pragma,
    /// `#line 12 "file"`, or `# 12 "file"`.
    Marker,
    Ignored,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Test {
    Holds,
    Defined,
    Undefined,
}

pub(super) const VERBS: [(&str, Verb); 21] = [
    ("if", Verb::If(Test::Holds)),
    ("ifdef", Verb::If(Test::Defined)),
    ("ifndef", Verb::If(Test::Undefined)),
    ("elif", Verb::Else(Some(Test::Holds))),
    ("elseif", Verb::Else(Some(Test::Holds))),
    ("elifdef", Verb::Else(Some(Test::Defined))),
    ("elifndef", Verb::Else(Some(Test::Undefined))),
    ("else", Verb::Else(None)),
    ("endif", Verb::End),
    ("define", Verb::Define),
    ("undef", Verb::Undefine),
    ("include", Verb::Include),
    ("import", Verb::Import),
    ("define_import_path", Verb::ImportPath),
    ("error", Verb::Error),
    ("pragma", Verb::Pragma),
    ("line", Verb::Marker),
    ("warning", Verb::Ignored),
    ("version", Verb::Ignored),
    ("region", Verb::Ignored),
    ("endregion", Verb::Ignored),
];

/// The directives of `text`, and what is between them. One in a comment is no directive.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line> {
    let mut tokens = Tokens::all(text);
    let mut waiting = None;
    std::iter::from_fn(move || {
        if let Some(directive) = waiting.take() {
            return Some(Line::Directive(directive));
        }
        let (start, mut starts_line) = (tokens.at, true);
        while let Some(token) = tokens.next() {
            if starts_line && token.text == "#" {
                waiting = directive(token.start, &mut tokens);
                if waiting.is_some() {
                    return Some(Line::Text(start..token.start));
                }
            }
            starts_line = token.kind == Kind::Newline || (starts_line && token.kind.is_blank());
        }
        (start < text.len()).then_some(Line::Text(start..text.len()))
    })
}

/// Reads the directive whose `#` is at `start`, up to its last token.
fn directive(start: usize, tokens: &mut Tokens) -> Option<Directive> {
    let mut ahead = tokens.clone();
    let named = |word| Some(VERBS.iter().find(|(name, _)| *name == word)?.1);
    let word = ahead.find(|token| token.kind != Kind::Space)?;
    let mut verb = match (word.kind, named(word.text)) {
        (_, Some(verb)) => verb,
        (Kind::Number, _) if ahead.rest().starts_with(" \"") => {
            ahead.at = word.start;
            Verb::Marker
        }
        // `#NAME` stands for a value.
        (Kind::Word, _) if word.start == start + 1 && word.text.starts_with(char::is_lowercase) => {
            Verb::Unknown
        }
        _ => return None,
    };
    let mut second = ahead.clone();
    if verb == Verb::Else(None)
        && let Some(word) = second.find(|token| token.kind != Kind::Space)
        && let Some(Verb::If(test)) = named(word.text)
    {
        (verb, ahead) = (Verb::Else(Some(test)), second);
    }
    let first = ahead.at;
    let (mut end, mut braces, mut is_continued) = (first, 0_usize, false);
    while let Some(token) = ahead.next() {
        match token.text {
            _ if token.kind == Kind::Newline && !is_continued && braces == 0 => break,
            "{" if verb == Verb::Import => braces += 1,
            "}" => braces = braces.saturating_sub(1),
            // A path may hold what looks like a comment.
            "\"" => {
                let rest = ahead.rest();
                let close = rest.find(['"', '\n']);
                ahead.at += close.map_or(0, |at| {
                    if rest[at..].starts_with('"') {
                        at + 1
                    } else {
                        0
                    }
                });
            }
            _ => {}
        }
        is_continued = token.text == "\\" || (is_continued && token.kind == Kind::Space);
        if !token.kind.is_blank() {
            end = ahead.at;
        }
    }
    tokens.at = end;
    Some(Directive {
        verb,
        whole: start..end,
        rest: first..end,
    })
}

/// The path or name in `rest`, if that is all there is: `"a/b.wgsl"`, `<a/b.wgsl>` or `a/b`.
pub(crate) fn target(text: &str, rest: Range<usize>) -> Option<Range<usize>> {
    let written = text[rest.clone()].trim_start();
    let start = rest.end - written.len();
    let written = written.trim_end_matches([';', ' ']);
    let quotes = [('"', '"'), ('<', '>'), ('\'', '\'')].into_iter();
    let mut quoted = quotes.filter_map(|(open, close)| {
        let inner = written.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains(close)).then_some(start + 1..start + 1 + inner.len())
    });
    let is_bare = !written.contains(|c: char| c.is_whitespace() || "\"<{,".contains(c));
    let found = quoted
        .next()
        .or(is_bare.then_some(start..start + written.len()));
    found.filter(|range| !range.is_empty())
}
