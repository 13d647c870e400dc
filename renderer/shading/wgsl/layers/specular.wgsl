// KHR_materials_ior and KHR_materials_specular: how much a non-metal reflects.

fn prepare_specular(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    // glTF writes an infinite index as 0.
    let ior = select(max(surface.ior, 1.0), 1e6, surface.ior == 0.0);
    let amplitude = (ior - 1.0) / (ior + 1.0);
    let amount = saturate(surface.specular);
    let head_on = saturate(amplitude * amplitude * surface.specularColor);
    (*shading).ior = ior;
    (*shading).dielectric = Fresnel(head_on * amount, vec3f(amount));
}
