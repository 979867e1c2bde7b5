@group(0) @binding(0) var<uniform> mode: u32;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    switch mode {
        default {}
    }
    let parity = lane % 2;
    switch parity { // expect: divergent_switch
        default {}
    }
}
