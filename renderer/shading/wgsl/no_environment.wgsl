// For a scene without an environment.

fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
    return vec3f(0.0);
}

fn environment_irradiance(normal: vec3f) -> vec3f {
    return vec3f(0.0);
}

fn environment_sun() -> mat2x3f {
    return mat2x3f();
}
