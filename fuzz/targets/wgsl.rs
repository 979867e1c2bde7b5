//! WGSL and WESL. A NUL splits the input into modules that can import one another.

#![no_main]

use std::sync::Arc;

use shadelog_facts::Source;
use shadelog_wgsl::{Anchor, Host, HostValue};

struct Modules(Vec<Arc<Source>>);

impl Host for Modules {
    fn flag(&self, name: &str) -> bool {
        name.len() % 2 == 0
    }

    fn constant(&self, name: &str) -> Option<HostValue> {
        let values = [
            HostValue::Bool(true),
            HostValue::Int(-3),
            HostValue::Float(0.5),
        ];
        values.get(name.len() % 4).copied()
    }

    /// A module is known by the length of its name, so that most paths lead to one.
    fn module(&self, _: &Source, _: Anchor, path: &[&str]) -> Result<Arc<Source>, String> {
        let found = path.last().and_then(|name| self.0.get(name.len() - 1));
        found.cloned().ok_or_else(|| "no such module".to_owned())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parts = text.split('\0').enumerate();
    let sources = parts.map(|(index, text)| Source::written(format!("{index}.wesl"), text));
    let host = Modules(sources.collect());
    shadelog_fuzz::analyse(|wanted| shadelog_wgsl::lower(&host.0[0], &host, wanted));
});
