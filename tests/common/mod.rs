//! What more than one suite needs. No suite needs all of it.

#![allow(dead_code, unused_imports)]

mod sandbox;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};

pub use sandbox::{Run, Sandbox};

/// The same `cases` on every run. `PROPTEST_CASES` asks for more.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(cases, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_global_rejects: u32::MAX,
        ..ProptestConfig::default()
    }
}
