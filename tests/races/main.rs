//! The race analysis, against an interpreter that runs every invocation.

mod interpreter;
