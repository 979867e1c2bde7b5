enable subgroups;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    _ = subgroupShuffleXor(1u, lane); // expect: subgroup_uniformity
    if lane < 48 { _ = subgroupAdd(lane); } // expect: subgroup_uniformity
}
