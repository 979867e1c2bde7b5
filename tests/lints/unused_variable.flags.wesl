fn shade(x: f32) -> f32 {
    let fog = x / 2;
    let haze = x / 4; // expect: unused_variable
    @if(FOG) return fog;
    return x;
}
