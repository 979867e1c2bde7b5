// Each entry point is one hit or one near miss.
@group(0) @binding(0) var<storage, read_write> flags: array<atomic<u32>>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;
@group(0) @binding(2) var<storage, read_write> result: array<u32>;

@compute @workgroup_size(1)
fn looks_back(@builtin(workgroup_id) group: vec3u) {
    var sum = 0u;
    var at = group.x;
    while at > 0u { // expect: cross_workgroup_wait
        let flag = atomicLoad(&flags[at - 1u]);
        if flag != 0u {
            sum += flag;
            at--;
        }
    }
    atomicStore(&flags[group.x], sum + 1u);
}

@compute @workgroup_size(64)
fn meets_the_others(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    if id.x % 64u == 0u {
        atomicAdd(&total, 1u);
        while atomicLoad(&total) < groups.x {} // expect: cross_workgroup_wait
    }
}

@compute @workgroup_size(64)
fn reads_the_total(@builtin(global_invocation_id) id: vec3u) {
    atomicAdd(&total, id.x);
    storageBarrier(); // expect: cross_workgroup_wait
    result[id.x] = atomicLoad(&total);
}

// ---- Near misses ----

@compute @workgroup_size(1)
fn gives_up(@builtin(workgroup_id) group: vec3u) {
    for (var tries = 0u; tries < 8u; tries++) {
        if atomicLoad(&flags[group.x + 1u]) != 0u { break; }
    }
    atomicStore(&flags[group.x], 1u);
}

@compute @workgroup_size(64)
fn tries_again(@builtin(global_invocation_id) id: vec3u) {
    loop {
        let old = atomicLoad(&total);
        if atomicCompareExchangeWeak(&total, old, old * 3u + id.x).exchanged { break; }
    }
}

@compute @workgroup_size(64)
fn takes_jobs(@builtin(global_invocation_id) id: vec3u) {
    while atomicAdd(&total, 1u) < 1000u { result[id.x] += 1u; }
}

@compute @workgroup_size(64)
fn reads_its_own_count(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    atomicAdd(&flags[group.x], lane);
    storageBarrier();
    if lane == 0u { result[group.x] = atomicLoad(&flags[group.x]); }
}

@compute @workgroup_size(64)
fn one_workgroup(@builtin(local_invocation_index) lane: u32) {
    atomicAdd(&total, lane);
    storageBarrier();
    result[lane] = atomicLoad(&total);
}
