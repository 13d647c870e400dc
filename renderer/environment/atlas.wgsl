// The environment's light, turned and scaled. Directions are the world's, of any length but 0.

@group(2) @binding(3) var environment_sampler: sampler;
@group(2) @binding(4) var environment_map: texture_2d<f32>;
@group(2) @binding(5) var<uniform> environment_atlas: EnvironmentAtlas;

// The mirror's tile blurs this much by its texels alone. The real sun is about as wide.
const ENVIRONMENT_MIRROR_ALPHA = 0.002;

fn environment_turned(direction: vec3f, turn: vec4f) -> vec3f {
    return direction + 2.0 * cross(turn.xyz, cross(turn.xyz, direction) + turn.w * direction);
}

// From the world's axes to those of the environment's image.
fn environment_direction(direction: vec3f) -> vec3f {
    return environment_turned(direction, lighting.environment_turn);
}

// Where a direction is in every tile, from -1 to 1.
fn environment_place(direction: vec3f) -> vec2f {
    let turned = environment_direction(direction);
    let flat = turned.xz / dot(abs(turned), vec3f(1.0));
    let folded = (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0));
    return select(folded, flat, turned.y >= 0.0);
}

fn environment_tile(index: u32, place: vec2f) -> vec3f {
    let tile = environment_atlas.tiles[index];
    let texel = textureSampleLevel(environment_map, environment_sampler, tile.xy + tile.zw * place, 0.0);
    return texel.rgb * environment_atlas.unit * lighting.environment;
}

// The mean radiance in the GGX lobe of a surface that is seen head-on from `direction`.
fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let least = environment_atlas.least_blur;
    let roughest = environment_atlas.roughest;
    let blurred = 1.0 + f32(roughest - 1u) * (1.0 - log2(clamp(roughness, least, 1.0)) / log2(least));
    // The light that a narrow lobe carries across an edge is in proportion to its alpha.
    let nearly_sharp = saturate((roughness * roughness - ENVIRONMENT_MIRROR_ALPHA) / (least * least - ENVIRONMENT_MIRROR_ALPHA));
    let level = select(nearly_sharp, blurred, roughness > least);
    let sharper = min(u32(level), roughest - 1u);
    let place = environment_place(direction);
    return mix(environment_tile(sharper, place), environment_tile(sharper + 1u, place), level - f32(sharper));
}

// Divided by pi, so that it is what a white matte surface shows.
fn environment_irradiance(normal: vec3f) -> vec3f {
    return environment_tile(environment_atlas.roughest + 1u, environment_place(normal));
}

// The two functions above leave the sun out.
fn environment_sun() -> EnvironmentSun {
    let turn_back = lighting.environment_turn * vec4f(-1.0, -1.0, -1.0, 1.0);
    let towards = environment_turned(environment_atlas.towards_sun, turn_back);
    return EnvironmentSun(towards, environment_atlas.sun_lux * lighting.environment);
}

// The blurred environment with its sun, for what has no BRDF to light with it.
fn environment_with_sun(direction: vec3f, roughness: f32) -> vec3f {
    let sun = environment_sun();
    let alpha = max(roughness * roughness, ENVIRONMENT_MIRROR_ALPHA);
    let offset = normalize(direction) - sun.towards;
    // A quarter of GGX's distribution of halfway vectors, which sums to 1 over all directions.
    let spread = mix(alpha, 1.0 / alpha, dot(offset, offset) / 4.0);
    return environment_radiance(direction, roughness) + sun.lux / (4.0 * 3.14159265 * spread * spread);
}
