@group(0) @binding(0) var<storage> cells: array<u32>;

fn guards(i: u32, id: vec2u) {
    _ = select(0, cells[i - 1], i > 0); // expect: select_as_guard
    let outside = id.x >= arrayLength(&cells);
    _ = select(cells[id.x] * 2, 0, outside); // expect: select_as_guard
}

fn choices(i: u32, j: u32, id: vec2u) {
    _ = select(0, cells[j], i > 0);
    _ = select(0, cells[id.y], id.x > 0);
    _ = select(0, cells[min(i, 7)], i < 8);
    _ = select(0, cells[i], cells[i] > 4);
    _ = select(0, cells[i], i % 2 == 0);
    _ = cells[select(0, i, i < 8)];
}
