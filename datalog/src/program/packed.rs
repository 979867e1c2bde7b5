//! A stored program in a form that gzip makes far smaller, for where it must be downloaded.
//!
//! Each pool is taken as a table of words. Its columns are stored one after another, each word as its
//! difference from one a fixed way before it, seven bits to a byte.

use rustc_hash::FxHashMap as HashMap;

/// The most words in a row that are tried.
const WIDEST: usize = 32;
/// About how many words a choice is judged by.
const SAMPLE: usize = 4096;

/// Packs the words of [`Program::into_image`](super::Program::into_image).
pub fn pack_image(image: &[u8]) -> Vec<u8> {
    let words: Vec<u32> = bytemuck::pod_collect_to_vec(image);
    let (mut rest, mut packed) = (&words[..], Vec::new());
    put(words.len() as u32, &mut packed);
    while let Some((&bytes, after)) = rest.split_first() {
        let pool;
        (pool, rest) = after.split_at(bytes as usize / 4);
        let width = width(pool);
        put(bytes, &mut packed);
        put(width as u32, &mut packed);
        for first in 0..width {
            let column = |lag| {
                let places = (first..pool.len()).step_by(width);
                places.map(move |at| difference(pool, at, lag))
            };
            // The last is for a run that starts where that of the row above has ended.
            let lags = [0, 1, width, width - 1].into_iter();
            let lag = lags.min_by_key(|&lag| bits(column(lag))).unwrap_or(0);
            let mut stored = Vec::new();
            column(lag).for_each(|number| put(number, &mut stored));
            put(lag as u32, &mut packed);
            put(stored.len() as u32, &mut packed);
            packed.extend(stored);
        }
    }
    packed
}

/// The words that [`pack_image`] was given, aligned, and kept for good.
pub fn unpack_image(mut packed: &[u8]) -> &'static [u8] {
    let mut words = vec![0; take(&mut packed) as usize];
    let mut rest = &mut words[..];
    while let Some((bytes, after)) = rest.split_first_mut() {
        *bytes = take(&mut packed);
        let pool;
        (pool, rest) = after.split_at_mut(*bytes as usize / 4);
        let width = take(&mut packed) as usize;
        let column = |_| {
            let (lag, length) = (take(&mut packed) as usize, take(&mut packed) as usize);
            let stored;
            (stored, packed) = packed.split_at(length);
            (lag, stored)
        };
        let mut columns: Vec<_> = (0..width).map(column).collect();
        for start in (0..pool.len()).step_by(width) {
            unpack_row(pool, start, &mut columns);
        }
    }
    bytemuck::cast_slice(words.leak())
}

// WebAssembly engines optimise a hot function only from its next call.
#[inline(never)]
fn unpack_row(pool: &mut [u32], start: usize, columns: &mut [(usize, &[u8])]) {
    for (at, (lag, stored)) in (start..).zip(columns) {
        let number = take(stored);
        let difference = (number >> 1) ^ (number & 1).wrapping_neg();
        pool[at] = earlier(pool, at, *lag).wrapping_add(difference);
    }
}

/// The length of row at which words are most like those above them.
fn width(pool: &[u32]) -> usize {
    let middle = pool.len() / 2..pool.len().min(pool.len() / 2 + SAMPLE);
    let cost = |&width: &usize| {
        let differences = middle.clone().map(|at| difference(pool, at, width));
        differences.map(|it| 32 - it.leading_zeros()).sum::<u32>()
    };
    let widths = (1..=WIDEST).filter(|&width| pool.len().is_multiple_of(width));
    let least = widths.clone().map(|it| cost(&it)).min().unwrap_or(0);
    // A multiple of the true width does about as well.
    let mut good = widths.filter(|it| cost(it) <= least + least / 8);
    good.next().unwrap_or(1)
}

/// The entropy of a sample of `numbers`.
fn bits(numbers: impl ExactSizeIterator<Item = u32>) -> u64 {
    let (step, mut counts) = (numbers.len() / SAMPLE + 1, HashMap::default());
    for number in numbers.step_by(step) {
        *counts.entry(number).or_insert(0.0) += 1.0;
    }
    let total: f64 = counts.values().sum();
    let each = counts.values().map(|count| count * (total / count).log2());
    each.sum::<f64>() as u64
}

/// How far the word `at` is from that `lag` before it, with the sign in the lowest bit.
fn difference(pool: &[u32], at: usize, lag: usize) -> u32 {
    let difference = pool[at].wrapping_sub(earlier(pool, at, lag)) as i32;
    ((difference << 1) ^ (difference >> 31)) as u32
}

fn earlier(pool: &[u32], at: usize, lag: usize) -> u32 {
    match (1..=at).contains(&lag) {
        true => pool[at - lag],
        false => 0,
    }
}

fn put(mut number: u32, packed: &mut Vec<u8>) {
    while number > 0x7f {
        packed.push(number as u8 | 0x80);
        number >>= 7;
    }
    packed.push(number as u8);
}

#[inline(always)]
fn take(packed: &mut &[u8]) -> u32 {
    let (mut number, mut shift) = (0, 0);
    while let Some((&byte, rest)) = packed.split_first() {
        *packed = rest;
        number |= u32::from(byte & 0x7f) << shift;
        shift += 7;
        if byte <= 0x7f {
            break;
        }
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Layer, Source, compile};

    #[test]
    fn an_image_comes_back_whole_from_fewer_bytes() {
        let source = Source {
            name: "paths.dl",
            text: ".decl a(x: number, y: number) a(-2147483647, 1). a(x, z) :- a(x, y), a(y, z).",
            layer: Layer::User,
        };
        let (image, _) = compile(&[source]).program.unwrap().into_image();
        let packed = pack_image(&image);
        assert!(packed.len() < image.len());
        assert_eq!(unpack_image(&packed), image);
    }
}
