@group(1) @binding(0) var<storage, read_write> flat: array<u32>;

@compute @workgroup_size(8, 8)
fn by_index(@builtin(global_invocation_index) i: u32) {
    flat[i] = 1; // expect: unguarded_invocation_index
}

@compute @workgroup_size(8, 8)
fn by_tested_index(@builtin(global_invocation_index) i: u32) {
    if i < arrayLength(&flat) {
        flat[i] = 1;
    }
}
