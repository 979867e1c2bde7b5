var<workgroup> pending: u32;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    if lane == 0 {
        pending = 3;
    }
    workgroupBarrier();
    if pending > 0 {
        workgroupBarrier();
    }
}
