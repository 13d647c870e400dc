// All colours take one way through the volume.

fn refracted_light(shading: Shading, surface: Surface) -> vec3f {
    return seen_through(shading, shading.ior);
}
