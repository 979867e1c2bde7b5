//! The tokens of short words that came lately. Most words do, and are then not looked up again.

use super::token::Token;

/// Each word as a number, in the place that the number chooses.
pub(super) struct Recent(Vec<(u64, Token)>);

impl Recent {
    /// For a text of so many bytes.
    pub fn new(length: usize) -> Self {
        let places = (length / 32).next_power_of_two().min(256);
        Self(vec![(0, Token::Invalid); places])
    }

    /// The token of the word that is the first `length` bytes of `text`, or else what `read` gives.
    #[inline(always)]
    pub fn token(&mut self, text: &[u8], length: usize, read: impl FnOnce() -> Token) -> Token {
        let Some(&bytes) = text.first_chunk().filter(|_| length <= size_of::<u64>()) else {
            return read();
        };
        // No word has a zero byte, so no two give the same number.
        let word = u64::from_le_bytes(bytes) << (64 - 8 * length);
        let hash = word.swap_bytes().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56;
        let place = hash as usize & (self.0.len() - 1);
        let (known, token) = &mut self.0[place];
        if *known != word {
            (*known, *token) = (word, read());
        }
        *token
    }
}
