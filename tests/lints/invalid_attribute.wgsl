alias Color = vec3f;

struct Light {
    @align(8) color: Color, // expect: invalid_attribute
    @size(16) range: f32,
}

@id(7) override exposure = 1.0;
@id(7) override gamma = 2.2; // expect: invalid_attribute

@compute
fn cull() {} // expect: invalid_attribute

@fragment
fn paint(@builtin(postion) at: vec4f) {} // expect: invalid_attribute
