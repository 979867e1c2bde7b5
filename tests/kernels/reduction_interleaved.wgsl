// Sums neighbours at doubling distances, with a size that the host sets.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
override size: u32 = 64;
var<workgroup> sums: array<u32, size>;

@compute @workgroup_size(size)
fn main(@builtin(local_invocation_index) lane: u32) {
    sums[lane] = data[lane];
    var gap = 1u;
    while gap < size {
        workgroupBarrier();
        if lane % (2u * gap) == 0u {
            sums[lane] = sums[lane] + sums[lane + gap];
        }
        gap *= 2u;
    }
    if lane != 0u {
        return;
    }
    data[0] = sums[0];
}
