// Blurs a row, with a halo that the edge lanes load.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> row: array<u32, 66>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32, @builtin(global_invocation_id) id: vec3u) {
    row[lane + 1u] = data[id.x + 1u];
    if lane == 0u {
        row[0] = data[id.x];
    } else if lane == 63u {
        row[lane + 2u] = data[id.x + 2u];
    }
    workgroupBarrier();
    data[id.x + 4096u] = row[lane] + row[lane + 1u] + row[lane + 2u];
}
