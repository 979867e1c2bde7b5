//! The flags and host constants of WESL.

use std::collections::BTreeMap;
use std::str::FromStr;

use shadelog_wgsl::HostValue;

/// Values by name. Each serves both as a flag of `@if` and as `constants::NAME`.
pub type Defines = BTreeMap<String, HostValue>;

/// A choice of defines under which modules are analysed.
#[derive(Clone, Debug, Default)]
pub struct FlagSet {
    /// Its name in the configuration. Empty where that lists no sets.
    pub name: String,
    /// All that hold under it.
    pub defines: Defines,
}

/// Whether a flag with `value` is on.
pub fn is_on(value: Option<HostValue>) -> bool {
    match value {
        None => false,
        Some(HostValue::Bool(on)) => on,
        Some(HostValue::Int(number)) => number != 0,
        Some(HostValue::Float(number)) => number != 0.0,
    }
}

/// A define that a client gives. It is written `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug)]
pub struct Define {
    /// The flag or constant.
    pub name: String,
    /// Its value.
    pub value: HostValue,
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(argument: &str) -> Result<Self, Self::Err> {
        let (name, text) = argument.split_once('=').unwrap_or((argument, "true"));
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err("the name must be an identifier");
        }
        let float = text.parse().ok().filter(|float: &f64| float.is_finite());
        let value = (text.parse().ok().map(HostValue::Bool))
            .or(text.parse().ok().map(HostValue::Int))
            .or(float.map(HostValue::Float))
            .ok_or("the value must be `true`, `false` or a decimal number without a suffix")?;
        let name = name.to_owned();
        Ok(Self { name, value })
    }
}
