// Multiplies square matrices a tile at a time.
struct Shape { width: u32 }
@group(0) @binding(0) var<storage> a: array<f32>;
@group(0) @binding(1) var<storage> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> product: array<f32>;
@group(0) @binding(3) var<uniform> shape: Shape;
const TILE = 16u;
var<workgroup> tile_a: array<array<f32, TILE>, TILE>;
var<workgroup> tile_b: array<f32, TILE * TILE>;

fn flat(row: u32, column: u32) -> u32 {
    return row * TILE + column;
}

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(local_invocation_id) local: vec3u, @builtin(global_invocation_id) global: vec3u) {
    var sum = 0.0;
    for (var tile = 0u; tile < (shape.width + TILE - 1u) / TILE; tile++) {
        tile_a[local.y][local.x] = a[global.y * shape.width + tile * TILE + local.x];
        tile_b[flat(local.y, local.x)] = b[(tile * TILE + local.y) * shape.width + global.x];
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) {
            sum += tile_a[local.y][k] * tile_b[flat(k, local.x)];
        }
        workgroupBarrier();
    }
    product[global.y * shape.width + global.x] = sum;
}
