//! Messages with `{name}` placeholders.

/// A stretch of a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Placeholder(&'a str),
    /// A `{` that is never closed.
    Unclosed,
}

/// Splits `template`. `{{` and `}}` each stand for one brace.
pub fn pieces(mut template: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let (piece, length) = match template.as_bytes() {
            [] => return None,
            [b'{', b'{', ..] | [b'}', b'}', ..] => (Piece::Text(&template[..1]), 2),
            [b'}', ..] => (Piece::Text("}"), 1),
            [b'{', ..] => match template.find('}') {
                Some(end) => (Piece::Placeholder(&template[1..end]), end + 1),
                None => (Piece::Unclosed, template.len()),
            },
            _ => {
                let end = template.find(['{', '}']).unwrap_or(template.len());
                (Piece::Text(&template[..end]), end)
            }
        };
        template = &template[length..];
        Some(piece)
    })
}

/// `template`, with what `write` gives for each placeholder.
pub fn fill(template: &str, mut write: impl FnMut(&str, &mut String)) -> String {
    let mut message = String::with_capacity(template.len() + 16);
    for piece in pieces(template) {
        match piece {
            Piece::Text(text) => message.push_str(text),
            Piece::Placeholder(name) => write(name, &mut message),
            Piece::Unclosed => {}
        }
    }
    message
}
