fn advance(cursor: ptr<function, u32>, step: u32) {
    *cursor += step;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var position = 0u;
    advance(&position, lane);
    if position < 16 {
        workgroupBarrier();
    }
}
