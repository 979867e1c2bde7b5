fn leaf() -> f32 { return 1; }
fn branch() -> f32 { return leaf(); }

// A caller that is unused itself does not count.
fn orphan_leaf() -> f32 { return 2; } // expect: unused_function
fn orphan() -> f32 { return orphan_leaf(); } // expect: unused_function

// A local of the same name is not a use.
fn shadowed() {} // expect: unused_function

fn _meant() {}
fn never_runs() {}

@fragment
fn main() -> @location(0) f32 {
    let shadowed = branch();
    return shadowed;
}

@compute @workgroup_size(1)
fn second() {
    if false { never_runs(); }
}
