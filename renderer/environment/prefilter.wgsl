// Fills one tile of an environment's atlas.

@group(0) @binding(0) var atlas: texture_storage_2d<rgba16float, write>;
@group(0) @binding(1) var<uniform> tile: Tile;
@group(0) @binding(2) var patches: texture_2d<f32>;
@group(0) @binding(3) var panorama: texture_2d<f32>;
@group(0) @binding(4) var panorama_sampler: sampler;
@group(0) @binding(5) var<uniform> sun: SunDisc;

// A patch counts as one point when its size is below this part of its distance from the lobe's axis.
const POINT_LIKE = 0.7;

fn patch_at(index: u32) -> Patch {
    let first = vec2u(3u * (index % ROW_PATCHES), index / ROW_PATCHES);
    let a = textureLoad(patches, first, 0);
    let b = textureLoad(patches, first + vec2u(1u, 0u), 0);
    let c = textureLoad(patches, first + vec2u(2u, 0u), 0);
    return Patch(a.xyz, a.w, b.xyz, b.w, c.xyz, c.w);
}

fn tile_direction(texel: vec2u) -> vec3f {
    let place = vec2f(texel) / f32(tile.edge - 1u) * 2.0 - 1.0;
    let y = 1.0 - abs(place.x) - abs(place.y);
    let unfolded = (1.0 - abs(place.yx)) * sign(place);
    let flat = select(unfolded, place, y >= 0.0);
    return normalize(vec3f(flat.x, y, flat.y));
}

// The BRDF times the cosine, up to a factor, for a surface that is seen head-on.
fn lobe(axis: vec3f, light: vec3f) -> f32 {
    let cosine = saturate(dot(axis, light));
    let alpha2 = tile.alpha * tile.alpha;
    // The squared sine of the half angle. This way it stays precise in a narrow lobe.
    let offset = light * inverseSqrt(max(dot(light, light), 1e-20)) - axis;
    let spread = mix(1.0, 1.0 / alpha2, dot(offset, offset) / 4.0);
    let masking = cosine + sqrt(mix(cosine * cosine, 1.0, alpha2));
    return select(cosine / (spread * spread * masking), cosine, tile.kind == MATTE);
}

fn sharp(direction: vec3f) -> vec3f {
    let texel_angle = sqrt(4.0 * 3.14159265) / f32(tile.edge);
    let radiance = sample_panorama(panorama, panorama_sampler, direction, texel_angle);
    let brightness = radiance.r + radiance.g + radiance.b;
    // Filtering spreads the sun a little beyond its disc.
    let is_sun = distance(direction, sun.center) < 2.0 * sun.radius && brightness > sun.ceiling;
    return select(radiance, radiance * (sun.ceiling / brightness), is_sun);
}

// Sums all of the environment: in small patches near the axis, and in larger ones further out.
fn blurred(axis: vec3f) -> vec3f {
    let count = u32(patch_at(0u).next);
    let width2 = 4.0 * tile.alpha * tile.alpha;
    // A wide lobe reaches the horizon, where it ends abruptly.
    let largest = max(0.3, 0.02 / tile.alpha);
    var sum = vec4f(0.0);
    var index = 0u;
    while index < count {
        let here = patch_at(index);
        let offset = here.center - axis;
        let allowed = min(POINT_LIKE * sqrt(dot(offset, offset) + width2), largest);
        let is_behind = dot(here.center, axis) < -here.size;
        if here.size > allowed && !is_behind {
            index++;
        } else {
            sum += vec4f(here.light * lobe(axis, here.light_center), here.solid_angle * lobe(axis, here.center));
            index = u32(here.next);
        }
    }
    return sum.rgb / sum.a;
}

@compute @workgroup_size(WORKGROUP_EDGE, WORKGROUP_EDGE)
fn compute_main(@builtin(global_invocation_id) texel: vec3u) {
    if any(texel.xy >= vec2u(tile.edge)) {
        return;
    }
    let direction = tile_direction(texel.xy);
    var radiance: vec3f;
    if tile.kind == MIRROR {
        radiance = sharp(direction);
    } else {
        radiance = blurred(direction);
    }
    textureStore(atlas, tile.origin + texel.xy, vec4f(radiance, 1.0));
}
