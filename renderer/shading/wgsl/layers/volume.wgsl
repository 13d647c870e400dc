// KHR_materials_volume: the matter behind the surface, which bends and absorbs what passes.

fn prepare_volume(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let thickness = max(surface.thickness, 0.0) * point.scale;
    let color = clamp(surface.attenuationColor, vec3f(1e-6), vec3f(1.0));
    (*shading).thickness = thickness;
    // Files that mean no absorption often give a distance of 0.
    let distances = select(0.0, thickness / surface.attenuationDistance, surface.attenuationDistance > 0.0);
    (*shading).unabsorbed = pow(color, vec3f(min(distances, 1e6)));
}
