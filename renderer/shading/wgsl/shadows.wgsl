// Reads the shadow maps. Each texel is compared with the plane of the receiving triangle at that
// texel, so a surface does not shadow itself at any slope, and needs no bias that would lift it.

@group(2) @binding(10) var<uniform> shadowed: ShadowedLights;
@group(2) @binding(11) var<uniform> shadow_maps: array<ShadowMap, MAX_MAPS>;
@group(2) @binding(12) var shadow_depths: texture_depth_2d_array;
@group(2) @binding(13) var shadow_sampler: sampler;

// A cascade gives way to the next over this last share of its reach.
const CASCADE_BLEND = 0.2;
// How far a point is lifted off its surface, in texels. It keeps hollows from shadowing themselves.
const LIFT_TEXELS = 0.6;
// The cosine of the most grazing light whose slope is followed.
const MIN_FACING = 0.004;
// The relative error of a position or a depth.
const ROUNDING = 1e-6;
// The most that is allowed for a rounded caster, and for `sag_of`, in texels.
const MAX_ROUNDING = 8.0;
const MAX_SAG = 256.0;
// How far the filter reaches from a pixel's centre, in pixels.
const PIXEL_SPREAD = 0.6;
// A caster within this many pixels of a point does not shadow it. The filter reaches that far, under
// whatever stands beside the point.
const PIXEL_SLACK = 0.75;

fn nth_shadowed(nth: u32) -> ShadowedLight {
    let words = shadowed.list[nth];
    return ShadowedLight(words.x, words.y, words.z, words.w);
}

// It takes derivatives, so call it before any discard.
fn facet_at(point: Point) -> Facet {
    let dx = dpdx(point.position);
    let dy = dpdy(point.position);
    let bend_x = dpdx(point.normal);
    let bend_y = dpdy(point.normal);
    let bend = dot(bend_x, bend_x) + dot(bend_y, bend_y);
    return Facet(unit(cross(unit(dy), unit(dx))), bend, dx, dy);
}

// How far a facet may lie behind its neighbours, if they are shaded as one smooth surface.
fn sag_of(facet: Facet, smooth_normal: vec3f) -> f32 {
    let tilt = length(cross(facet.normal, smooth_normal));
    // Normals that lean further than a facet's would, as on foliage, describe no smooth surface.
    if facet.bend <= 1e-12 || tilt >= 0.35 {
        return 0.0;
    }
    let radius = sqrt((dot(facet.dx, facet.dx) + dot(facet.dy, facet.dy)) / facet.bend);
    return 8.0 * radius * tilt;
}

// A point in a map. Distances are in texels.
struct Receiver {
    at: vec2f,
    depth: f32,
    // How the depth of its triangle's plane changes across and down the map.
    slope: vec2f,
    // Half the size of the filter.
    spread: vec2f,
}

fn receiver_in(map: ShadowMap, is_cascade: bool, towards_light: vec3f, point: Point) -> Receiver {
    let facet = point.facet;
    let offset = point.position - map.eye;
    let texel = map.texel * select(max(dot(offset, map.forward), 1e-20), 1.0, is_cascade);
    let facing = dot(facet.normal, towards_light);
    let lit_side = facet.normal * select(-1.0, 1.0, facing >= 0.0);
    let rounding = min(shadowed.rounding, MAX_ROUNDING * texel)
        + ROUNDING * (length(point.position) + length(offset));
    let pixel_size = sqrt(min(dot(facet.dx, facet.dx), dot(facet.dy, facet.dy)));
    var slack = PIXEL_SLACK * pixel_size;
    // A facet that has just turned from the light is still lit as its smooth surface would be.
    if facing * dot(facet.normal, point.normal) * dot(point.normal, towards_light) < 0.0 {
        slack += min(sag_of(facet, point.normal), MAX_SAG * texel);
    }
    // A level of detail may lie a pixel under the surface that the map holds.
    let sunk = select(0.0, pixel_size, (point.shadow_marks & SIMPLIFIED_MARK) != 0u);
    let lift = lit_side * (LIFT_TEXELS * texel + rounding) + point.normal * point.side * sunk;

    let axes = mat3x3f(map.right, map.down, map.forward);
    let local = (offset + lift + towards_light * slack) * axes;
    let tilt = (lit_side * axes).xy * (map.depth_scale * map.texel / max(abs(facing), MIN_FACING));
    var receiver = Receiver(local.xy / map.texel, map.depth_scale * local.z, tilt, vec2f());
    var ray = vec2f(0.0);
    if !is_cascade {
        let depth = max(local.z, 1e-20);
        ray = local.xy / depth;
        receiver = Receiver(ray / map.texel, map.depth_scale / depth, -tilt / length(local), vec2f());
    }
    let dx = facet.dx * axes;
    let dy = facet.dy * axes;
    let across = (dx.xy - ray * dx.z) / texel;
    let down = (dy.xy - ray * dy.z) / texel;
    let pixel = sqrt(across * across + down * down);
    receiver.spread = clamp(PIXEL_SPREAD * pixel, vec2f(1.0), vec2f(map.half_edge / 4.0));
    return receiver;
}

