var<private> x: i32;

fn after_return() {
    return;
    x = 1; // expect: unreachable_code
    if x > 0 { return; x = 2; }
    return;
    x = 3;
}

fn after_branches() -> i32 {
    if x > 0 { return 1; } else if x < 0 { return -1; } else { return 0; }
    return 2; // expect: unreachable_code
}

fn after_jumps() {
    while x > 0 {
        if x == 1 {
            break;
            x = 0; // expect: unreachable_code
        }
        x--;
        continue;
        x--; // expect: unreachable_code
    }
    loop { if x > 0 { return; } x++; }
    x = 0; // expect: unreachable_code
}

fn reached() {
    if x > 0 { return; }
    if x < 0 { discard; x = 1; }
    if false { x = 2; }
    switch x { case 0: { return; } default: { break; } }
    loop { if x > 0 { break; } x++; continue; continuing { x++; } }
    for (; x > 0;) { return; }
    x = 3;
}
