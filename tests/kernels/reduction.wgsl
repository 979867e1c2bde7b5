// Sums by halving, with the live half at the front.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> sums: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_id) local: vec3u, @builtin(global_invocation_id) global: vec3u) {
    sums[local.x] = data[global.x];
    workgroupBarrier();
    for (var half = 128u; half > 0u; half >>= 1u) {
        if local.x < half {
            sums[local.x] += sums[local.x + half];
        }
        workgroupBarrier();
    }
    data[global.x] = sums[0];
}
