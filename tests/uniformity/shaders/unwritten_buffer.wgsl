@group(0) @binding(0) var<storage, read_write> rounds: u32;

@compute @workgroup_size(64)
fn main() {
    for (var i = 0u; i < rounds; i++) {
        workgroupBarrier();
    }
}
