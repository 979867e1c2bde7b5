// Blurs a row of pixels. wgpu runs this shader, and Chrome refuses it.
@group(0) @binding(0) var<storage, read_write> pixels: array<f32>;
var<workgroup> row: array<f32, 65>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&pixels) {
        return;
    }
    row[id.x % 64u] = pixels[id.x];
    workgroupBarrier();
    pixels[id.x] = (row[id.x % 64u] + row[id.x % 64u + 1u]) / 2.0;
}
