@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    for (var round = 0u; round < 4; round++) {
        if lane % 4 != round {
            continue;
        }
        storageBarrier();
    }
}
