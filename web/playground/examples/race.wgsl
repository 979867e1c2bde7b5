// Reverses a tile. Every browser compiles it, and its result is a matter of luck.
@group(0) @binding(0) var<storage, read> source: array<f32, 64>;
@group(0) @binding(1) var<storage, read_write> reversed: array<f32>;
var<workgroup> tile: array<f32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u,
        @builtin(local_invocation_index) lane: u32) {
    tile[lane] = source[lane];
    let mirrored = tile[63u - lane];
    if id.x < arrayLength(&reversed) {
        reversed[id.x] = mirrored;
    }
}
