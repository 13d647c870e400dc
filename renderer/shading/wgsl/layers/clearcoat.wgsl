// KHR_materials_clearcoat: a clear varnish over everything, with its own normal and roughness.

struct Clearcoat {
    normal: vec3f,
    n_dot_v: f32,
    roughness: f32,
    fresnel: Fresnel,
    albedo: f32,
}

var<private> clearcoat: Clearcoat;

fn prepare_clearcoat(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let amount = saturate(surface.clearcoat);
    let normal = surface.clearcoatNormal;
    let n_dot_v = view_cosine(normal, (*shading).towards_eye);
    let roughness = clamp(surface.clearcoatRoughness, MIN_ROUGHNESS, 1.0);
    let lobe = lobe_albedo(n_dot_v, roughness * roughness);
    let whole = with_bounces(Fresnel(vec3f(DIELECTRIC_REFLECTANCE), vec3f(1.0)), lobe);
    let fresnel = Fresnel(whole.head_on * amount, whole.grazing * amount);
    clearcoat = Clearcoat(normal, n_dot_v, roughness, fresnel, albedo_of(fresnel, lobe).r);
    (*shading).remaining *= 1.0 - clearcoat.albedo;
    (*shading).emitted *= 1.0 - clearcoat.albedo;
}

fn clearcoat_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    let halfway = unit(towards_light + shading.towards_eye);
    let alpha = clearcoat.roughness * clearcoat.roughness;
    let lobe = ggx_lobe(alpha, clearcoat.normal, clearcoat.n_dot_v, towards_light, halfway);
    return reflectance_at(clearcoat.fresnel, fresnel_weight(dot(towards_light, halfway))) * lobe;
}

fn clearcoat_ambient(shading: Shading) -> vec3f {
    let alpha = clearcoat.roughness * clearcoat.roughness;
    return clearcoat.albedo * lobe_radiance(clearcoat.normal, shading.towards_eye, alpha);
}
