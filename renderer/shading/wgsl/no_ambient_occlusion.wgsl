// For a view without ambient occlusion.

fn ambient_share(point: Point, surface: Surface) -> vec3f {
    return vec3f(surface.occlusion);
}
