//! What a shader text declares, imports and tests, read off its tokens with no flags set and
//! whether or not it is well formed.

use std::ops::Range;

use crate::directives::{Line, Verb, lines, target};
use crate::tokens::{Kind, Tokens};

/// A declaration, directive or import at module scope.
pub(crate) struct Item<'t> {
    pub keyword: &'t str,
    pub name: Option<&'t str>,
    /// With its attributes.
    pub range: Range<usize>,
}

const DECLARING: [&str; 6] = ["fn", "struct", "alias", "const", "override", "var"];

/// The items of `text`, in all its branches.
pub(crate) fn items(text: &str) -> Vec<Item<'_>> {
    let code = lines(text).filter_map(|line| match line {
        Line::Text(range) => Some(Tokens::new(text, range).solid()),
        Line::Directive(_) => None,
    });
    let mut tokens = code.flatten().peekable();
    let mut found = Vec::new();
    let (mut start, mut head, mut depth) = (None, None::<(&str, Option<&str>)>, 0_usize);
    while let Some(token) = tokens.next() {
        let from = *start.get_or_insert(token.start);
        match token.text {
            // No function nests, which mends the count after branches that each open a brace.
            "fn" if depth > 0 => {
                (start, depth) = (Some(token.start), 0);
                head = Some(("fn", tokens.peek().map(|name| name.text)));
            }
            // The braces of `@if(…) { … }` open no scope.
            "{" | "}" if depth == 0 && head.is_none() => start = None,
            "(" | "{" => depth += 1,
            ")" | "}" => depth = depth.saturating_sub(1),
            "@" => _ = tokens.next_if(|name| name.kind == Kind::Word),
            "public" | "private" | "virtual" if head.is_none() => {}
            keyword if depth == 0 && head.is_none() && token.kind == Kind::Word => {
                if tokens.next_if(|next| next.text == "<").is_some() {
                    tokens.find(|next| next.text == ">");
                }
                let name = tokens.peek().filter(|_| DECLARING.contains(&keyword));
                head = Some((keyword, name.map(|name| name.text)));
            }
            _ => {}
        }
        let is_import = matches!(head, Some(("import", _)));
        if depth == 0 && (token.text == ";" || (token.text == "}" && !is_import)) {
            found.extend(head.take().map(|(keyword, name)| Item {
                keyword,
                name,
                range: from..token.end(),
            }));
            start = None;
        }
    }
    found
}

/// The names that `text` declares at module scope.
pub fn declared_names(text: &str) -> impl Iterator<Item = &str> {
    items(text).into_iter().filter_map(|item| item.name)
}

/// The identifiers of `text` outside comments, each with its offset.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    Tokens::all(text)
        .words()
        .map(|word| (word.start, word.text))
}

/// The name that `#define_import_path` gives the module `text`.
pub fn import_path(text: &str) -> Option<&str> {
    memchr::memmem::find(text.as_bytes(), b"define_import_path")?;
    lines(text).find_map(|line| match line {
        Line::Directive(directive) if directive.verb == Verb::ImportPath => {
            let name = text[directive.rest].split_whitespace().next()?;
            Some(name.trim_end_matches(';'))
        }
        _ => None,
    })
}

/// The paths and names of all that `text` may include.
pub fn included_names(text: &str) -> Vec<&str> {
    if !text.contains('#') {
        return Vec::new();
    }
    let named = lines(text).filter_map(|line| match line {
        Line::Directive(directive) if matches!(directive.verb, Verb::Include | Verb::Import) => {
            target(text, directive.rest)
        }
        _ => None,
    });
    named.map(|range| &text[range]).collect()
}
