//! Lowers WGSL and WESL to facts.
