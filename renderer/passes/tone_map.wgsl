// Turns each sample of the HDR target into a colour. Samples are averaged only afterwards, which
// keeps an edge smooth however bright one side of it is.

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    let pixel = vec2u(view.origin) + texel;
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        let exposed = with_bloom(light_at(pixel, sample), uv);
        sum += min(paint_at(pixel, sample) + vec4f(tone_map(exposed), 0.0), vec4f(BRIGHTEST));
    }
    return sum / f32(SAMPLES);
}
