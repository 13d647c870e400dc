// Joins the samples of neighbours that lie on one surface: (2 RADIUS + 1)² of them, STRIDE apart.

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var noisy: texture_2d<f32>;
@group(2) @binding(0) var<uniform> lighting: Lighting;

fn noisy_at(texel: vec2i) -> vec4f {
    return textureLoad(noisy, clamp(texel, vec2i(0), vec2i(textureDimensions(noisy)) - 1), 0);
}

// A texel's three sums are followed by its depth.
fn depth_at(texel: vec2i) -> f32 {
    return noisy_at(texel).w;
}

// The change of depth along an axis, on the side where there is no edge.
fn slope_at(texel: vec2i, depth: f32, axis: vec2i) -> f32 {
    let after = depth_at(texel + axis) - depth;
    let before = depth - depth_at(texel - axis);
    let least = select(before, after, abs(after) < abs(before));
    return select(0.0, least, abs(least) < 1e29);
}

fn texel_at(place: vec2u, uv: vec2f) -> vec4f {
    let texel = vec2i(place);
    let depth = depth_at(texel);
    if depth > 1e29 {
        return vec4f(0.0, 0.0, 0.0, depth);
    }
    let slope = vec2f(slope_at(texel, depth, vec2i(1, 0)), slope_at(texel, depth, vec2i(0, 1)));
    let height = f32(textureDimensions(noisy).y);
    let texel_metres = 2.0 * lighting.half_size.y / height * select(depth, 1.0, view.orthographic != 0.0);
    let tolerance = 4.0 * texel_metres + length(slope);
    const TAPS = 2 * RADIUS + 1;
    var sum = vec4f(0.0);
    for (var tap = 0; tap < TAPS * TAPS; tap++) {
        let offset = (vec2i(tap % TAPS, tap / TAPS) - RADIUS) * STRIDE;
        let found = noisy_at(texel + offset);
        let found_depth = found.w;
        let miss = abs(found_depth - depth - dot(slope, vec2f(offset))) / tolerance;
        // The search's pattern repeats after four texels, so the ends count half.
        let ends = select(vec2f(1.0), vec2f(0.5), abs(offset) == vec2i(RADIUS * STRIDE));
        sum += vec4f(found.xyz, 1.0) * ends.x * ends.y * saturate(2.0 - 2.0 * miss);
    }
    return vec4f(sum.xyz / sum.w, depth);
}
