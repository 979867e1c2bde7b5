//! Builds the dependence graph of structured code.
