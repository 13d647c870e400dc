// Blurs one level of the bloom into its neighbour, with a tent of three by three taps.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

fn blurred(uv: vec2f) -> vec4f {
    let texel = 1.0 / vec2f(textureDimensions(source));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(vec2i(tap % 3, tap / 3) - 1);
        let weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y));
        sum += textureSampleLevel(source, bilinear, uv + offset * texel, 0.0) * weight;
    }
    return sum / 16.0;
}
