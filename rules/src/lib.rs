//! The built-in rules, and findings from their rows.
