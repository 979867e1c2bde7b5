@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    for (var stride = 32u; stride > 0; stride /= 2) {
        workgroupBarrier();
        if lane >= stride {
            break;
        }
    }
}
