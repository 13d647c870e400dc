// The colour as it is, with no light, exposure or tone mapping.

fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f {
    return surface.baseColor.rgb * alpha;
}
