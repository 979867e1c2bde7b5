//! The text of a file of rows, a block at a time, as the whole is much larger than its rows are.

use std::io::Read;
use std::ops::Range;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use shadelog_facts::Source;

use crate::diagnostic::{Diagnostic, Place};
use crate::files::read;
use crate::outcome::Failure;

const BLOCK_BYTES: usize = 1 << 16;
const LIMIT_GIB: u64 = 1;

pub struct Stream<'a> {
    name: &'a str,
    input: &'a mut dyn Read,
    decoder: Decoder,
    /// What has been read and not yet used, and the lines that came before it.
    text: String,
    lines_before: usize,
    bytes_read: u64,
    is_over: bool,
}

impl<'a> Stream<'a> {
    /// Diagnostics call it `name`.
    pub fn new(name: &'a str, input: &'a mut dyn Read) -> Self {
        Self {
            name,
            input,
            decoder: UTF_8.new_decoder(),
            text: String::new(),
            lines_before: 0,
            bytes_read: 0,
            is_over: false,
        }
    }

    /// Whether [`Stream::lines`] reaches to the end.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// The whole lines that have been read and not yet used.
    pub fn lines(&self) -> &str {
        match self.is_over {
            true => &self.text,
            false => &self.text[..self.text.rfind('\n').map_or(0, |end| end + 1)],
        }
    }

    /// Drops the bytes that have been `used`, and reads on.
    pub fn advance(&mut self, used: usize) -> Result<(), Failure> {
        self.lines_before += memchr::memchr_iter(b'\n', &self.text.as_bytes()[..used]).count();
        self.text.drain(..used);
        // A row that is longer than a block is read again each time, so the blocks double.
        let (mut bytes, wanted) = (Vec::new(), self.text.len().max(BLOCK_BYTES));
        let read = self.input.take(wanted as u64).read_to_end(&mut bytes);
        self.bytes_read += read.map_err(|error| read::unreadable(self.name, &error))? as u64;
        self.is_over = bytes.len() < wanted;
        if self.bytes_read > LIMIT_GIB << 30 || self.text.len() as u64 > read::LIMIT {
            let row = read::LIMIT >> 20;
            let message =
                format!("this is larger than the limit of {LIMIT_GIB} GiB, or {row} MiB for a row");
            return Err(Diagnostic::invalid(Place::File(self.name.into()), message).into());
        }

        let room = (self.decoder).max_utf8_buffer_length_without_replacement(bytes.len());
        self.text.reserve(room.unwrap_or(0));
        let (outcome, _) = (self.decoder).decode_to_string_without_replacement(
            &bytes,
            &mut self.text,
            self.is_over,
        );
        if outcome == DecoderResult::InputEmpty {
            return Ok(());
        }
        let start = self.text.len();
        self.text.push(char::REPLACEMENT_CHARACTER);
        let message = format!("the text is not valid {}", self.decoder.encoding().name());
        let fault = self.fault(start..self.text.len(), message);
        Err(fault.with_help(read::ENCODING_ADVICE).into())
    }

    /// An error at `range` of the unused text. The lines before that text are shown blank.
    pub fn fault(&self, range: Range<usize>, message: String) -> Diagnostic {
        let before = self.lines_before;
        let source = Source::written(self.name, "\n".repeat(before) + &self.text);
        let place = Place::span(&source, before + range.start..before + range.end);
        Diagnostic::invalid(place, message)
    }
}
