// Lays the tone-mapped picture over the view's part of the output.

@group(0) @binding(0) var developed: texture_2d<f32>;

@fragment
fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    return textureLoad(developed, vec2u(in.uv * vec2f(textureDimensions(developed))), 0);
}
