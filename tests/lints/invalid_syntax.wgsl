struct Empty {} // expect: invalid_syntax

enable f16; // expect: invalid_syntax

@align(16) // expect: invalid_syntax
struct Pair { a: u32, b: u32 }

fn mixed(a: u32, b: u32, on: bool) {
    _ = a + b ^ 1; // expect: invalid_syntax
    _ = a << 2 * b; // expect: invalid_syntax
    _ = on && a > b || a == 0; // expect: invalid_syntax
    _ = (a + b) ^ 1 ^ b;
    _ = a << 2 < b * 3 + 1 && on && !on;
}
