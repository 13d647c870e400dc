// A frame has linear colours multiplied by alpha. A page wants them encoded first, and then multiplied.

@group(0) @binding(0) var frame: texture_2d<f32>;

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(4.0 * vec2f(vec2u(corner & 1u, corner >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn fragment_main(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let drawn = textureLoad(frame, vec2u(pixel.xy), 0);
    let color = saturate(drawn.rgb / max(drawn.a, 1e-6));
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
    return vec4f(encoded * drawn.a, drawn.a);
}
