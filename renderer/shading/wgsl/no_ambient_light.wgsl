// For a scene without an environment.

fn ambient_light(shading: Shading) -> vec3f {
    return vec3f(0.0);
}
