// What every lit material reflects from its facets, as metal and as non-metal.

struct Gloss {
    fresnel: Fresnel,
    albedo: vec3f,
}

var<private> gloss: Gloss;

fn prepare_gloss(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let lobe = gloss_albedo(*shading);
    let dielectric = with_bounces((*shading).dielectric, lobe);
    let metal = with_bounces((*shading).metal, lobe);
    let metallic = saturate(surface.metallic);
    let fresnel = Fresnel(
        mix(dielectric.head_on, metal.head_on, metallic) * (*shading).remaining,
        mix(dielectric.grazing, metal.grazing, metallic) * (*shading).remaining,
    );
    gloss = Gloss(fresnel, albedo_of(fresnel, lobe));
    (*shading).entering = saturate(1.0 - brightest(albedo_of(dielectric, lobe)));
    (*shading).remaining *= 1.0 - metallic;
}

fn gloss_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    let halfway = unit(towards_light + shading.towards_eye);
    let reflectance = reflectance_at(gloss.fresnel, fresnel_weight(dot(towards_light, halfway)));
    return reflectance * gloss_lobe(shading, towards_light, halfway);
}

fn gloss_ambient(shading: Shading) -> vec3f {
    return gloss.albedo * gloss_radiance(shading);
}
