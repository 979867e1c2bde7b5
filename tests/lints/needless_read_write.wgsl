struct Counters { hits: atomic<u32> }

@group(0) @binding(0) var<storage, read_write> only_read: array<u32>; // expect: needless_read_write
@group(0) @binding(1) var<storage, read_write> written: u32;
@group(0) @binding(2) var<storage, read_write> through_a_let: u32;
@group(0) @binding(4) var<storage, read_write> counters: Counters;
@group(0) @binding(5) var<storage, read_write> _never_used: u32;
@group(0) @binding(6) var<storage, read> declared_read: u32;

@compute @workgroup_size(1)
fn main() {
    written = only_read[arrayLength(&only_read) - 1] + declared_read;
    let pointer = &through_a_let;
    *pointer = atomicLoad(&counters.hits);
}
