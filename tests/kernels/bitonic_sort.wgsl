// Sorts by compare and swap, with the lower lane of each pair doing the work.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
var<workgroup> keys: array<u32, 64>;

fn order(low: u32, high: u32, rising: bool) {
    if (keys[low] > keys[high]) == rising {
        let moved = keys[low];
        keys[low] = keys[high];
        keys[high] = moved;
    }
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    keys[lane] = data[lane];
    workgroupBarrier();
    for (var run = 2u; run <= 64u; run <<= 1u) {
        for (var gap = run >> 1u; gap > 0u; gap >>= 1u) {
            let partner = lane ^ gap;
            if partner > lane {
                order(lane, partner, (lane & run) == 0u);
            }
            workgroupBarrier();
        }
    }
    data[lane] = keys[lane];
}
