// Finds how much of the environment each point cannot see. It cuts a few planes through the line of
// sight, and in each marks the angles that the depth picture covers, as the 32 bits of a word.

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> search: Search;
@group(1) @binding(1) var depths: texture_depth_2d;
@group(2) @binding(0) var<uniform> lighting: Lighting;

const HALF_TURN = 3.14159265;
const SLICES = 3u;
// To each side of the point. They lengthen in equal ratios.
const STEPS = 8u;
// As a share of the view's height, so that it suits a scene of any size.
const REACH = 1.0;
// Depth shows only front faces. An occluder is assumed to be this many times as thick as its
// sideways distance from the point.
const THICKNESS = 2.0;
// The environment is read once for each sector of a slice, blurred to half a sector's width.
const SECTORS = 8u;
const SECTOR_ROUGHNESS = 0.33;

struct Spot {
    position: vec3f,
    is_empty: bool,
}

fn spot_at(texel: vec2i) -> Spot {
    let size = vec2i(textureDimensions(depths));
    let depth = textureLoad(depths, clamp(texel, vec2i(0), size - 1), 0);
    let across = (vec2f(texel) + 0.5) / vec2f(size) * 2.0 - 1.0;
    let is_empty = depth == 0.0 || any(abs(across) > vec2f(1.0));
    let position = search.clip_to_relative * vec4f(across.x, -across.y, select(depth, 1.0, is_empty), 1.0);
    return Spot(position.xyz / position.w, is_empty);
}

// The way along the surface to a neighbouring texel, and how far from straight it goes on.
struct Tangent {
    way: vec3f,
    bend: f32,
}

fn tangent_at(texel: vec2i, center: vec3f, axis: vec2i) -> Tangent {
    let next = spot_at(texel + axis);
    let beyond = spot_at(texel + 2 * axis);
    let way = next.position - center;
    let bend = length(beyond.position - next.position - way) + 0.1 * length(way);
    return Tangent(way, select(bend, 3e38, next.is_empty));
}

// Each axis takes its tangent from the side where depth changes more smoothly.
fn normal_at(texel: vec2i, center: vec3f, towards_eye: vec3f) -> vec3f {
    let right = tangent_at(texel, center, vec2i(1, 0));
    let left = tangent_at(texel, center, vec2i(-1, 0));
    let up = tangent_at(texel, center, vec2i(0, -1));
    let down = tangent_at(texel, center, vec2i(0, 1));
    if max(min(right.bend, left.bend), min(up.bend, down.bend)) > 1e38 {
        return towards_eye;
    }
    let across = normalize(select(-left.way, right.way, right.bend < left.bend));
    return normalize(cross(across, normalize(select(-down.way, up.way, up.bend < down.bend))));
}

// A plane through the line of sight. Angles in it count from the way to the eye.
struct Slice {
    towards_eye: vec3f,
    aside: vec3f,
    normal: vec3f,
    // The angle of the normal's projection.
    tilt: f32,
}

// The bits before a direction, counted from one end of the half turn above the surface.
fn bits_before(slice: Slice, way: vec3f, side: f32) -> u32 {
    let ahead = dot(way, slice.towards_eye);
    let angle = side * atan2(length(way - slice.towards_eye * ahead), ahead);
    let count = u32(round(32.0 * saturate((angle - slice.tilt) / HALF_TURN + 0.5)));
    return select((1u << (count & 31u)) - 1u, 0xffffffffu, count == 32u);
}

fn covered_bits(slice: Slice, texel: vec2i, center: vec3f, heading: vec2f, jitter: f32) -> u32 {
    let reach = REACH * f32(textureDimensions(depths).y);
    var covered = 0u;
    for (var step = 0u; step < 2u * STEPS; step++) {
        let side = select(-1.0, 1.0, step < STEPS);
        let texels = 0.5 + pow(reach, (f32(step % STEPS) + jitter) / f32(STEPS));
        let spot = spot_at(texel + vec2i(round(heading * side * texels)));
        let front = spot.position - center;
        let away = select(normalize(spot.position), view.forward, view.orthographic != 0.0);
        let back = front + away * THICKNESS * length(cross(front, slice.towards_eye));
        // A texel lies a little off the slice. That must not lift a flat surface above itself.
        let is_above = !spot.is_empty && dot(front, slice.normal) > 0.05 * length(front);
        covered |= select(0u, bits_before(slice, front, side) ^ bits_before(slice, back, side), is_above);
    }
    return covered;
}

// The blocked and the whole light, and then the blocked and the whole sky, each by the cosine law.
fn weigh(slice: Slice, covered: u32, jitter: f32) -> vec4f {
    var sum = vec4f(0.0);
    for (var sector = 0u; sector < SECTORS; sector++) {
        let share = (f32(sector) + jitter) / f32(SECTORS);
        let angle = slice.tilt + (share - 0.5) * HALF_TURN;
        let direction = slice.towards_eye * cos(angle) + slice.aside * sin(angle);
        let weight = saturate(dot(direction, slice.normal)) * abs(sin(angle));
        let radiance = dot(environment_with_sun(direction, SECTOR_ROUGHNESS), vec3f(1.0));
        let blocked = f32((covered >> u32(32.0 * share)) & 1u);
        sum += vec4f(blocked * radiance, radiance, blocked, 1.0) * weight;
    }
    return sum;
}

// Gives the blocked light, the whole light, the blocked share of the sky, and the depth.
fn texel_at(place: vec2u, uv: vec2f) -> vec4f {
    let texel = vec2i(place);
    let spot = spot_at(texel);
    if spot.is_empty {
        return vec4f(0.0, 0.0, 0.0, 1e30);
    }
    let center = spot.position;
    let towards_eye = -select(normalize(center), view.forward, view.orthographic != 0.0);
    let normal = normal_at(texel, center, towards_eye);
    // Each of 4 by 4 neighbours has other slices and other steps. The blur joins them.
    let cell = vec2u(texel) & vec2u(3u);
    // With the same steps in every such block, a thin thing would cast a row of streaks.
    let block = vec2f(vec2u(texel) / 4u);
    let offsets = fract(block.x * vec2f(0.7548777, 0.618034) + block.y * vec2f(0.5698403, 0.4142136));
    let turn = (f32(((cell.x + cell.y) & 3u) * 4u + cell.x) + offsets.y) / 16.0;
    let jitter = f32(((cell.x + 2u * cell.y) & 3u) * 4u + cell.y) / 16.0 + offsets.x;
    var sum = vec4f(0.0);
    for (var nth = 0u; nth < SLICES; nth++) {
        let around = (f32(nth) + turn) / f32(SLICES) * HALF_TURN;
        let heading = vec2f(cos(around), sin(around));
        let along = lighting.right * heading.x - lighting.up * heading.y;
        let aside = normalize(along - towards_eye * dot(along, towards_eye));
        let slice = Slice(towards_eye, aside, normal, atan2(dot(normal, aside), dot(normal, towards_eye)));
        let shift = fract(jitter + 0.618034 * f32(nth));
        sum += weigh(slice, covered_bits(slice, texel, center, heading, shift), fract(5.0 * shift));
    }
    let blocked_sky = sum.z / max(sum.w, 1e-20);
    return vec4f(sum.xy, blocked_sky, dot(center, view.forward));
}
