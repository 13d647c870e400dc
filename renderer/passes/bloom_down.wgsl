// A level of the bloom is the one above it, blurred.

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    return blurred(uv);
}
