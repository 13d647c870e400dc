// glTF leaves points and lines without normals unlit, even in a lit material.

fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f {
    return develop((surface.baseColor.rgb + surface.emissive) * alpha);
}
