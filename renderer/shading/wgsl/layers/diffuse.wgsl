// The bottom layer of every lit material, which scatters what remains in its base colour.

var<private> diffuse: vec3f;

fn prepare_diffuse(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    diffuse = surface.baseColor.rgb * (*shading).remaining;
}

// glTF takes away what the facet between light and eye reflects. Alone, that would create light at
// grazing angles, so no more enters than the gloss leaves in all.
fn diffuse_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    let weight = fresnel_weight(dot(towards_light, unit(towards_light + shading.towards_eye)));
    let entering = min(shading.entering, 1.0 - brightest(reflectance_at(shading.dielectric, weight)));
    return diffuse * (entering * saturate(dot(shading.normal, towards_light)) / PI);
}

fn diffuse_ambient(shading: Shading) -> vec3f {
    return diffuse * shading.entering * environment_irradiance(shading.normal);
}
