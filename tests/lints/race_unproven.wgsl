// Each entry point is one hit or one near miss.
struct Grid { width: u32, stride: u32 }
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<storage> order: array<u32>;
@group(0) @binding(2) var<uniform> grid: Grid;
@group(0) @binding(3) var<storage, read_write> slots: atomic<u32>;

@compute @workgroup_size(8, 8)
fn rows_may_overlap(@builtin(global_invocation_id) id: vec3u) {
    if id.x < grid.width { data[id.y * grid.stride + id.x] = id.x; } // expect: race_unproven
}

@compute @workgroup_size(8, 8)
fn dispatch_may_be_wide(@builtin(global_invocation_id) id: vec3u) {
    data[id.y * 512u + id.x] = id.x; // expect: race_unproven
}

@compute @workgroup_size(64)
fn scatters(@builtin(global_invocation_id) id: vec3u) {
    data[order[id.x]] = id.x; // expect: race_unproven
}

@compute @workgroup_size(64)
fn appends(@builtin(global_invocation_id) id: vec3u) {
    data[atomicAdd(&slots, 1u)] = id.x; // expect: race_unproven
}

@compute @workgroup_size(64)
fn finds_a_key(@builtin(global_invocation_id) id: vec3u) {
    if order[id.x] == grid.width { data[0] = id.x; } // expect: race_unproven
}

@compute @workgroup_size(64)
fn raises_a_flag(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= grid.width { data[0] = 1u; } // expect: race_unproven
}

// ---- Near misses ----

@compute @workgroup_size(8, 8)
fn rows_fit(@builtin(global_invocation_id) id: vec3u) {
    // shadelog: assume(stride >= width)
    if id.x < grid.width { data[id.y * grid.stride + id.x] = id.x; }
}

@compute @workgroup_size(8, 8)
fn dispatch_fits(@builtin(global_invocation_id) id: vec3u) {
    // shadelog: assume(num_workgroups.x <= 64)
    data[id.y * 512u + id.x] = id.x;
}

@compute @workgroup_size(8, 8)
fn ids_fit(@builtin(global_invocation_id) id: vec3u) {
    let pitch = grid.stride * 4u;
    // shadelog: assume(id.x < pitch)
    data[id.y * pitch + id.x] = id.x;
}
