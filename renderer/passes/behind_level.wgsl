// One mip level of what is behind glass, from the level above.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    return textureSampleLevel(larger, bilinear, uv, 0.0);
}
