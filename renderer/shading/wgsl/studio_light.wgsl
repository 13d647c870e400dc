// The studio's light. The layers turn it into `ambient_light`.

@group(2) @binding(3) var environment_sampler: sampler;
@group(2) @binding(4) var radiance_map: texture_cube<f32>;
@group(2) @binding(5) var irradiance_map: texture_cube<f32>;

fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let level = roughness * f32(textureNumLevels(radiance_map) - 1u);
    return textureSampleLevel(radiance_map, environment_sampler, direction, level).rgb * lighting.environment;
}

fn environment_irradiance(normal: vec3f) -> vec3f {
    return textureSampleLevel(irradiance_map, environment_sampler, normal, 0.0).rgb * lighting.environment;
}
