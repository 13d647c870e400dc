// Copies a frame to the window, texel for texel.

@group(0) @binding(0) var frame: texture_2d<f32>;

@fragment
fn fragment_main(in: FullScreen) -> @location(0) vec4f {
    return textureLoad(frame, vec2u(in.clip.xy), 0);
}
