// Reads the HDR target, whose pixels have SAMPLES samples.

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var paint: Picture;
@group(1) @binding(1) var light: Picture;

// Blending may have overflowed, and one bad sample must not spread over the picture.
fn light_at(pixel: vec2u, sample: u32) -> vec3f {
    let stored = textureLoad(light, pixel, i32(sample)).rgb;
    return select(vec3f(0.0), min(stored, vec3f(BRIGHTEST_READ)), stored > vec3f(0.0));
}

fn paint_at(pixel: vec2u, sample: u32) -> vec4f {
    return textureLoad(paint, pixel, i32(sample));
}
