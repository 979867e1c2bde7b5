// Chrome refuses this shader. The findings trace the cause through a call.
@group(0) @binding(0) var<storage, read_write> pixels: array<f32>;
var<workgroup> row: array<f32, 64>;

fn is_outside(index: u32) -> bool {
    return index >= arrayLength(&pixels);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) lane: u32) {
    if is_outside(id.x) {
        return;
    }
    row[lane] = pixels[id.x];
    workgroupBarrier();
    pixels[id.x] = row[63u - lane];
}
