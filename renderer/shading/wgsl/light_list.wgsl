// The listed lights, and which of them reach a point. Every lit shader has the list, so adding a
// light compiles nothing.

@group(2) @binding(1) var<storage, read> lights: array<Light>;
@group(2) @binding(2) var<storage, read> clusters: array<Cluster>;

// What a light sends to a point. Both are zero if it does not reach.
struct Arriving {
    towards_light: vec3f,
    lux: vec3f,
}

// The lights with a range that may reach a point.
struct Nearby {
    cluster: u32,
    count: u32,
    // Whether the cluster could not list them, so that all count.
    overflowed: bool,
}

fn nearby_lights(position: vec3f, pixel: vec2f) -> Nearby {
    let ranged_count = lighting.light_count - lighting.unbounded_count;
    if ranged_count == 0u {
        return Nearby(0u, 0u, false);
    }
    let depth = dot(position, view.forward) - lighting.first_depth;
    let slice = log2(1.0 + max(depth, 0.0) / lighting.slice_unit) * lighting.slices_per_doubling;
    if depth < 0.0 || slice >= f32(GRID.z) {
        return Nearby(0u, 0u, false);
    }
    let tile = (pixel - view.origin) / view.size * vec2f(GRID.xy);
    let cluster = cluster_index(min(vec3u(vec3f(tile, slice)), GRID - 1u));
    let listed = clusters[cluster].count;
    let overflowed = listed > CLUSTER_CAPACITY;
    return Nearby(cluster, select(listed, ranged_count, overflowed), overflowed);
}

// Counts through the lights without a range, and then the nearby ones.
fn nth_light(nth: u32, nearby: Nearby) -> u32 {
    if nth < lighting.unbounded_count || nearby.overflowed {
        return nth;
    }
    return clusters[nearby.cluster].lights[nth - lighting.unbounded_count];
}

fn arriving_from(index: u32, position: vec3f) -> Arriving {
    let offset = lights[index].position + lighting.anchor - position;
    let distance_squared = max(dot(offset, offset), 1e-8);
    let spent = distance_squared * lights[index].inverse_range_squared;
    if spent >= 1.0 {
        return Arriving(vec3f(0.0), vec3f(0.0));
    }
    let light = lights[index];
    if light.directional != 0.0 {
        return Arriving(-light.direction, light.color);
    }
    let towards_light = offset * inverseSqrt(distance_squared);
    let cosine = -dot(light.direction, towards_light);
    let cone = saturate(cosine * light.cone_scale + light.cone_offset);
    let strength = cone * cone * (1.0 - spent * spent) / distance_squared;
    return Arriving(towards_light, light.color * strength);
}
