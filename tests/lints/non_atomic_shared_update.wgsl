struct Stats { count: u32, peak: u32, flags: u32, pair: vec2u }
struct Inputs {
    @builtin(local_invocation_id) local: vec3u,
    @builtin(workgroup_id) group: vec3u,
}

@group(0) @binding(0) var<storage, read_write> stats: Stats;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read_write> hits: atomic<u32>;
@group(0) @binding(3) var<uniform> slot: u32;
var<workgroup> total: u32;
var<workgroup> chosen: u32;

fn record(value: u32) {
    stats.peak = value; // expect: non_atomic_shared_update
}

@compute @workgroup_size(64)
fn racing(@builtin(global_invocation_id) id: vec3u, @builtin(workgroup_id) group: vec3u) {
    stats.count++; // expect: non_atomic_shared_update
    let old = sums[slot];
    sums[slot] = old + 1; // expect: non_atomic_shared_update
    if slot > 0 {
        sums[group.x] = sums[id.x]; // expect: non_atomic_shared_update
    }
    stats.pair = vec2(id.x, 0); // expect: non_atomic_shared_update
    atomicStore(&hits, atomicLoad(&hits) + 1); // expect: non_atomic_shared_update
    total += 1; // expect: non_atomic_shared_update
    record(id.x);
}

@fragment
fn shaded() {
    let count = &stats.count;
    *count = *count + 1; // expect: non_atomic_shared_update
}

fn bump(at: u32) { sums[at] += 1; }
fn reset() { stats.count -= 1; }

fn broadcast(lane: u32) -> u32 {
    if lane == 0 { chosen = lane; }
    return workgroupUniformLoad(&chosen);
}

// These race, but lose no update that all invocations make.
@diagnostic(off, shadelog.storage_race)
@compute @workgroup_size(64)
fn orderly(in: Inputs) {
    let lane = in.local.x;
    sums[lane] += 1;
    bump(lane);
    atomicAdd(&hits, lane);
    sums[atomicAdd(&hits, 1)] = lane;
    atomicStore(&hits, lane);
    stats.count = 0;
    stats.flags |= 1;
    stats.peak = sums[0] + slot;
    sums[1] = sums[2];
    sums[3] = in.group.x + in.local.y;
    sums[4] = broadcast(lane);
    let mixed = vec2(lane, slot);
    sums[5] = mixed.y;
    if lane == 0 { reset(); }
    if lane != 0 { return; }
    stats.count += lane;
}

@compute @workgroup_size(1)
fn alone() {
    stats.count += 1;
}
