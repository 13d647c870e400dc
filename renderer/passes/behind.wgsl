// One pixel of what has been drawn so far, over the background.

fn texel_at(pixel: vec2u, uv: vec2f) -> vec4f {
    if any(vec2f(pixel) < view.origin) || any(vec2f(pixel) >= view.origin + view.size) {
        return vec4f(0.0);
    }
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        sum += paint_at(pixel, sample) + vec4f(light_at(pixel, sample), 0.0);
    }
    let drawn = sum / f32(SAMPLES);
    return drawn + view.backdrop * (1.0 - drawn.a);
}
