@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var passes = 1;
    if lane == 0 {
        passes = 2;
    }
    switch passes {
        case 2 { workgroupBarrier(); }
        default {}
    }
}
