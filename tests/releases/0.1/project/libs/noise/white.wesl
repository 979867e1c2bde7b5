fn hash(x: f32) -> f32 {
    return fract(sin(x) * 43758.5);
}
