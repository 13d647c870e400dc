// Keeps fences and the fine edges of leaves, whose filtered alpha is below the cutoff everywhere.
// Where the image has only solid and clear texels, that alpha is the share of solid ones, so the
// same share of pixels is drawn.

fn sample_cut_out(image: texture_2d<f32>, filtering: sampler, uv: vec2f) -> vec4f {
    let texel = textureSample(image, filtering, uv);
    let size = textureDimensions(image);
    // Loaded, because lavapipe filters whatever an anisotropic sampler reads. Outside the first
    // repeat, a sampler that mirrors or clamps shows another texel, so there this is only a hint.
    let finest = textureLoad(image, min(vec2u(fract(uv) * vec2f(size)), size - 1u), 0).a;

    // The pattern lies on the surface in cells of about a pixel, so it moves with it, and differs
    // from that of the layer behind.
    let pixel = max(abs(dpdxCoarse(uv)), abs(dpdyCoarse(uv)));
    let cell = floor(uv / exp2(round(log2(max(pixel, vec2f(1e-9))))));
    let pattern = fract(0.5 + dot(cell % 1024.0, vec2f(0.7548777, 0.5698403)));
    // The range leaves out the noise in a clear or a solid area.
    let share = step(mix(0.03, 0.97, pattern), texel.a);

    // One texel is a fair sample too, and keeps clean an edge that the pixels resolve.
    let change = fwidthCoarse(texel.a);
    let is_edge = change > 0.3 && all(uv == fract(uv));
    let is_small = any(pixel * vec2f(size) > vec2f(1.5));
    let is_mixed = (finest < 0.1 || finest > 0.9) && abs(finest - texel.a) > 0.02;
    return vec4f(texel.rgb, select(texel.a, select(share, finest, is_edge), is_small && is_mixed));
}
