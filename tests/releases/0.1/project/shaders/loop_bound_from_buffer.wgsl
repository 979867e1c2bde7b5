@group(0) @binding(0) var<storage> counts: array<u32>;

fn doubled(n: u32) -> u32 {
    return 2 * n;
}

fn unbounded(rounds: u32) {
    for (var i = 0u; i < rounds; i++) {} // expect: loop_bound_from_buffer
}

fn bounded(rounds: u32) {
    for (var i = 0u; i < 64; i++) {
        if i == rounds { break; }
    }
}

@compute @workgroup_size(1)
fn main() {
    let rounds = doubled(counts[0]);
    unbounded(rounds);
    bounded(rounds);
}
