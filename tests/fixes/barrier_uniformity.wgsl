@group(0) @binding(0) var<storage, read_write> results: array<u32>;
@group(0) @binding(1) var<storage, read_write> enabled: u32;
var<workgroup> cells: array<u32, 64>;
var<workgroup> size: vec2u;

@compute @workgroup_size(64)
fn bound_in_workgroup_memory() {
    for (var round = 0u; round < size.x + cells[0]; round++) {
        storageBarrier(); // expect: barrier_uniformity
    }
}

@compute @workgroup_size(64)
fn test_of_a_buffer() {
    if enabled != 0 {
        storageBarrier(); // expect: barrier_uniformity
    }
}

@compute @workgroup_size(64)
fn early_return(@builtin(local_invocation_index) lane: u32) {
    if lane >= arrayLength(&results) {
        return;
    }
    let own = results[lane];
    if own == 0 { return; }
    cells[lane] = own;
    results[lane] = 0;
    var step = 32u;
    loop {
        workgroupBarrier(); // expect: barrier_uniformity
        if step == 0 { break; }
        if lane < step {
            cells[lane] += cells[lane + step];
        }
        step /= 2;
    }
    let sum = cells[0];
    results[lane] = sum;
}

@compute @workgroup_size(64)
fn work_before_return(@builtin(local_invocation_index) lane: u32) {
    if lane > 40 {
        results[lane] = 0;
        return;
    }
    storageBarrier(); // expect: barrier_uniformity
}

@compute @workgroup_size(64)
fn in_branch(@builtin(local_invocation_index) lane: u32) {
    if lane < 32 {
        cells[lane] = lane;
        workgroupBarrier(); // expect: barrier_uniformity
        results[lane] = cells[31 - lane];
    }
}

var<workgroup> tickets: atomic<u32>;

@compute @workgroup_size(64)
fn effect_in_declaration(@builtin(local_invocation_index) lane: u32) {
    if lane > 40 { return; }
    let ticket = atomicAdd(&tickets, 1);
    storageBarrier(); // expect: barrier_uniformity
    results[ticket] = lane;
}
