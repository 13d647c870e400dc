// KHR_materials_diffuse_transmission: light that scatters through, as in leaves and paper.

var<private> translucency: vec3f;

fn prepare_diffuse_transmission(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let share = (*shading).remaining * saturate(surface.diffuseTransmission);
    let color = surface.diffuseTransmissionColor * (*shading).unabsorbed;
    translucency = color * (share * (*shading).entering);
    (*shading).remaining -= share;
}

fn diffuse_transmission_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    return translucency * (saturate(-dot(shading.normal, towards_light)) / PI);
}

fn diffuse_transmission_ambient(shading: Shading) -> vec3f {
    return translucency * environment_irradiance(-shading.normal);
}
