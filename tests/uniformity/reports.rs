//! The report for each kind of cause, and its cure. Each shader has one finding, about uniformity.

use std::fs;

use crate::{analyze, findings};

macro_rules! reports {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            insta::assert_snapshot!(report(stringify!($name)));
        }
    )*};
}

reports! {
    branch early_return loop_break loop_continue short_circuit calls assignment constructor
    member_store pointer_store workgroup_variable unwritten_buffer written_buffer mixed_inputs
    private_variable argument long_chain
}

fn report(name: &str) -> String {
    let root = env!("CARGO_MANIFEST_DIR");
    let shader =
        fs::read_to_string(format!("{root}/tests/uniformity/shaders/{name}.wgsl")).unwrap();
    assert_eq!(findings(&shader).len(), 1);
    analyze(&shader, "human")
}
