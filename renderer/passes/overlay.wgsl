// Rectangles in pixels: plain with round corners, or copied texel for texel from an atlas.

@group(0) @binding(0) var atlas: texture_2d<f32>;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) source: vec2f,
    @location(3) @interpolate(flat) size: vec2f,
    @location(4) @interpolate(flat) radius: f32,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let clip = vec4f(mix(quad.clip_corners.xy, quad.clip_corners.zw, corner), 0.0, 1.0);
    return Varyings(clip, corner * quad.size, quad.color, quad.source, quad.size, quad.radius);
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    if in.source.x >= 0.0 {
        let color = in.color * textureLoad(atlas, vec2u(in.source + in.within), 0);
        return vec4f(color.rgb, 1.0) * color.a;
    }
    let beyond = max(abs(in.within - in.size / 2.0) - in.size / 2.0 + in.radius, vec2f(0.0));
    let coverage = saturate(max(in.radius, 0.5) + 0.5 - length(beyond));
    return vec4f(in.color.rgb, 1.0) * in.color.a * coverage;
}
