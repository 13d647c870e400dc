// glTF's metallic-roughness model. `direct_light` and `ambient_light` say what falls on it.

@group(2) @binding(0) var<uniform> lighting: Lighting;

// Below this, a punctual light's highlight is smaller than an f32 can describe.
const MIN_ROUGHNESS = 0.045;

// What every light needs to know about a point.
struct Shading {
    position: vec3f,
    normal: vec3f,
    towards_eye: vec3f,
    n_dot_v: f32,
    diffuse: vec3f,
    reflectance: vec3f,
    roughness: f32,
}

fn prepare_shading(position: vec3f, surface: Surface) -> Shading {
    let eye = towards_eye(position);
    let metallic = saturate(surface.metallic);
    return Shading(
        position,
        surface.normal,
        eye,
        max(abs(dot(surface.normal, eye)), 1e-4),
        surface.baseColor.rgb * (1.0 - metallic),
        mix(vec3f(DIELECTRIC_REFLECTANCE), surface.baseColor.rgb, metallic),
        clamp(surface.roughness, MIN_ROUGHNESS, 1.0),
    );
}

// The luminance sent to the eye for each lux that arrives along `towards_light`.
fn reflected(shading: Shading, towards_light: vec3f) -> vec3f {
    let n_dot_l = dot(shading.normal, towards_light);
    if n_dot_l <= 0.0 {
        return vec3f(0.0);
    }
    let halfway = normalize(towards_light + shading.towards_eye);
    let alpha = shading.roughness * shading.roughness;
    let specular = ggx_distribution(alpha * alpha, saturate(dot(shading.normal, halfway)))
        * smith_visibility(alpha * alpha, n_dot_l, shading.n_dot_v);
    let weight = fresnel_weight(dot(shading.towards_eye, halfway));
    let diffuse = shading.diffuse * ((1.0 - DIELECTRIC_REFLECTANCE) * (1.0 - weight) / PI);
    return (diffuse + mix(shading.reflectance, vec3f(1.0), weight) * specular) * n_dot_l;
}

// Alpha comes before tone mapping, so that glints on glass stay bright.
fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f {
    let shading = prepare_shading(point.position, surface);
    let direct = direct_light(shading, point);
    return develop((surface.emissive + direct + ambient_light(shading) * surface.occlusion) * alpha);
}
