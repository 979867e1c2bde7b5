var<private> seed: u32;

fn next() -> u32 {
    seed = seed * 5 + 1;
    return seed;
}

fn stir(state: ptr<private, u32>) {
    *state ^= next();
}

fn peek(a: ptr<private, u32>, b: ptr<private, u32>) -> u32 {
    return *a + *b;
}

fn start() {
    stir(&seed); // expect: invalid_aliasing
    _ = peek(&seed, &seed);
}
