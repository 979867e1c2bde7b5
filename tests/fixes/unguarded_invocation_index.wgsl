@group(0) @binding(0) var<storage, read_write> results: array<u32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(64)
fn plain(@builtin(global_invocation_id) id: vec3u) {
    results[id.x * 2] = 0; // expect: unguarded_invocation_index
    results[id.x * 2 + 1] = 1;
}

@compute @workgroup_size(64)
fn signed_through_pointer(@builtin(global_invocation_id) id: vec3u) {
    let all = &results;
    all[i32(id.x)] = 0; // expect: unguarded_invocation_index
}

@compute @workgroup_size(64)
fn in_declaration(@builtin(global_invocation_id) id: vec3u) {
    let old = atomicAdd(&counts[id.x], 1); // expect: unguarded_invocation_index
    results[id.x] = old;
}
