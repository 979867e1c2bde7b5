// An inclusive prefix sum, in place.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> sums: array<u32, 128>;

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) lane: u32) {
    sums[lane] = data[lane];
    for (var gap = 1u; gap < 128u; gap <<= 1u) {
        workgroupBarrier();
        var before = 0u;
        if lane >= gap {
            before = sums[lane - gap];
        }
        workgroupBarrier();
        sums[lane] += before;
    }
    data[lane] = sums[lane];
}
