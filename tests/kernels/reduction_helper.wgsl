// A reduction behind a pointer, run twice, over a count that comes from the host.
@group(0) @binding(0) var<storage, read_write> data: array<u32>;
@group(0) @binding(1) var<uniform> count: u32;
var<workgroup> scratch: array<u32, 64>;

fn largest(cells: ptr<workgroup, array<u32, 64>>, lane: u32, own: u32) -> u32 {
    (*cells)[lane] = own;
    workgroupBarrier();
    var half = count / 2u;
    loop {
        if lane < half {
            (*cells)[lane] = max((*cells)[lane], (*cells)[lane + half]);
        }
        workgroupBarrier();
        continuing {
            half /= 2u;
            break if half == 0u;
        }
    }
    let result = (*cells)[0];
    workgroupBarrier();
    return result;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) lane: u32) {
    data[lane] = largest(&scratch, lane, data[lane]) - largest(&scratch, lane, ~data[lane]);
}
