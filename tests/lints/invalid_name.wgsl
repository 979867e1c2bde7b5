struct Light {
    type: u32, // expect: invalid_name
    range: f32,
    range: f32, // expect: invalid_name
}

fn names(level: f32) -> f32 {
    let target = 1.0; // expect: invalid_name
    let __hidden = 2.0; // expect: invalid_name
    let level = 3.0; // expect: invalid_name
    {
        let level = target + __hidden;
        let private_ = level;
        let function = private_;
        var<function> copy = function; // expect: invalid_name
        return copy;
    }
}
