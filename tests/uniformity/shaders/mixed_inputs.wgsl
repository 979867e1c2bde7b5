struct Ids {
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

@compute @workgroup_size(64)
fn main(ids: Ids) {
    if ids.group.x == 0 {
        workgroupBarrier();
    }
}
