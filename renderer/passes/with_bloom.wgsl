// Replaces a share of a pixel's light with the blurred light of its surroundings.

@group(2) @binding(0) var bloom: texture_2d<f32>;
@group(2) @binding(1) var bilinear: sampler;

fn with_bloom(exposed: vec3f, uv: vec2f) -> vec3f {
    // The bloom of a view with an odd size reaches one pixel past it.
    let covered = view.size / vec2f(2u * textureDimensions(bloom));
    let spread = textureSampleLevel(bloom, bilinear, uv * covered, 0.0);
    return mix(exposed, spread.rgb / spread.a, view.bloom);
}
