// KHR_materials_volume: the matter behind the surface, which bends and absorbs what passes.

fn prepare_volume(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let thickness = max(surface.thickness, 0.0) * point.scale;
    let color = clamp(surface.attenuationColor, vec3f(1e-6), vec3f(1.0));
    (*shading).thickness = thickness;
    (*shading).unabsorbed = pow(color, vec3f(thickness / max(surface.attenuationDistance, 1e-12)));
}
