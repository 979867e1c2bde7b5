// Each entry point is one hit or one near miss.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<uniform> setting: u32;

struct Pair { low: u32, high: u32 }
var<workgroup> cells: array<u32, 128>;
var<workgroup> pair: Pair;
var<workgroup> single: u32;
var<workgroup> counts: array<atomic<u32>, 64>;
var<private> own_id: u32;

fn put(slot: u32, value: u32) { cells[slot] = value; }
fn take(slot: u32) -> u32 {
    return cells[slot]; // expect: workgroup_race
}
fn wait() { workgroupBarrier(); }

@compute @workgroup_size(64)
fn read_after_write(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    data[lane] = cells[(lane + 1u) % 64u]; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn write_after_read(@builtin(local_invocation_index) lane: u32) {
    let first = cells[0];
    if first > 3u {
        cells[lane] = first; // expect: workgroup_race
    }
}

@compute @workgroup_size(64)
fn in_one_statement(@builtin(local_invocation_index) lane: u32) {
    cells[lane] += cells[lane + 1u]; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn broadcast(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u { single = data[0]; }
    data[lane] = single; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn across_arms(@builtin(local_invocation_index) lane: u32) {
    if lane < 32u {
        cells[lane] = 1u;
    } else {
        data[lane] = cells[lane - 32u]; // expect: workgroup_race
    }
}

@compute @workgroup_size(64)
fn past_a_return(@builtin(local_invocation_index) lane: u32) {
    if lane == 5u {
        single = 1u;
        return;
    }
    data[lane] = single; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn through_calls(@builtin(local_invocation_index) lane: u32) {
    put(lane, 1u);
    data[lane] = take(63u - lane);
}

@compute @workgroup_size(64)
fn round_a_loop(@builtin(local_invocation_index) lane: u32) {
    for (var i = 0u; i < setting; i++) {
        cells[lane] = i; // expect: workgroup_race
        workgroupBarrier();
        data[lane] += cells[0];
    }
}

@compute @workgroup_size(64)
fn barrier_on_one_path(@builtin(local_invocation_index) lane: u32) {
    let own = &cells[lane];
    *own = lane;
    if setting == 1u { workgroupBarrier(); }
    data[lane] = cells[data[lane]]; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn two_to_a_slot(@builtin(local_invocation_index) lane: u32) {
    cells[lane / 2u] = lane; // expect: workgroup_race
}

@compute @workgroup_size(64)
fn cleared_too_late(@builtin(local_invocation_index) lane: u32) {
    atomicStore(&counts[lane], 0u);
    atomicAdd(&counts[data[lane]], 1u); // expect: workgroup_race
}

@compute @workgroup_size(64)
fn whole_and_member(@builtin(local_invocation_index) lane: u32) {
    if lane == 0u { pair.low = 1u; }
    let copy = pair; // expect: workgroup_race
    data[lane] = copy.high;
}

// ---- Near misses ----

@compute @workgroup_size(8, 8)
fn own_slot(@builtin(local_invocation_index) lane: u32, @builtin(local_invocation_id) id: vec3u) {
    put(lane, 1u);
    data[lane] = cells[id.y * 8u + id.x];
}

@compute @workgroup_size(64)
fn apart(@builtin(local_invocation_index) lane: u32) {
    cells[2u * lane] = 1u;
    data[lane] = cells[2u * ((lane + 1u) % 64u) + 1u];
    if lane == 0u { pair.low = 1u; }
    data[lane] = pair.high;
}

@compute @workgroup_size(64)
fn one_lane(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    if lane == 7u { single = cells[7]; }
    if lane == 7u && single > 0u { data[0] = single; }
}

@compute @workgroup_size(1)
fn alone() {
    cells[0] = 1u;
    data[0] = cells[data[0]];
}

@compute @workgroup_size(64)
fn waits_elsewhere(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    wait();
    if lane == 0u { single = cells[63]; }
    data[lane] = workgroupUniformLoad(&single);
    cells[lane] = 0u;
}

@compute @workgroup_size(64)
fn loop_always_runs(@builtin(local_invocation_index) lane: u32) {
    cells[lane] = lane;
    for (var i = 0u; i < 4u; i++) {
        if i != 0u { data[lane] += cells[i]; }
        workgroupBarrier();
    }
    data[lane] += cells[0];
}

@compute @workgroup_size(64)
fn scatter_and_count(@builtin(local_invocation_index) lane: u32) {
    let slot = atomicAdd(&counts[0], 1u);
    atomicMax(&counts[data[lane]], lane);
    cells[slot] = lane;
    data[lane] = cells[slot];
}

@compute @workgroup_size(64)
fn uniform_arms(@builtin(local_invocation_index) lane: u32) {
    if setting == 0u { cells[lane] = 1u; } else { data[lane] = cells[0]; }
}

@compute @workgroup_size(64)
fn id_in_private(@builtin(local_invocation_index) lane: u32) {
    own_id = lane;
    if own_id < 32u { cells[own_id] += cells[own_id + 32u]; }
}

@compute @workgroup_size(8, 8)
fn corners_gather(@builtin(local_invocation_id) id: vec3u) {
    let slot = id.y * 8u + id.x;
    if all(id.xy % 2u == vec2u()) { data[slot] = cells[slot + 1u] + cells[slot + 8u]; }
    if !any(id.xy % 2u != vec2u()) { cells[slot] = slot; }
}

@compute @workgroup_size(64)
fn test_not_understood(@builtin(local_invocation_index) lane: u32) {
    if countTrailingZeros(lane) > 0u { cells[lane] += cells[lane + 1u]; }
}

@compute @workgroup_size(64)
fn has_a_better_name(@builtin(local_invocation_index) lane: u32) {
    single = single + lane; // expect: non_atomic_shared_update
}
