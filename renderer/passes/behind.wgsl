// One pixel of what has been drawn so far, over the background.

@fragment
fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    let pixel = vec2u(in.clip.xy);
    var sum = vec4f(0.0);
    for (var sample = 0u; sample < SAMPLES; sample++) {
        sum += paint_at(pixel, sample) + vec4f(light_at(pixel, sample), 0.0);
    }
    let drawn = sum / f32(SAMPLES);
    return drawn + view.backdrop * (1.0 - drawn.a);
}
