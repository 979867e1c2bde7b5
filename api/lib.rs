//! A shader analyser whose rules are Datalog files.
