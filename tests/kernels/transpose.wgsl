// Transposes a tile that has more rows than the workgroup.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> tile: array<array<u32, 33>, 32>;

struct Ids {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) local: vec3u,
}

@compute @workgroup_size(32, 8)
fn main(ids: Ids) {
    let at = vec2i(ids.local.xy);
    for (var row = 0; row < 32; row += 8) {
        tile[at.y + row][at.x] = data[(at.y + row) * 32 + at.x];
    }
    workgroupBarrier();
    for (var row = 0; row < 32; row += 8) {
        data[1024 + (at.y + row) * 32 + at.x] = tile[at.x][at.y + row];
    }
}
