//! What a shader text declares, imports and tests, read off its tokens with no flags set and
//! whether or not it is well formed.

use std::ops::Range;

pub use crate::directives::is_pasted;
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

/// The comments of `text` that ask a home-made preprocessor for other files, as `//!include a b` does.
pub fn include_comments(text: &str) -> impl Iterator<Item = &str> {
    let comments = Tokens::all(text).filter(|token| token.kind == Kind::Comment);
    comments.map(|comment| comment.text).filter(|comment| {
        let request = comment.trim_start_matches(['/', '*', '!', '#', '@', ' ']);
        ["include", "import", "require"]
            .iter()
            .any(|verb| request.starts_with(verb))
    })
}

/// Whether `text` has an entry point.
pub fn has_entry_point(text: &str) -> bool {
    let mut tokens = Tokens::all(text);
    while tokens.any(|token| token.text == "@") {
        if ["compute", "vertex", "fragment"]
            .iter()
            .any(|stage| tokens.eat(stage))
        {
            return true;
        }
    }
    false
}

/// The names that `text` defines without a value, as flags for its own conditions.
pub fn flags_set(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter_map(|line| match line {
        Line::Directive(directive) if directive.verb == Verb::Define => {
            Some(text[directive.rest].trim()).filter(|rest| !rest.contains(char::is_whitespace))
        }
        _ => None,
    })
}

/// The packages that the WESL imports of `text` start with, each with the names that follow it.
pub fn imported_packages(text: &str) -> Vec<(&str, Vec<&str>)> {
    let mut found = Vec::new();
    for item in items(text)
        .into_iter()
        .filter(|item| item.keyword == "import")
    {
        let mut tokens = Tokens::new(text, item.range);
        tokens.find(|token| token.text == "import");
        let package = tokens.next_solid().filter(|token| token.kind == Kind::Word);
        found.extend(package.map(|package| (package.text, next_segments(&mut tokens))));
    }
    found
}

/// The names that follow `package::` in `text`.
pub fn paths_below<'t>(text: &'t str, package: &str) -> Vec<&'t str> {
    let (mut tokens, mut found) = (Tokens::all(text), Vec::new());
    while let Some(token) = tokens.find(|token| token.text == package) {
        if !text[..token.start].ends_with("::") {
            found.extend(next_segments(&mut tokens));
        }
    }
    found
}

/// Reads `::a`, or `::{a, b::c}`, and gives the first segments.
fn next_segments<'t>(tokens: &mut Tokens<'t>) -> Vec<&'t str> {
    let (mut found, mut depth, mut is_first) = (Vec::new(), 0_usize, true);
    if tokens.eat(":") && tokens.eat(":") {
        while let Some(token) = tokens.next_solid() {
            if is_first && token.kind == Kind::Word {
                found.push(token.text);
            }
            depth =
                (depth + usize::from(token.text == "{")).saturating_sub((token.text == "}").into());
            is_first = depth == 1 && matches!(token.text, "{" | ",");
            if depth == 0 {
                break;
            }
        }
    }
    found
}

/// The lines of `text` on which a template engine includes a file, as `{% include "a" %}` does.
pub fn template_includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| {
        let before = line.split_once("include").map(|(before, _)| before);
        let tag = before.unwrap_or_default().trim_end_matches(['-', ' ']);
        tag.trim_start() == "{" || ["{%", "{$", "{{", "$$"].iter().any(|it| tag.ends_with(it))
    })
}
