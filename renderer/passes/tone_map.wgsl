// Turns one sample of the HDR target into a colour. Samples are averaged only afterwards, which
// keeps an edge smooth however bright one side of it is.

@fragment
fn fragment_main(in: FullScreen, @builtin(sample_index) sample: u32) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy);
    let exposed = with_bloom(light_at(pixel, sample), in.uv);
    return paint_at(pixel, sample) + vec4f(tone_map(exposed), 0.0);
}
