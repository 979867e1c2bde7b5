struct Table { entries: array<u32, 100000> }

@group(0) @binding(0) var<storage> table: Table;

fn look_up(i: u32) -> u32 {
    let copy = table; // expect: invalid_size
    return copy.entries[i] + table.entries[i];
}