// The share of the four texels around a place in the filter that hold something above the receiver.
fn shadow_tap(map: ShadowMap, receiver: Receiver, place: vec2f) -> f32 {
    let center = map.middle + 0.5 + receiver.at;
    let limit = map.half_edge - 1.0;
    let at = clamp(center + place * receiver.spread, map.middle + 0.5 - limit, map.middle + 0.5 + limit);
    let corner = floor(at);
    let stored = textureGather(shadow_depths, shadow_sampler, corner * shadowed.texel_share, map.layer);
    let rises = vec4f(0.0, 1.0, 1.0, 0.0) * receiver.slope.x + vec4f(1.0, 1.0, 0.0, 0.0) * receiver.slope.y;
    let plane = receiver.depth + dot(corner - center, receiver.slope) + rises;
    // What lies behind the point itself cannot shadow it, and an empty texel holds 0.
    let blocked = vec4f(stored > max(plane, vec4f(max(receiver.depth, 0.0))));
    let share = at - corner;
    let rows = mix(blocked.wx, blocked.zy, share.x);
    return mix(rows.x, rows.y, share.y);
}

// The filter is three texels wide, or a pixel where that is more.
fn shadow_in_map(index: u32, is_cascade: bool, towards_light: vec3f, point: Point) -> f32 {
    let map = shadow_maps[index];
    let receiver = receiver_in(map, is_cascade, towards_light, point);
    if !all(abs(receiver.at) < map.half_edge + receiver.spread) {
        return 0.0;
    }
    return 0.25 * (shadow_tap(map, receiver, vec2f(1.0, 1.0 / 3.0))
        + shadow_tap(map, receiver, vec2f(-1.0 / 3.0, 1.0))
        + shadow_tap(map, receiver, vec2f(-1.0, -1.0 / 3.0))
        + shadow_tap(map, receiver, vec2f(1.0 / 3.0, -1.0)));
}

// In the order +X, -X, +Y, -Y, +Z, -Z.
fn cube_face(way: vec3f) -> u32 {
    let size = abs(way);
    if size.x >= max(size.y, size.z) {
        return u32(way.x < 0.0);
    }
    return select(4u + u32(way.z < 0.0), 2u + u32(way.y < 0.0), size.y >= size.z);
}

// A rasteriser rounds a triangle's corners, so on a vast floor a pixel gets a position that belongs
// to another. This goes back along the triangle to what the pixel really shows.
fn position_at_pixel(point: Point) -> vec3f {
    let clip = view.relative_to_clip * vec4f(point.position, 1.0);
    let slip = point.pixel - view.origin - (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
    return point.position + slip.x * point.facet.dx + slip.y * point.facet.dy;
}

// How much of the nth shadowed light is blocked.
fn shadow_of(nth: u32, towards_light: vec3f, given: Point) -> f32 {
    let light = nth_shadowed(nth);
    if light.map_count == 0u || (given.shadow_marks & UNSHADOWED_MARK) != 0u {
        return 0.0;
    }
    var point = given;
    point.position = position_at_pixel(given);
    var index = light.first_map;
    if light.arrangement == CUBE {
        index += cube_face(-towards_light);
    }
    // Both loops end at a light's last map, whose reach has no limit.
    let distance = min(length(point.position), 0.5 * ENDLESS_REACH);
    while distance >= shadow_maps[index].reach {
        index++;
    }
    var shadow = 0.0;
    var rest = 1.0;
    loop {
        let share = rest * saturate((1.0 - distance / shadow_maps[index].reach) / CASCADE_BLEND);
        shadow += share * shadow_in_map(index, light.arrangement == CASCADES, towards_light, point);
        if !(share < rest) {
            break;
        }
        rest -= share;
        index++;
    }
    return shadow;
}

// What the shadows leave of a light's effect on a point.
fn shadowed_light(effect: vec3f, light: u32, towards_light: vec3f, point: Point) -> vec3f {
    var nth = 0u;
    while nth < shadowed.count && nth_shadowed(nth).index != light {
        nth++;
    }
    if nth == shadowed.count || all(effect == vec3f(0.0)) {
        return effect;
    }
    return effect * (1.0 - shadow_of(nth, towards_light, point));
}
