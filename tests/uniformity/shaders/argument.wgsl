enable subgroups;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    let distance = lane % 4;
    _ = subgroupShuffleUp(lane, distance);
}
