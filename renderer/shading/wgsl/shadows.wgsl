// Reads the shadow maps. Each texel is compared with the plane of the receiving triangle at that
// texel, so a surface does not shadow itself at any slope, and needs no bias that would lift it.

@group(2) @binding(10) var<uniform> shadowed: ShadowedLights;
@group(2) @binding(11) var<uniform> shadow_maps: array<ShadowMap, MOST_MAPS>;
@group(2) @binding(12) var shadow_depths: texture_depth_2d_array;
@group(2) @binding(13) var shadow_sampler: sampler;

// A cascade gives way to the next over this last share of its reach.
const CASCADE_BLEND = 0.2;
// How far a point is lifted off its surface, in texels. It keeps hollows from shadowing themselves.
const LIFT = 0.6;
// The cosine of the most grazing light whose slope is followed.
const LEAST_FACING = 0.004;
// The relative error of a position or a depth.
const ROUNDING = 1e-6;
// In texels.
const MOST_SLACK = 256.0;

// The plane of the triangle at a pixel, and how far a facet that is shaded as part of a smooth
// surface may lie behind its neighbours. It takes derivatives, so call it before any discard.
fn facet_at(point: Point) -> vec4f {
    let dx = dpdx(point.position);
    let dy = dpdy(point.position);
    let bend_x = dpdx(point.normal);
    let bend_y = dpdy(point.normal);
    let normal = unit(cross(unit(dy), unit(dx)));
    let bend = dot(bend_x, bend_x) + dot(bend_y, bend_y);
    let radius = sqrt((dot(dx, dx) + dot(dy, dy)) / max(bend, 1e-12));
    let tilt = length(cross(normal, point.normal));
    // Normals that lean further than a facet's would, as on foliage, describe no such surface.
    let is_smooth = bend > 1e-12 && tilt < 0.35;
    return vec4f(normal, select(0.0, 8.0 * radius * tilt, is_smooth));
}

// Which of the 2x2 texels around a corner hold something above the receiver, in gather's order.
fn blocked_around(corner: vec2f, layer: u32, at: vec2f, depth: f32, slope: vec2f) -> vec4f {
    let uv = corner / vec2f(textureDimensions(shadow_depths));
    let stored = textureGather(shadow_depths, shadow_sampler, uv, layer);
    let across = corner.x - at.x + vec4f(-0.5, 0.5, 0.5, -0.5);
    let down = corner.y - at.y + vec4f(0.5, 0.5, -0.5, -0.5);
    // What lies behind the point itself cannot shadow it.
    let receiver = depth + max(across * slope.x + down * slope.y, vec4f(0.0));
    return vec4f(stored > receiver);
}

// The shadowed share of a square three texels wide.
fn filtered_shadow(layer: u32, at: vec2f, depth: f32, slope: vec2f) -> f32 {
    let corner = floor(at + 0.5);
    let last = at + 0.5 - corner;
    let first = 1.0 - last;
    let top_left = blocked_around(corner + vec2f(-1.0, -1.0), layer, at, depth, slope);
    let top_right = blocked_around(corner + vec2f(1.0, -1.0), layer, at, depth, slope);
    let bottom_left = blocked_around(corner + vec2f(-1.0, 1.0), layer, at, depth, slope);
    let bottom_right = blocked_around(corner + vec2f(1.0, 1.0), layer, at, depth, slope);
    let left = vec4f(first.x, 1.0, 1.0, first.x);
    let right = vec4f(1.0, last.x, last.x, 1.0);
    let top = dot(top_left * left + top_right * right, vec4f(1.0, 1.0, first.y, first.y));
    let bottom = dot(bottom_left * left + bottom_right * right, vec4f(last.y, last.y, 1.0, 1.0));
    return (top + bottom) / 9.0;
}

fn shadow_in_map(index: u32, is_cascade: bool, towards_light: vec3f, point: Point) -> f32 {
    let map = shadow_maps[index];
    let offset = point.position - map.eye;
    let texel = map.texel * select(dot(offset, map.forward), 1.0, is_cascade);
    let facing = dot(point.facet.xyz, towards_light);
    let lit_side = point.facet.xyz * select(-1.0, 1.0, facing >= 0.0);
    let lift = LIFT * texel + shadowed.rounding + ROUNDING * length(point.position);
    // A facet that has just turned from the light is still lit as its smooth surface would be.
    let outwards = facing * sign(dot(point.facet.xyz, point.normal));
    let has_turned = outwards * dot(point.normal, towards_light) < 0.0;
    let slack = select(0.0, min(point.facet.w, MOST_SLACK * texel), has_turned);

    let axes = mat3x3f(map.right, map.down, map.forward);
    let local = (offset + lit_side * lift + towards_light * slack) * axes;
    let normal = lit_side * axes;
    let cosine = max(abs(facing), LEAST_FACING);
    var from_middle = local.xy / map.texel;
    // A point beyond the far plane is behind everything in the map.
    var depth = max(map.depth_offset + map.depth_scale * local.z, 0.0) + ROUNDING;
    var slope = normal.xy * (map.depth_scale * map.texel / cosine);
    if !is_cascade {
        from_middle /= local.z;
        depth = map.depth_offset / local.z * (1.0 + ROUNDING);
        slope = normal.xy * (-map.depth_offset * map.texel / (cosine * length(local)));
    }
    let is_inside = all(abs(from_middle) < vec2f(map.half_edge - 2.0));
    if !is_inside || !(is_cascade || local.z > 0.0) {
        return 0.0;
    }
    return filtered_shadow(map.layer, map.middle + from_middle, depth, slope);
}

// In the order +X, -X, +Y, -Y, +Z, -Z.
fn cube_face(way: vec3f) -> u32 {
    let size = abs(way);
    if size.x >= max(size.y, size.z) {
        return u32(way.x < 0.0);
    }
    return select(4u + u32(way.z < 0.0), 2u + u32(way.y < 0.0), size.y >= size.z);
}

// How much of the nth shadowed light is blocked.
fn shadow_of(nth: u32, towards_light: vec3f, point: Point) -> f32 {
    let light = shadowed.list[nth];
    var index = light.y + select(0u, cube_face(-towards_light), light.w == CUBE);
    let end = light.y + light.z * point.receives_shadow;
    let distance = length(point.position);
    while index < end && distance >= shadow_maps[index].reach {
        index++;
    }
    var shadow = 0.0;
    var rest = 1.0;
    for (; index < end && rest > 0.0; index++) {
        let share = rest * saturate((1.0 - distance / shadow_maps[index].reach) / CASCADE_BLEND);
        shadow += share * shadow_in_map(index, light.w == CASCADES, towards_light, point);
        rest -= share;
    }
    return shadow;
}

// What the shadows leave of a light's effect on a point.
fn shadowed_light(effect: vec3f, light: u32, towards_light: vec3f, point: Point) -> vec3f {
    var nth = 0u;
    while nth < shadowed.count && shadowed.list[nth].x != light {
        nth++;
    }
    if nth == shadowed.count || all(effect == vec3f(0.0)) {
        return effect;
    }
    return effect * (1.0 - shadow_of(nth, towards_light, point));
}
