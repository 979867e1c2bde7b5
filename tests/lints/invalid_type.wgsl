alias Whole = mat2x2<i32>; // expect: invalid_type
alias Wide = vec3<f32, 2>; // expect: invalid_type
alias Images = array<texture_2d<f32>, 2>; // expect: invalid_type
alias None = array<f32, 4 - 4>; // expect: invalid_type
alias Half = array<f32, 2.0>; // expect: invalid_type
alias Output = texture_storage_2d<rgba8unrom, write>; // expect: invalid_type
alias Rows = array<array<vec4f, 2u>>;
