// Every light but the sun.

@group(2) @binding(1) var<storage, read> lights: array<Light>;
@group(2) @binding(2) var<storage, read> clusters: array<Cluster>;

fn light_from(index: u32, shading: Shading) -> vec3f {
    let offset = lights[index].position - shading.position;
    let distance_squared = max(dot(offset, offset), 1e-8);
    let spent = distance_squared * lights[index].inverse_range_squared;
    if spent >= 1.0 {
        return vec3f(0.0);
    }
    let light = lights[index];
    var towards_light = -light.direction;
    var strength = 1.0;
    if light.directional == 0.0 {
        towards_light = offset * inverseSqrt(distance_squared);
        let cosine = -dot(light.direction, towards_light);
        let cone = saturate(cosine * light.cone_scale + light.cone_offset);
        strength = cone * cone * (1.0 - spent * spent) / distance_squared;
    }
    return reflected(shading, towards_light) * light.color * strength;
}

fn listed_light(shading: Shading, pixel: vec2f) -> vec3f {
    var total = vec3f(0.0);
    for (var index = 0u; index < lighting.unbounded_count; index++) {
        total += light_from(index, shading);
    }
    let depth = dot(shading.position, view.forward) - lighting.first_depth;
    let slice = log2(1.0 + max(depth, 0.0) / lighting.slice_unit) * lighting.slices_per_doubling;
    if lighting.light_count == lighting.unbounded_count || depth < 0.0 || slice >= f32(GRID.z) {
        return total;
    }
    let tile = (pixel - lighting.viewport_origin) / lighting.viewport_size * vec2f(GRID.xy);
    let cluster = cluster_index(min(vec3u(vec3f(tile, slice)), GRID - 1u));
    let listed = clusters[cluster].count;
    let overflowed = listed > CLUSTER_CAPACITY;
    let count = select(listed, lighting.light_count - lighting.unbounded_count, overflowed);
    for (var nth = 0u; nth < count; nth++) {
        var index = lighting.unbounded_count + nth;
        if !overflowed {
            index = clusters[cluster].lights[nth];
        }
        total += light_from(index, shading);
    }
    return total;
}
