#version 450
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;

struct Inputs { vec2 uv; int material; };

vec4 shade(Inputs given) {
    vec4 sum = vec4(0);
    if (given.material == 1) {
        sum += texture(tex, given.uv); // peer: the member is flat
    }
    if (given.uv.x > 0.5) {
        sum += texture(tex, given.uv * 2); // expect: derivative_uniformity
    }
    return sum;
}

void main() {
    color = shade(Inputs(uv, material));
}
