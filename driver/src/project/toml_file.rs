//! What `shadelog.toml` and `wesl.toml` share: errors at their place.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use shadelog_facts::Source;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Place};
use crate::outcome::Failure;

/// Reads `source` as a `T`. A refusal suggests the nearest of `keys`.
pub fn parse<T: DeserializeOwned>(source: &Arc<Source>, keys: &[&str]) -> Result<T, Failure> {
    toml::from_str(&source.text).map_err(|error| {
        let place = Place::span(source, error.span().unwrap_or_default());
        let written = place.location().map_or("", |at| at.text()).to_owned();
        let message = error.message().replace("unknown field", "unknown key");
        let refusal = Diagnostic::invalid(place, message);
        refusal.suggest(&written, keys.iter().copied()).into()
    })
}

/// Says that `value` is wrong.
pub fn invalid<T>(source: &Arc<Source>, value: &Spanned<T>, message: String) -> Diagnostic {
    Diagnostic::invalid(Place::span(source, value.span()), message)
}
