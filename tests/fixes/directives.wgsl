// A heading.

// The first declaration.
const half = 0.5h; // expect: invalid_extension

@group(0) @binding(0) var<uniform> weights: array<f32, 8>; // expect: optional_feature

fn total(x: u32) -> u32 { return subgroupAdd(x); } // expect: non_standard
