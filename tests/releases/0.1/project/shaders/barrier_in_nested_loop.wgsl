@compute @workgroup_size(64)
fn main() {
    for (var round = 0; round < 4; round++) {
        workgroupBarrier();
        var stride = 32;
        while stride > 0 {
            workgroupBarrier(); // expect: barrier_in_nested_loop
            stride /= 2;
        }
    }
    storageBarrier();
}
