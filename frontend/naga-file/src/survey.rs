//! A quick look at the brackets and outermost keys of RON or JSON, without parsing it.

/// Whether `text` is meant to be a naga module, if perhaps a cut one or one of another version.
pub fn is_module(text: &str) -> bool {
    let survey = Survey::of(text, usize::MAX);
    let has = |key| survey.keys.contains(&key);
    let arenas = [
        "types",
        "special_types",
        "global_variables",
        "global_expressions",
        "entry_points",
    ];
    let cut_early =
        survey.open > 0 && survey.keys.first() == Some(&"types") && text.contains("inner");
    cut_early || arenas.into_iter().filter(|&key| has(key)).count() >= 3
}

#[derive(Default)]
pub(crate) struct Survey<'a> {
    /// The keys of the outermost struct or object.
    pub(crate) keys: Vec<&'a str>,
    /// The most brackets that are open at once.
    pub(crate) deepest: usize,
    /// The brackets that are open at the end.
    pub(crate) open: usize,
    /// The place of the first bracket beyond the limit.
    pub(crate) too_deep: Option<usize>,
}

impl<'a> Survey<'a> {
    /// Surveys `text`, up to where more than `limit` brackets are open.
    pub(crate) fn of(text: &'a str, limit: usize) -> Self {
        let mut survey = Self::default();
        let bytes = text.as_bytes();
        let (mut at, mut word) = (0, 0..0);
        while let Some(&byte) = bytes.get(at) {
            let rest = &bytes[at..];
            let mut length = 1;
            match byte {
                b'(' | b'[' | b'{' if survey.open == limit => {
                    survey.too_deep = Some(at);
                    break;
                }
                b'(' | b'[' | b'{' => {
                    survey.open += 1;
                    survey.deepest = survey.deepest.max(survey.open);
                }
                b')' | b']' | b'}' => survey.open = survey.open.saturating_sub(1),
                b':' if survey.open == 1 => survey.keys.extend(text.get(word.clone())),
                b'"' => {
                    length = string(rest);
                    word = at + 1..at + length - 1;
                }
                b'/' => length = comment(rest),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                    length = raw_string(rest).unwrap_or_else(|| identifier(rest));
                    word = at..at + length;
                }
                _ => {}
            }
            at += length;
        }
        survey
    }
}

// Each of these gives the length of the token at the start of `text`.

fn identifier(text: &[u8]) -> usize {
    text.iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_')
        .count()
}

fn string(text: &[u8]) -> usize {
    let mut at = 1;
    while text.get(at).is_some_and(|&byte| byte != b'"') {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}

fn raw_string(text: &[u8]) -> Option<usize> {
    let is_hash = |byte: &&u8| **byte == b'#';
    let hashes = text.strip_prefix(b"r")?.iter().take_while(is_hash).count();
    (text.get(1 + hashes) == Some(&b'"')).then(|| {
        let closes = |&at: &usize| {
            text[at] == b'"' && text[at + 1..].iter().take_while(is_hash).count() >= hashes
        };
        (2 + hashes..text.len())
            .find(closes)
            .map_or(text.len(), |at| at + 1 + hashes)
    })
}

fn comment(text: &[u8]) -> usize {
    if text.starts_with(b"//") {
        return text.iter().take_while(|&&byte| byte != b'\n').count();
    }
    // RON's block comments nest.
    let (mut at, mut open) = (0, 0);
    loop {
        (at, open) = match &text[at..] {
            [b'/', b'*', ..] => (at + 2, open + 1),
            [b'*', b'/', ..] => (at + 2, open - 1),
            [_, ..] => (at + 1, open),
            [] => return at,
        };
        if open == 0 {
            return at;
        }
    }
}
