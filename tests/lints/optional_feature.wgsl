requires immediate_address_space;

struct Kernel { weights: array<f32, 8> }

@group(0) @binding(0) var<uniform> kernel: Kernel; // expect: optional_feature
var<immediate> radius: u32;

fn first(row: ptr<workgroup, vec2f>) -> f32 { // expect: optional_feature
    return row.x;
}
