//! Holes that a template engine, a format call or a text replacement fills: `{{x}}`, `${x}`, `{x}`.
//! Only what can be no WGSL is taken for one.

use std::ops::Range;

use crate::outline::{Outline, in_word, word_length};
use crate::{Builder, Extent, Mapped, Skipped, holes};

/// No hole is longer, which bounds the search for its end.
const LONGEST_HOLE: usize = 400;

/// The shader file `text` with a stand-in for each hole, unless it has loops or conditions or
/// is in an engine's dialect.
pub fn expand(text: &Mapped) -> Result<Mapped, Skipped> {
    let bytes = text.text().as_bytes();
    if let Some(keyword) = dialect(text.text()) {
        let reason = "this shader is not analysed, as it is in an engine's dialect";
        return Err(Skipped::new(Extent::File, text.locate(keyword), reason));
    }
    let may_open = |at: usize| match bytes[at..] {
        [b'{', next, ..] => !next.is_ascii_whitespace(),
        [b'%', ..] => bytes[..at].ends_with(b"<"),
        _ => true,
    };
    // Most backticks are in comments.
    let in_code = |at: usize| {
        let before = &bytes[at.saturating_sub(LONGEST_HOLE)..at];
        memchr::memrchr2(b'\n', b'/', before).is_none_or(|last| !before[..=last].ends_with(b"//"))
    };
    if memchr::memchr3_iter(b'{', b'$', b'%', bytes).any(may_open)
        || memchr::memchr_iter(b'`', bytes).any(in_code)
    {
        expand_as(text, Extent::File)
    } else {
        Ok(text.clone())
    }
}

/// The keyword of a declaration such as `varying uv: vec2f;`, as Babylon.js and PlayCanvas have.
fn dialect(text: &str) -> Option<Range<usize>> {
    const KEYWORDS: [&str; 2] = ["varying ", "attribute "];
    let occurs = |word: &&str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    KEYWORDS.into_iter().find(occurs)?;
    let mut outline = Outline::new(text);
    while let Some(token) = outline.next() {
        if KEYWORDS
            .iter()
            .any(|word| text[token.start..].starts_with(word))
            && outline
                .clone()
                .nth(1)
                .is_some_and(|third| &text[third] == ":")
        {
            return Some(token);
        }
    }
    None
}

/// What stands at a place of a template.
enum Mark {
    Hole,
    Comment,
    /// A loop, a condition or a macro.
    Logic,
}

/// As [`expand`]. A string, which is [`Extent::Part`] of its file, may also have `$x` and `%d`.
pub(crate) fn expand_as(from: &Mapped, extent: Extent) -> Result<Mapped, Skipped> {
    let text = from.text();
    if has_doubled_braces(text) {
        return Ok(holes::format(from, |out, field, _| {
            out.unknown(from, field)
        }));
    }
    let (mut out, mut copied) = (Builder::default(), 0);
    let (mut outline, mut previous, mut in_import) = (Outline::new(text), 0..0, false);
    while let Some(token) = outline.next() {
        let place = Place::new(text, previous, token.start);
        in_import = match &text[token.clone()] {
            "import" => true,
            ";" | "@" | "fn" | "struct" | "var" | "const" => false,
            _ => in_import,
        };
        previous = token.clone();
        let by_extent = || match extent {
            Extent::Part => place.string_hole(),
            Extent::File => place.quoted_name(),
        };
        let found = place.mark().or_else(|| {
            let length = place.field().filter(|_| !in_import).or_else(by_extent)?;
            Some((Mark::Hole, length))
        });
        let Some((mark, length)) = found else {
            continue;
        };
        let range = token.start..token.start + length;
        out.copy(from, copied..range.start);
        match mark {
            Mark::Hole => out.unknown(from, range.clone()),
            Mark::Comment => out.replace(from, range.clone(), " "),
            Mark::Logic => {
                let reason = "this template is not analysed, as it has loops or conditions";
                return Err(Skipped::new(extent, from.locate(range), reason)
                    .with_help("analyse the shaders that it renders"));
            }
        }
        (copied, outline.at, previous) = (range.end, range.end, range);
    }
    if copied == 0 {
        return Ok(from.clone());
    }
    out.copy(from, copied..text.len());
    Ok(out.finish(from))
}

