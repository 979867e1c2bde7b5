@group(0) @binding(0) var<storage, read_write> queue: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    queue[lane + 1] = lane;
    if queue[0] > 0 {
        storageBarrier();
    }
}
