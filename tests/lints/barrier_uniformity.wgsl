@group(0) @binding(0) var<uniform> rounds: u32;
var<workgroup> count: u32;

fn synchronize() {
    workgroupBarrier(); // expect: barrier_uniformity
}

@compute @workgroup_size(64)
fn after_a_return(@builtin(local_invocation_index) lane: u32) {
    if lane >= rounds { return; }
    synchronize();
}

@compute @workgroup_size(64)
fn bound_in_workgroup_memory() {
    for (var i = 0u; i < count; i++) {
        storageBarrier(); // expect: barrier_uniformity
    }
}

@compute @workgroup_size(64)
fn together(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u) {
    if lane == 0 { count = rounds; }
    let bound = workgroupUniformLoad(&count);
    for (var i = group.x; i < bound; i++) { workgroupBarrier(); }
}
