var<workgroup> tile: array<f32, 64>;
@group(0) @binding(0) var<storage, read_write> out: array<vec4f>;

fn shade(x: f32) -> f32 {
    return mix(pow(x, 2.5), exp(x), 0.5);
}

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) lane: u32) {
    tile[lane] = shade(f32(lane));
    if lane == 0u {
        workgroupBarrier();
    }
    out[0] = vec4f(tile[7u - lane] * 3.0);
}
