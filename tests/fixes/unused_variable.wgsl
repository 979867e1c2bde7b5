@group(0) @binding(0) var<uniform> tint: vec4f;
@group(0) @binding(1) var<uniform> scale: vec4f;
@group(0) @binding(2) var<storage, read_write> hits: atomic<u32>;

fn count() -> u32 { return atomicAdd(&hits, 1); }

@fragment
fn main(@location(0) x: f32) -> @location(0) vec4f {
    let half = x / 2;
    let quarter = half / 2; // expect: unused_variable

    var total = 0u; // expect: unused_variable
    total += 1;
    total = count();
    let ticket = atomicAdd(&hits, 1); // expect: unused_variable
    let only_use = tint.x; // expect: unused_variable
    let other_use = scale.x; // expect: unused_variable
    for (var round = 0; x > 1; round++) { break; } // expect: unused_variable

    var level = x;
    let depth = x;
    if x > 0 {
        let level = level * 2; // expect: unused_variable
        let depth = 1.0; // expect: unused_variable
    }
    return scale * level * depth;
}
