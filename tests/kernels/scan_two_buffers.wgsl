// An inclusive prefix sum that reads one buffer and writes the other.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> sums: array<array<u32, 64>, 2>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    var old = 0u;
    sums[old][lane] = data[lane];
    workgroupBarrier();
    for (var gap = 1u; gap < 64u; gap *= 2u) {
        let next = 1u - old;
        if lane >= gap {
            sums[next][lane] = sums[old][lane] + sums[old][lane - gap];
        } else {
            sums[next][lane] = sums[old][lane];
        }
        workgroupBarrier();
        old = next;
    }
    data[lane] = sums[old][lane];
}
