@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> cells: array<u32, 64>;

@compute @workgroup_size(64)
fn storage_only(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    storageBarrier(); // expect: wrong_barrier
    data[lane] = cells[63u - lane] + cells[0];
}

@compute @workgroup_size(64)
fn texture_only(@builtin(local_invocation_index) lane: u32) {
    data[lane] = cells[0];
    textureBarrier(); // expect: wrong_barrier
    cells[lane] = lane;
}

@compute @workgroup_size(64)
fn both(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    storageBarrier();
    workgroupBarrier();
    data[lane] = cells[63u - lane];
}

@compute @workgroup_size(64)
fn nothing_shared(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    storageBarrier();
    data[lane] = cells[lane];
}

@compute @workgroup_size(64)
fn workgroup_only(@builtin(local_invocation_index) lane: u32) {
    data[lane] = lane;
    workgroupBarrier(); // expect: wrong_barrier
    data[64u + lane] = data[63u - lane];
}

@compute @workgroup_size(64)
fn between_rounds(@builtin(local_invocation_index) lane: u32) {
    for (var half = 32u; half > 0u; half /= 2u) {
        if lane < half { data[lane] += data[lane + half]; }
        workgroupBarrier(); // expect: wrong_barrier
    }
}
