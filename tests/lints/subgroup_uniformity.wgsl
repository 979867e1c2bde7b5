enable subgroups;

@compute @workgroup_size(64)
fn apart(@builtin(local_invocation_index) lane: u32) {
    if lane < 8 {
        _ = subgroupAdd(lane); // expect: subgroup_uniformity
    }
    _ = subgroupShuffleUp(lane, lane); // expect: subgroup_uniformity
}

@compute @workgroup_size(64)
fn together(@builtin(local_invocation_index) lane: u32) {
    _ = subgroupAdd(select(0, lane, lane < 8));
    _ = subgroupShuffleUp(lane, 1);
}
