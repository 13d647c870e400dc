// KHR_materials_sheen: the fibres of cloth, by Estevez and Kulla's "Charlie" model.

// Below this the lobe is too thin for its albedo's fit.
const MIN_SHEEN_ROUGHNESS = 0.07;

struct Sheen {
    color: vec3f,
    roughness: f32,
    // `fibre_masking` towards the eye.
    masking: f32,
    albedo: vec3f,
}

var<private> sheen: Sheen;

fn masking_exponent(cosine: f32, alpha: f32) -> f32 {
    let smoothness = (1.0 - alpha) * (1.0 - alpha);
    let curve = mix(vec3f(21.5473, 3.82987, 0.19823), vec3f(25.3245, 3.32435, 0.16801), smoothness);
    let line = mix(vec2f(-1.9776, -4.32054), vec2f(-1.27393, -4.85967), smoothness);
    return curve.x / (1.0 + curve.y * pow(max(cosine, 1e-6), curve.z)) + line.x * cosine + line.y;
}

// Smith's lambda for fibres. Its logarithm is symmetric about a cosine of one half.
fn fibre_masking(cosine: f32, alpha: f32) -> f32 {
    let exponent = masking_exponent(min(cosine, 1.0 - cosine), alpha);
    return exp(select(2.0 * masking_exponent(0.5, alpha) - exponent, exponent, cosine < 0.5));
}

// A least-squares fit to the integral of `sheen_direct`.
fn sheen_albedo(n_dot_v: f32, roughness: f32) -> f32 {
    let root = saturate(bicubic(mat4x4f(
        3.712, -3.274, -0.7312, -0.8712,
        -10.5311, 8.5244, 3.1234, 2.4024,
        12.9904, -10.5611, -0.4685, -7.6106,
        -5.1869, 3.6988, 0.4009, 3.1999,
    ), n_dot_v / (n_dot_v + roughness), sqrt(roughness)));
    return root * root;
}

fn prepare_sheen(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let n_dot_v = (*shading).n_dot_v;
    let roughness = clamp(surface.sheenRoughness, MIN_SHEEN_ROUGHNESS, 1.0);
    let color = saturate(surface.sheenColor) * (*shading).remaining;
    let masking = fibre_masking(n_dot_v, roughness * roughness);
    sheen = Sheen(color, roughness, masking, color * sheen_albedo(n_dot_v, roughness));
    (*shading).remaining -= brightest(sheen.albedo);
}

fn sheen_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    let n_dot_l = dot(shading.normal, towards_light);
    if n_dot_l <= 0.0 {
        return vec3f(0.0);
    }
    let alpha = sheen.roughness * sheen.roughness;
    let n_dot_h = dot(shading.normal, unit(towards_light + shading.towards_eye));
    let sine2 = max(1.0 - n_dot_h * n_dot_h, 1e-8);
    let distribution = (2.0 + 1.0 / alpha) * pow(sine2, 0.5 / alpha) / (2.0 * PI);
    let unmasked = 1.0 / (1.0 + sheen.masking + fibre_masking(n_dot_l, alpha));
    return sheen.color * (distribution * unmasked / (4.0 * shading.n_dot_v));
}

// The lobe is a broad ring above the horizon, and is brighter on the eye's side when it is narrow.
fn sheen_ambient(shading: Shading) -> vec3f {
    let normal = shading.normal;
    let sideways = shading.towards_eye - normal * dot(normal, shading.towards_eye);
    let lean = 2.0 * (1.0 - sheen.roughness) * (1.0 - sheen.roughness) + 0.25;
    return sheen.albedo * environment_irradiance(normalize(normal + sideways * lean));
}
