//! Whether a string is WGSL, and whether it is a whole module.

use std::ops::Range;

use shadelog_facts::HOLE;

use crate::outline::{Outline, in_word};

/// What a look at a string's outline shows.
#[derive(Default)]
pub(super) struct Shape {
    /// Whether it has anything but blanks, comments and holes.
    pub has_code: bool,
    /// Whether it starts as WGSL does, and has something that only WGSL has.
    pub is_wgsl: bool,
    pub has_entry_point: bool,
    /// The first sign that it is no whole module.
    pub flaw: Option<Flaw>,
}

pub(super) struct Flaw {
    pub at: Range<usize>,
    /// Words that follow "as".
    pub reason: &'static str,
}

const FRAGMENT: &str = "it is a fragment: no declaration starts here";

pub(super) fn of(text: &str) -> Shape {
    let tokens = code(text);
    let word = |at: usize| tokens.get(at).map_or("", |token| &text[token.clone()]);
    let mut shape = Shape::default();
    let (mut is_marked, mut is_foreign, mut has_stage) = (false, false, false);
    // The token that starts the declaration under way, and whether its keyword has come.
    let (mut depth, mut start, mut is_known) = (0_usize, None, false);
    for (at, token) in tokens.iter().enumerate() {
        let (this, next, before) = (word(at), word(at + 1), word(at.wrapping_sub(1)));
        let mut flaw = None;
        is_marked |= is_mark(before, this, next);
        is_foreign |= matches!(this, "\"" | "`" | "'");
        has_stage |= before == "@" && matches!(this, "compute" | "vertex" | "fragment");
        shape.has_entry_point |= has_stage && this == "fn";
        if depth == 0 && !is_known && before != "@" && this != ";" {
            let has_attributes = start.is_some();
            match (this, word(at + 2)) {
                _ if this.contains(HOLE) && !has_attributes => continue,
                _ if this.contains(HOLE) || this == "@" || this == "(" && has_attributes => {}
                ("public" | "private", _) => {}
                ("uniform" | "varying" | "attribute", ":") | ("flat", _)
                    if this != "flat" || next == "varying" =>
                {
                    flaw = Some("it is in an engine's dialect");
                    is_known = true;
                }
                _ if starts_declaration(
                    [this, next, word(at + 2), word(at + 3)],
                    has_attributes,
                ) =>
                {
                    is_known = true
                }
                _ => {
                    // The rest of a declaration that a hole starts is still WGSL.
                    is_foreign |= !shape.has_code && !is_statement(this) && !before.contains(HOLE);
                    flaw = Some(FRAGMENT);
                    is_known = true;
                }
            }
            shape.has_code = true;
            start.get_or_insert(token.clone());
        }
        match this {
            "{" | "(" | "[" => depth += 1,
            "}" | ")" | "]" if depth == 0 => flaw = Some("it is a fragment: this closes nothing"),
            "}" | ")" | "]" => depth -= 1,
            _ => {}
        }
        if depth == 0 && (this == ";" || this == "}" && next != ",") {
            (start, is_known) = (None, false);
        }
        if let Some(reason) = flaw.filter(|_| shape.flaw.is_none()) {
            let at = token.clone();
            shape.flaw = Some(Flaw { at, reason });
        }
    }
    if let Some(at) = start.filter(|_| shape.flaw.is_none()) {
        let reason = "it is a fragment: this declaration has no end";
        shape.flaw = Some(Flaw { at, reason });
    }
    shape.is_wgsl = is_marked && !is_foreign;
    shape
}

/// The tokens of `text`, without a preprocessor's lines or the later branches of its conditions.
fn code(text: &str) -> Vec<Range<usize>> {
    let (mut outline, mut tokens) = (Outline::new(text), Vec::new());
    let (mut depth, mut skipped_from) = (0_usize, None);
    while let Some(token) = outline.next() {
        let before = text[..token.start].trim_end_matches([' ', '\t']);
        let rest = text[token.start..].strip_prefix('#');
        let rest = rest.filter(|_| before.is_empty() || before.ends_with(['\n', '\r']));
        let Some(directive) = rest.map(|rest| rest.trim_start_matches([' ', '\t'])) else {
            tokens.extend(skipped_from.is_none().then_some(token));
            continue;
        };
        if directive.starts_with("if") {
            depth += 1;
        } else if directive.starts_with("el") {
            skipped_from.get_or_insert(depth);
        } else if directive.starts_with("endif") {
            skipped_from.take_if(|from| *from == depth);
            depth = depth.saturating_sub(1);
        }
        let start = outline.at;
        outline.skip_line();
        let line = &text[start..outline.at];
        // The list of an `#import`, and a macro, may go on for lines.
        if directive.starts_with("import") && line.matches('{').count() > line.matches('}').count()
        {
            let mut open = line.matches('{').count() - line.matches('}').count();
            while open > 0
                && let Some(token) = outline.next()
            {
                open = open + usize::from(&text[token.clone()] == "{")
                    - usize::from(&text[token] == "}");
            }
        }
        while text[..outline.at].ends_with('\\') && outline.at < text.len() {
            outline.at += if text[outline.at..].starts_with("\r\n") {
                2
            } else {
                1
            };
            outline.skip_line();
        }
    }
    tokens
}

/// Whether `this` is something that no other language has.
fn is_mark(before: &str, this: &str, next: &str) -> bool {
    match (before, this.as_bytes(), next) {
        ("@", _, "(") if matches!(this, "group" | "binding" | "location" | "builtin") => true,
        ("@", b"compute" | b"vertex" | b"fragment", "@" | "fn") | (_, b"var", "<") => true,
        (_, [b'v', b'e', b'c', b'2'..=b'4'], "<") => true,
        (":" | ">" | "=", [b'v', b'e', b'c', b'2'..=b'4', b'f' | b'h' | b'i' | b'u'], _) => true,
        _ => false,
    }
}

fn starts_declaration([this, next, third, fourth]: [&str; 4], has_attributes: bool) -> bool {
    let is_named = next.starts_with(|c| in_word(c) || c == '#');
    let is_handle = fourth.starts_with("texture") || fourth.starts_with("sampler");
    match this {
        "fn" | "alias" | "override" | "enable" | "requires" => is_named,
        "struct" => is_named && (third == "{" || third.contains(HOLE)),
        "const" => is_named && matches!(third, ":" | "="),
        // Without an address space, it is a resource or a local.
        "var" => next == "<" || is_named && (has_attributes || third == ":" && is_handle),
        "diagnostic" => next == "(",
        "import" => next == "{" || third == ":",
        _ => this == "const_assert",
    }
}

/// Whether code, and no prose, may start with `word`.
fn is_statement(word: &str) -> bool {
    matches!(word, "let" | "var" | "if" | "for" | "return") || "{}),%$".contains(word)
}
