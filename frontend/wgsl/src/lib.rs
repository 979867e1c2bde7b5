//! Lowers WGSL and WESL to facts.

mod host;

pub use host::{Anchor, Host, HostValue};
