var<workgroup> total: u32;

fn add(to: ptr<workgroup, u32>, amount: u32) {
    *to += amount; // expect: non_atomic_shared_update
}

@compute @workgroup_size(64)
fn main() { add(&total, 1); }
