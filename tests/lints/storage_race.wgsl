// Each entry point is one hit or one near miss.
struct Grid { width: u32, height: u32, stride: u32, offset: u32 }
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<uniform> grid: Grid;
@group(0) @binding(3) var<storage, read_write> total: atomic<u32>;

@compute @workgroup_size(64)
fn smooths_in_place(@builtin(global_invocation_id) id: vec3u) {
    data[id.x] = data[id.x] + data[id.x + 1u]; // expect: storage_race
}

@compute @workgroup_size(8, 8)
fn reads_the_next_row(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= grid.width || id.y + 1u >= grid.height { return; }
    let below = data[(id.y + 1u) * grid.width + id.x];
    data[id.y * grid.width + id.x] = below; // expect: storage_race
}

@compute @workgroup_size(64)
fn forgets_the_workgroup(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    data[lane] = group.x; // expect: storage_race
}

@compute @workgroup_size(64)
fn tiles_overlap(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    data[group.x * 32u + lane] = lane; // expect: storage_race
}

@compute @workgroup_size(64)
fn lacks_a_barrier(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let base = group.x * 128u;
    data[base + lane] = lane;
    let mirrored = data[base + 63u - lane]; // expect: storage_race
    data[base + 64u + lane] = mirrored;
}

@compute @workgroup_size(64)
fn counts_keys(@builtin(global_invocation_id) id: vec3u) {
    data[keys[id.x]] += 1u; // expect: storage_race
}

@compute @workgroup_size(64)
fn gathers_in_place(@builtin(global_invocation_id) id: vec3u) {
    let other = data[keys[id.x]];
    data[id.x] = other; // expect: storage_race
}

@compute @workgroup_size(64)
fn clears_too_late(@builtin(global_invocation_id) id: vec3u) {
    if id.x == 0u { atomicStore(&total, 0u); }
    atomicAdd(&total, keys[id.x]); // expect: storage_race
}

// ---- Near misses ----

@compute @workgroup_size(8, 8)
fn own_pixel(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grid.width { data[id.y * grid.width + id.x] += 1u; }
}

@compute @workgroup_size(64)
fn strides_the_dispatch(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    for (var i = id.x; i < arrayLength(&data); i += groups.x * 64u) { data[i] += i; }
}

@compute @workgroup_size(64)
fn has_its_barrier(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    let base = group.x * 128u;
    data[base + lane] = lane;
    storageBarrier();
    data[base + 64u + lane] = data[base + 63u - lane];
}

@compute @workgroup_size(64)
fn one_workgroup(@builtin(local_invocation_index) lane: u32) {
    data[lane] = lane;
}

@compute @workgroup_size(64)
fn counts_atomically(@builtin(global_invocation_id) id: vec3u) {
    atomicAdd(&total, keys[id.x]);
}