/// Whether `text` is a format string: it has a field, and doubles every other brace.
fn has_doubled_braces(text: &str) -> bool {
    let (mut outline, mut previous) = (Outline::new(text), 0..0);
    let (mut has_block, mut has_field) = (false, false);
    while let Some(token) = outline.next() {
        let place = Place::new(text, previous, token.start);
        previous = token.clone();
        if place.rest.starts_with("{{") {
            has_block |= place.mustache().is_none() || place.follows_head();
            outline.at += 1;
        } else if let Some(length) = place.field() {
            (has_field, outline.at) = (true, token.start + length);
        } else if place.rest.starts_with("{}") && !place.follows_head() && place.previous != "{" {
            has_field = true;
        } else if place.rest.starts_with('{') {
            return false;
        }
    }
    has_block && has_field
}

/// The start of a token.
struct Place<'a> {
    /// The token before.
    previous: &'a str,
    /// What lies between the two.
    gap: &'a str,
    /// The text from here on, as far as a hole may reach.
    rest: &'a str,
}

impl<'a> Place<'a> {
    fn new(text: &'a str, previous: Range<usize>, at: usize) -> Self {
        Self {
            gap: &text[previous.end..at],
            previous: &text[previous],
            rest: &text[at..text.floor_char_boundary(at + LONGEST_HOLE)],
        }
    }

    /// What stands between `open`, which is here, and `close`, and the length of it all.
    fn between(&self, open: &str, close: &str) -> Option<(&'a str, usize)> {
        let (inner, _) = self.rest.strip_prefix(open)?.split_once(close)?;
        Some((inner, open.len() + inner.len() + close.len()))
    }

