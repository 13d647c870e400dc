// Draws a line of ink wherever the depth jumps, and darkens the picture towards its corners.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var depths: texture_depth_multisampled_2d;

const SAMPLES = 4;

// One triangle that covers the frame.
@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

fn depth_at(pixel: vec2i, sample: i32) -> f32 {
    return textureLoad(depths, clamp(pixel, vec2i(0), vec2i(textureDimensions(depths)) - 1), sample);
}

// Across a flat face the depth changes evenly, so it is the mean of its two neighbours.
fn is_edge(pixel: vec2i, reach: vec2i, sample: i32) -> bool {
    let here = depth_at(pixel, sample);
    let mean = (depth_at(pixel - reach, sample) + depth_at(pixel + reach, sample)) / 2.0;
    return abs(here - mean) > 0.01 * max(here, mean);
}

@fragment
fn fragment_main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(at.xy);
    var ink = 0.0;
    for (var sample = 0; sample < SAMPLES; sample++) {
        ink += f32(is_edge(pixel, vec2i(2, 0), sample) || is_edge(pixel, vec2i(0, 2), sample));
    }
    let from_center = at.xy / vec2f(textureDimensions(picture)) - 0.5;
    let vignette = 1.0 - dot(from_center, from_center);
    return vec4f(textureLoad(picture, pixel, 0).rgb * vignette * (1.0 - ink / SAMPLES), 1.0);
}
