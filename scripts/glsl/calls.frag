#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D tex;
layout(binding = 1) uniform Params { int count; float cutoff; } params;

vec4 fetch(vec2 at) {
    return texture(tex, at); // expect: derivative_uniformity
}

vec4 fetch_if(bool wanted, vec2 at) {
    if (wanted) {
        return texture(tex, at * 2);
    }
    return vec4(0);
}

void split(vec2 both, out float first) {
    first = both.x;
}

void main() {
    color = fetch_if(params.count > 0, uv);
    float side;
    split(vec2(params.cutoff), side);
    if (side > 0.5) {
        color += texture(tex, uv * 3); // peer: the variable holds a uniform value
    }
    split(uv, side);
    if (side > 0.5) {
        color += fetch(uv);
    }
}