    /// The marks of Jinja, Handlebars, Go, EJS and their kin.
    fn mark(&self) -> Option<(Mark, usize)> {
        if !self.rest.starts_with(['{', '<', '$']) {
            return None;
        }
        let first_word = |inner: &'a str| {
            let inner = inner.trim_start_matches(['-', '+', '~', ' ', '\t']);
            &inner[..word_length(inner)]
        };
        // pygfx has its own delimiters, but `{${a}$}` would be a block.
        let custom = || {
            self.between("{$", "$}")
                .filter(|(inner, _)| inner.starts_with([' ', '-']))
        };
        if let Some((inner, length)) = self.between("{%", "%}").or_else(custom) {
            let adds_text = matches!(first_word(inner), "include" | "import" | "from");
            return Some(match first_word(inner) {
                "set" | "let" if inner.contains('=') => (Mark::Comment, length),
                _ if adds_text => (Mark::Hole, length),
                _ => (Mark::Logic, length),
            });
        }
        if let Some((inner, length)) = self.mustache() {
            let sign = inner.trim_start_matches(['-', '~', ' ']).chars().next();
            let is_go = matches!(first_word(inner), "if" | "else" | "end" | "range" | "with");
            return Some(match sign {
                Some('!') => (Mark::Comment, length),
                Some('#' | '/' | '^') => (Mark::Logic, length),
                _ if is_go => (Mark::Logic, length),
                _ => (Mark::Hole, length),
            });
        }
        if let Some((_, length)) = self.between("{#", "#}") {
            return Some((Mark::Comment, length));
        }
        if let Some((inner, length)) = self.between("<%", "%>") {
            let is_value = inner.starts_with(['=', '-']);
            return Some((if is_value { Mark::Hole } else { Mark::Logic }, length));
        }
        if self.rest.starts_with("$$ ") || self.rest.starts_with("{%") {
            return Some((Mark::Logic, 2));
        }
        let field = self.rest.strip_prefix('$').filter(|f| f.starts_with('{'))?;
        Some((Mark::Hole, 1 + holes::field_length(field.as_bytes())?))
    }

    /// `{{ x }}`, which two blocks could not hold.
    fn mustache(&self) -> Option<(&'a str, usize)> {
        // After a function's head, the third brace opens its body.
        let raw = self.between("{{{", "}}}").filter(|_| !self.follows_head());
        let (inner, length) = raw.or_else(|| self.between("{{", "}}"))?;
        let is_code = inner.contains([';', '{', '}', '\n']) || inner.contains("/*");
        (!is_code && !inner.trim().is_empty()).then_some((inner, length))
    }

    /// The length of `{x}` or `{0:.2}`, unless that is a block or a preprocessor's `#{X}`.
    fn field(&self) -> Option<usize> {
        let (inner, length) = self.between("{", "}")?;
        if inner.is_empty() {
            return None;
        }
        let (name, style) = inner.split_once([':', '!']).unwrap_or((inner, ""));
        let is_field = name.chars().all(|c| in_word(c) || ".[]".contains(c))
            && style.len() <= 4
            && !style.contains([' ', ';', ','])
            && self.previous != "#";
        let after = &self.rest[length..];
        let goes_on = after.starts_with(in_word)
            || (after.trim_start_matches([' ', '\t']))
                .starts_with(|c| ";,()[]<>=+-*:.{".contains(c));
        let is_word = self.previous.starts_with(in_word);
        // `struct S{a:u32}` is WGSL however it is spaced, and `fn f()->T{x}` is meant as WGSL.
        let is_members =
            is_word && inner.contains(':') && style.starts_with(in_word) && !self.precedes_name();
        let is_glued = is_word && self.gap.is_empty() && !self.precedes_name();
        let is_block = is_members
            || matches!(
                name,
                "break" | "continue" | "default" | "discard" | "return"
            )
            || (self.follows_head() || is_glued) && !goes_on;
        (is_field && !is_block).then_some(length)
    }

    /// Whether the token before is a keyword that a name or a value follows.
    fn precedes_name(&self) -> bool {
        const KEYWORDS: [&str; 11] = [
            "alias", "case", "const", "enable", "fn", "if", "let", "override", "return", "struct",
            "var",
        ];
        KEYWORDS.contains(&self.previous)
    }

    /// Whether a block could start here, as it does after `if x` and `fn f()`.
    fn follows_head(&self) -> bool {
        let is_word = self.previous.starts_with(in_word) && !self.precedes_name();
        (self.previous == ")" || (is_word || self.previous == ">") && !self.gap.is_empty())
            && !self.gap.contains('\n')
    }

    /// The length of a name between backticks, which in a string would be a sign of prose.
    fn quoted_name(&self) -> Option<usize> {
        let (name, length) = self.between("`", "`")?;
        (!name.is_empty() && name.chars().all(in_word)).then_some(length)
    }

    /// The length of `$x`, `$X$`, `%X%`, `%(x)s` or `%.1f`.
    fn string_hole(&self) -> Option<usize> {
        let (sign, rest) = self.rest.split_at_checked(1)?;
        let word = word_length(rest);
        let is_closed = word > 0 && rest[word..].starts_with(sign);
        let after_operand = self.previous != "return"
            && (self.previous.starts_with(in_word) || matches!(self.previous, ")" | "]"));
        match sign {
            "$" if word > 0 => Some(1 + word + usize::from(is_closed)),
            "%" if after_operand || self.previous == "%" => None,
            "%" if is_closed => Some(word + 2),
            "%" => {
                let key = self.between("%(", ")").map_or(1, |(_, length)| length);
                let style = self.rest[key..].find(|c: char| !c.is_ascii_digit() && c != '.')?;
                let kind = &self.rest[key + style..];
                let kinds = ["zu", "lu", "ld", "s", "d", "i", "u", "f", "g", "r", "x"];
                let kind = kinds.iter().find(|known| kind.starts_with(**known))?;
                Some(key + style + kind.len())
            }
            _ => None,
        }
    }
}
