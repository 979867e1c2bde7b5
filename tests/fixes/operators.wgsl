fn f(a: u32, b: u32, p: bool, q: bool) {
    _ = a * 31 ^ b; // expect: invalid_syntax
    _ = a << 2 + b; // expect: invalid_syntax
    _ = a | b & 1 ^ a >> 3; // expect: invalid_syntax
    _ = p || q && a < b; // expect: invalid_syntax
    _ = a < b == p; // expect: invalid_syntax
}
