// Turns each sample of the HDR target into a colour. Samples are averaged only afterwards, which
// keeps an edge smooth however bright one side of it is.

fn developed_sample(pixel: vec2u, sample: u32, uv: vec2f) -> vec4f {
    let exposed = with_bloom(light_at(pixel, sample), uv);
    return paint_at(pixel, sample) + vec4f(tone_map(exposed), 0.0);
}

fn texel_at(texel: vec2u, uv: vec2f) -> vec4f {
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        sum += min(developed_sample(vec2u(view.origin) + texel, sample, uv), vec4f(BRIGHTEST));
    }
    return sum / f32(SAMPLES);
}

@fragment
fn fragment_main(in: FullScreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    return developed_sample(vec2u(in.clip.xy), sample, in.uv);
}
