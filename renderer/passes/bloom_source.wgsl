// The first level of the bloom: the view's light at half its size.

// Every level gets this weight in alpha, so their sum can be made a mean. It cannot overflow.
const LEVEL_WEIGHT = 1.0 / 16.0;

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    let first = 2u * texel;
    var sum = vec3f(0.0);
    for (var nth = 0u; nth < 4u * SAMPLES; nth++) {
        let pixel = min(first + vec2u(nth & 1u, (nth >> 1u) & 1u), vec2u(view.size) - 1u);
        sum += light_at(vec2u(view.origin) + pixel, nth >> 2u);
    }
    return vec4f(sum / f32(4u * SAMPLES), 1.0) * LEVEL_WEIGHT;
}
