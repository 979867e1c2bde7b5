fn sync() {
    workgroupBarrier();
}

fn sweep(count: u32) {
    for (var i = 0u; i < count; i++) {
        sync();
    }
}

fn share(index: u32) -> u32 {
    return 100 / (index + 1);
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    sweep(share(lane));
}
