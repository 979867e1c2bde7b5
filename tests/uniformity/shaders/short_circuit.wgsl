@fragment
fn main(@location(0) height: f32) -> @location(0) f32 {
    let is_cliff = height > 0 && fwidth(height) > 1;
    return f32(is_cliff);
}
