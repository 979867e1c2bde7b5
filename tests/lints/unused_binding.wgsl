@group(0) @binding(0) var<uniform> direct: f32;
@group(0) @binding(1) var<uniform> through_a_call: f32;
@group(0) @binding(2) var phony: sampler;
@group(0) @binding(3) var _meant: sampler;

@group(1) @binding(0) var never: texture_2d<f32>; // expect: unused_binding
@group(1) @binding(1) var<storage> in_unused_code: f32; // expect: unused_binding

fn used() -> f32 { return through_a_call; }
fn unused() -> f32 { return in_unused_code; } // expect: unused_function

@fragment
fn main() -> @location(0) f32 {
    _ = phony;
    return direct + used();
}
