// Rectangles in pixels: plain, copied texel for texel from an atlas, or stretched from it.

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) within: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) source: vec2f,
    @location(3) @interpolate(flat) source_size: vec2f,
    @location(4) @interpolate(flat) size: vec2f,
    @location(5) @interpolate(flat) radius: f32,
}

@vertex
fn vertex_main(@builtin(vertex_index) index: u32, quad: Quad) -> Varyings {
    let corner = vec2f(vec2u(index & 1u, index >> 1u));
    let clip = vec4f(mix(quad.clip_corners.xy, quad.clip_corners.zw, corner), 0.0, 1.0);
    let within = corner * quad.size;
    return Varyings(clip, within, quad.color, quad.source, quad.source_size, quad.size, quad.radius);
}

fn stretched(in: Varyings) -> vec4f {
    let texels_per_pixel = in.source_size / in.size;
    let shrinking = max(texels_per_pixel.x, texels_per_pixel.y);
    // Filtering must not reach the neighbours in a sheet of sprites, or wrap around.
    // A quad that was cut may begin or end within a texel.
    let first = floor(in.source + 0.001);
    let last = ceil(in.source + in.source_size - 0.001);
    let inset = min(vec2f(max(shrinking, 1.0)), last - first) / 2.0;
    let texel = clamp(in.source + in.within * texels_per_pixel, first + inset, last - inset);
    let uv = texel / vec2f(textureDimensions(atlas));
    return textureSampleLevel(atlas, atlas_sampler, uv, max(log2(shrinking), 0.0));
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
    var color = in.color;
    if in.source_size.x > 0.0 {
        color *= stretched(in);
    } else if in.source.x >= 0.0 {
        color *= textureLoad(atlas, vec2u(in.source + in.within), 0);
    }
    let beyond = max(abs(in.within - in.size / 2.0) - in.size / 2.0 + in.radius, vec2f(0.0));
    let coverage = saturate(max(in.radius, 0.5) + 0.5 - length(beyond));
    return vec4f(color.rgb, 1.0) * color.a * coverage;
}
