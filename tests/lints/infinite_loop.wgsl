@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var<storage, read_write> lock: atomic<u32>;
var<workgroup> ready: bool;
var<private> budget: u32;

fn countdown() {
    for (var i = 3u; i >= 0u; i--) { // expect: infinite_loop
        if data[i] == 0 { continue; }
        data[i] = i;
    }
}

fn countdown_with_break() {
    var i = count;
    loop { // expect: infinite_loop
        if i < 0 { break; }
        i--;
    }
}

fn forgotten_step() {
    let end = atomicLoad(&lock);
    var i = 0u;
    while i < min(end, arrayLength(&data)) { // expect: infinite_loop
        data[i] = 0;
    }
}

fn wrong_counter() {
    for (var row = 0u; row < count; row++) {
        for (var column = 0u; column < count; row++) { // expect: infinite_loop
            data[column] = row;
        }
    }
}

fn step_in_a_copy() -> u32 {
    var i = 0u;
    loop { // expect: infinite_loop
        let done = i >= count;
        if done { return i; }
        var i = i;
        i++;
        data[0] = i;
    }
}

fn break_leaves_the_switch() {
    while true { // expect: infinite_loop
        switch data[0] {
            case 0: { break; }
            default: { data[0]--; }
        }
    }
}

fn advance(i: ptr<function, u32>) { *i += 1; }
fn spend() -> bool { budget--; return budget > 0; }

fn ending(p: ptr<function, u32>) {
    for (var i = 3; i >= 0; i--) {}
    for (var i = 3u; i >= 0u; i--) { if i == 0 { break; } }
    for (var i = 3u; i >= 0u && i < 4; i--) {}
    for (var i = 0u; i < count; advance(&i)) {}
    var j = 0u;
    let pointer = &j;
    while j < count { *pointer += 1; }
    while *p < count { advance(p); }
    while spend() {}
    while budget > 0 { _ = spend(); }
    while atomicLoad(&lock) != 0 {}
    while !ready {}
    while data[0] != 0 {}
    while false {}
    loop { break; }
    loop { if count > 0 { break; } else { break; } }
    loop { continuing { break if !false; } }
    loop {
        let next = j + 1;
        j = next;
        continuing { break if next > count; }
    }
    loop {
        if data[0] == 0 { continue; }
        if count > 0 { break; }
    }
    while count > 0 {
        for (var i = 0u; i < count; i++) { if i > 4 { return; } }
    }
}
