// The shape of the gloss when it is equally rough in every direction.

fn gloss_albedo(shading: Shading) -> LobeAlbedo {
    return lobe_albedo(shading.n_dot_v, shading.alpha);
}

fn gloss_lobe(shading: Shading, towards_light: vec3f, halfway: vec3f) -> f32 {
    return ggx_lobe(shading.alpha, shading.normal, shading.n_dot_v, towards_light, halfway);
}

fn gloss_radiance(shading: Shading) -> vec3f {
    return lobe_radiance(shading.normal, shading.towards_eye, shading.alpha);
}
