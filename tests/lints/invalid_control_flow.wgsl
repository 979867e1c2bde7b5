fn side(x: f32) -> f32 {
    if x < 0 {
        return -1;
    } else if x >= 0 {
        return 1;
    }
} // expect: invalid_control_flow

fn count(odd: bool) {
    var i = 0;
    loop {
        if odd { continue; } // expect: invalid_control_flow
        let step = 2;
        continuing {
            i += step;
            break if i > 9;
        }
    }
}
