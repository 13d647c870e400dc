// Draws one mip level from the level above. The formats decode and encode sRGB. halve.ts does the
// same on the CPU.

@group(0) @binding(0) var larger: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@fragment
fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    return textureSampleLevel(larger, bilinear, in.uv, 0.0);
}

// A texel's colour times its alpha. The image is taken to repeat.
fn showing(at: vec2i) -> vec4f {
    let size = textureDimensions(larger);
    let texel = textureLoad(larger, vec2u(at + 2 * vec2i(size)) % size, 0);
    return vec4f(texel.rgb * texel.a, texel.a);
}

// Weights colours by their alpha.
@fragment
fn fragment_by_alpha(in: FullScreen) -> @location(0) vec4f {
    let plain = textureSampleLevel(larger, bilinear, in.uv, 0.0);
    let place = in.uv * vec2f(textureDimensions(larger)) - 0.5;
    let corner = vec2i(floor(place));
    let share = fract(place);
    var sum = mix(
        mix(showing(corner), showing(corner + vec2i(1, 0)), share.x),
        mix(showing(corner + vec2i(0, 1)), showing(corner + vec2i(1, 1)), share.x),
        share.y,
    );
    // A transparent texel takes the colour of its visible neighbours, since filtering will mix them.
    if sum.a == 0.0 {
        for (var i = 0; i < 36; i++) {
            sum += showing(corner + vec2i(i % 6, i / 6) - 2);
        }
    }
    return vec4f(select(plain.rgb, sum.rgb / sum.a, sum.a > 0.0), plain.a);
}
