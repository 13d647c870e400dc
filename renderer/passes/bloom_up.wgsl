// Adds the sum of all coarser levels to one level.

@group(1) @binding(0) var level: texture_2d<f32>;

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    return textureLoad(level, texel, 0) + blurred(uv);
}
