enable subgroup; // expect: invalid_extension

@fragment
fn main(@builtin(frag_coord) at: vec4f) {} // expect: invalid_attribute
