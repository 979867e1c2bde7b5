//! The flags and values that a host gives its shaders.

use std::collections::BTreeMap;
use std::str::FromStr;

use shadelog_source::Value;

/// Values by name. Each serves as a flag, and as the value of its name.
pub type Defines = BTreeMap<String, Value>;

/// A choice of defines under which modules are analysed.
#[derive(Clone, Debug, Default)]
pub struct FlagSet {
    /// Its name in the configuration. Empty where that lists no sets.
    pub name: String,
    /// All that hold under it.
    pub defines: Defines,
}

/// A define that a client gives. It is written `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug)]
pub struct Define {
    /// The flag or constant.
    pub name: String,
    /// Its value.
    pub value: Value,
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(argument: &str) -> Result<Self, Self::Err> {
        let (name, text) = argument.split_once('=').unwrap_or((argument, "true"));
        if name.is_empty() || !name.chars().all(|c| c.is_alphanumeric() || c == '_') {
            return Err("the name must be an identifier");
        }
        let value = Value::given(text)
            .ok_or("the value must be `true`, `false`, a number, a type or an expression")?;
        let name = name.to_owned();
        Ok(Self { name, value })
    }
}
