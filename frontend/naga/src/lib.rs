//! Lowers naga IR to facts.
