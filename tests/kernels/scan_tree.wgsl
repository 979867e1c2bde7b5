// An exclusive prefix sum: up a tree, and down again. Each invocation has two elements.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
const N = 128u;
var<workgroup> tree: array<u32, N>;

@compute @workgroup_size(N / 2)
fn main(@builtin(local_invocation_index) lane: u32) {
    tree[lane] = data[lane];
    tree[lane + N / 2u] = data[lane + N / 2u];
    var span = 1u;
    for (var busy = N >> 1u; busy > 0u; busy >>= 1u) {
        workgroupBarrier();
        if lane < busy {
            tree[span * (2u * lane + 2u) - 1u] += tree[span * (2u * lane + 1u) - 1u];
        }
        span *= 2u;
    }
    if lane == 0u {
        tree[N - 1u] = 0u;
    }
    for (var busy = 1u; busy < N; busy *= 2u) {
        span >>= 1u;
        workgroupBarrier();
        if lane < busy {
            let left = span * (2u * lane + 1u) - 1u;
            let right = left + span;
            let moved = tree[left];
            tree[left] = tree[right];
            tree[right] += moved;
        }
    }
    workgroupBarrier();
    data[lane] = tree[lane];
    data[lane + N / 2u] = tree[lane + N / 2u];
}
