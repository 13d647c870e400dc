// Image-based light, by the split-sum approximation.

@group(2) @binding(3) var environment_sampler: sampler;
@group(2) @binding(4) var radiance_map: texture_cube<f32>;
@group(2) @binding(5) var irradiance_map: texture_cube<f32>;
@group(2) @binding(6) var albedo_table: texture_2d_array<f32>;

fn ambient_light(shading: Shading) -> vec3f {
    let mirrored = reflect(-shading.towards_eye, shading.normal);
    // A rough surface's lobe leans towards its normal.
    let lobe = mix(mirrored, shading.normal, pow(shading.roughness, 4.0));
    let level = shading.roughness * f32(textureNumLevels(radiance_map) - 1u);
    let radiance = textureSampleLevel(radiance_map, environment_sampler, lobe, level).rgb;
    let irradiance = textureSampleLevel(irradiance_map, environment_sampler, shading.normal, 0.0).rgb;
    let lookup = vec2f(shading.n_dot_v, shading.roughness);
    let albedo = textureSampleLevel(albedo_table, environment_sampler, lookup, 0, 0.0).xy;

    // Light that bounces between microfacets comes out diffusely; without it rough metal is dull.
    let once = shading.reflectance * albedo.x + albedo.y;
    let trapped = 1.0 - albedo.x - albedo.y;
    let average = mix(shading.reflectance, vec3f(1.0), 1.0 / 21.0);
    let again = once * average * trapped / (1.0 - average * trapped);
    let diffuse = shading.diffuse * (1.0 - once - again);
    return (once * radiance + (again + diffuse) * irradiance) * lighting.environment;
}
