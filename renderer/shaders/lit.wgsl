// glTF's metallic-roughness model under the sun, then exposure and tone mapping.

@group(2) @binding(0) var<uniform> lighting: Lighting;

const DIELECTRIC_REFLECTANCE = 0.04;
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
    let towards_eye = -select(normalize(position), view.forward, view.orthographic != 0.0);
    let metallic = saturate(surface.metallic);
    return Shading(
        position,
        surface.normal,
        towards_eye,
        max(abs(dot(surface.normal, towards_eye)), 1e-4),
        surface.base_color.rgb * (1.0 - metallic),
        mix(vec3f(DIELECTRIC_REFLECTANCE), surface.base_color.rgb, metallic),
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

fn sunlight(shading: Shading) -> vec3f {
    return reflected(shading, lighting.towards_sun) * lighting.sun_color;
}

// Khronos PBR Neutral: base colours come through unchanged until highlights need compressing.
fn neutral_tone_map(exposed: vec3f) -> vec3f {
    const KNEE = 0.76;
    const DESATURATION = 0.15;
    let darkest = min(min(min(exposed.r, exposed.g), exposed.b), 2.0 * DIELECTRIC_REFLECTANCE);
    let color = exposed - (darkest - darkest * darkest / (4.0 * DIELECTRIC_REFLECTANCE));
    let peak = max(max(color.r, color.g), color.b);
    if peak <= KNEE {
        return color;
    }
    let compressed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let kept = 1.0 / (DESATURATION * (peak - compressed) + 1.0);
    return mix(vec3f(compressed), color * (compressed / peak), kept);
}

fn develop(luminance: vec3f) -> vec3f {
    let exposed = luminance * view.exposure;
    if view.tone_mapped == 0.0 {
        return exposed;
    }
    return neutral_tone_map(exposed);
}
