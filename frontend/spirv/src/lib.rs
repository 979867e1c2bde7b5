//! Lowers SPIR-V to facts, and writes linked modules.
