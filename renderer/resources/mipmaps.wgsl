// Draws one mip level from the level above. The formats decode and encode sRGB.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@fragment
fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}
