// The share of the environment's light that reaches a point, from passes/ambient_occlusion.ts.

@group(2) @binding(6) var occlusion_map: texture_2d<f32>;

struct OcclusionTexel {
    blocked_light: f32,
    whole_light: f32,
    blocked_sky: f32,
    depth: f32,
}

// Shares of the environment's light, and of all directions above the surface.
struct Blocked {
    light: f32,
    sky: f32,
}

fn occlusion_texel(texel: vec2u) -> OcclusionTexel {
    let stored = textureLoad(occlusion_map, texel, 0);
    return OcclusionTexel(stored.x, stored.y, stored.z, stored.w);
}

// The map is smaller than the view. Of the four nearest texels, those on this surface count.
fn blocked_at(point: Point) -> Blocked {
    let size = vec2f(textureDimensions(occlusion_map));
    let place = (point.pixel - view.origin) / view.size * size - 0.5;
    let depth = dot(point.position, view.forward);
    let slope = vec2f(dpdx(depth), dpdy(depth)) * view.size / size;
    let texel_metres = 2.0 * lighting.half_size.y / size.y * select(depth, 1.0, view.orthographic != 0.0);
    let tolerance = texel_metres + 0.5 * length(slope);
    // The two shares, and their weight. Where no texel is on the surface, nothing is blocked.
    var sum = vec3f(0.0, 0.0, 1e-4);
    for (var corner = 0u; corner < 4u; corner++) {
        let texel = floor(place) + vec2f(vec2u(corner & 1u, corner >> 1u));
        let found = occlusion_texel(vec2u(clamp(texel, vec2f(0.0), size - 1.0)));
        let miss = min(abs(found.depth - depth - dot(slope, texel - place)) / tolerance, 1e3);
        let nearness = 1.01 - abs(texel - place);
        let shares = vec3f(found.blocked_light / max(found.whole_light, 1e-30), found.blocked_sky, 1.0);
        sum += shares * nearness.x * nearness.y / (1.0 + miss * miss * miss * miss);
    }
    let mean = sum.xy / sum.z;
    return Blocked(mean.x, mean.y);
}

// What blocks the sky is taken to be like the point itself, in colour and in light. The sum of all
// bounces between them keeps bright surfaces bright, and leaves a white one in even light as it is.
fn ambient_share(point: Point, surface: Surface) -> vec3f {
    let blocked = blocked_at(point);
    let share = (1.0 - blocked.light) / max(1.0 - saturate(surface.baseColor.rgb) * blocked.sky, vec3f(1e-3));
    // A material's own occlusion describes the same hollows, so they do not multiply.
    return min(share, vec3f(surface.occlusion));
}
