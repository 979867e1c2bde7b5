//! Changes as a unified diff.

use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_8};
use similar::TextDiff;

use super::Rewritten;
use crate::text::escape;

/// Writes what has changed in a file, as `patch -p0` takes it.
pub fn diff(out: &mut dyn Write, file: &Rewritten) -> io::Result<()> {
    // A byte-order mark is part of the first line.
    let (encoding, _) = Encoding::for_bom(&file.old).unwrap_or((UTF_8, 0));
    let [old, new] = [&file.old, &file.new].map(|it| encoding.decode_without_bom_handling(it).0);
    let name = escape(&file.input.name);
    let changes = TextDiff::from_lines(&*old, &*new);
    let text = changes.unified_diff().header(&name, &name).to_string();
    for line in text.split_inclusive(['\n', '\r']) {
        let code = line.trim_end_matches(['\n', '\r']);
        write!(out, "{}{}", escape(code), &line[code.len()..])?;
    }
    Ok(())
}
