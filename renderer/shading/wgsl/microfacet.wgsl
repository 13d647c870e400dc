// The specular terms of glTF's BRDF. `alpha2` is the roughness to the fourth power.

const PI = 3.14159265;

fn ggx_distribution(alpha2: f32, n_dot_h: f32) -> f32 {
    let spread = n_dot_h * n_dot_h * (alpha2 - 1.0) + 1.0;
    return alpha2 / (PI * spread * spread);
}

// Height-correlated Smith masking, divided by 4 n·l n·v.
fn smith_visibility(alpha2: f32, n_dot_l: f32, n_dot_v: f32) -> f32 {
    let eye_term = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - alpha2) + alpha2);
    let light_term = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - alpha2) + alpha2);
    return 0.5 / (eye_term + light_term);
}

// A lobe of perfect mirrors, times the cosine of the light.
fn ggx_lobe(alpha: f32, normal: vec3f, n_dot_v: f32, towards_light: vec3f, halfway: vec3f) -> f32 {
    let n_dot_l = saturate(dot(normal, towards_light));
    return ggx_distribution(alpha * alpha, saturate(dot(normal, halfway)))
        * smith_visibility(alpha * alpha, n_dot_l, n_dot_v) * n_dot_l;
}

// Schlick's share of the way from the reflectance head-on to total reflection.
fn fresnel_weight(v_dot_h: f32) -> f32 {
    let grazing = saturate(1.0 - v_dot_h);
    let squared = grazing * grazing;
    return squared * squared * grazing;
}

// How much light a GGX lobe sends back, and the way that it mostly comes from. The numbers are
// least-squares fits to integrals of the terms above.

// Of the light that meets a lobe of perfect mirrors.
struct LobeAlbedo {
    // The share that leaves after one bounce.
    once: f32,
    // The mean of `fresnel_weight` over that share.
    weight: f32,
}

// What a facet reflects, by Schlick's approximation.
struct Fresnel {
    head_on: vec3f,
    grazing: vec3f,
}

// Each column holds the factors of 1, x, x² and x³, for one power of y.
fn bicubic(factors: mat4x4f, x: f32, y: f32) -> f32 {
    return dot(factors * vec4f(1.0, y, y * y, y * y * y), vec4f(1.0, x, x * x, x * x * x));
}

fn lobe_albedo(n_dot_v: f32, alpha: f32) -> LobeAlbedo {
    let slant = alpha / (alpha + n_dot_v);
    let trapped = slant * bicubic(mat4x4f(
        -0.065, 2.4015, -4.8343, 2.5185,
        -1.7108, 4.8322, -4.6395, 1.6093,
        14.3741, -41.8651, 45.3461, -18.0063,
        -6.3666, 17.756, -17.7665, 6.4316,
    ), slant, alpha);

    let x = n_dot_v;
    let y = alpha;
    let low = vec4f(1.0, x, y, x * y);
    let high = vec4f(x * x, y * y, x * x * y, x * y * y);
    let above = dot(low, vec4f(1.003, 59.862, 86.152, -130.919))
        + dot(high, vec4f(-60.571, 101.646, 82.988, -89.322));
    let below = dot(low, vec4f(1.0, 60.301, 91.614, -52.083))
        + dot(high, vec4f(2.439, 260.188, 0.769, -90.783));
    return LobeAlbedo(1.0 - saturate(trapped), fresnel_weight(1.0 - above / below));
}

// Brightens a lobe by the light that leaves after several bounces; without it rough metal is dull.
fn with_bounces(fresnel: Fresnel, lobe: LobeAlbedo) -> Fresnel {
    let average = mix(fresnel.head_on, fresnel.grazing, 1.0 / 21.0);
    let gain = 1.0 / (1.0 - saturate(average) * (1.0 - lobe.once));
    return Fresnel(fresnel.head_on * gain, fresnel.grazing * gain);
}

fn reflectance_at(fresnel: Fresnel, weight: f32) -> vec3f {
    return mix(fresnel.head_on, fresnel.grazing, weight);
}

fn albedo_of(fresnel: Fresnel, lobe: LobeAlbedo) -> vec3f {
    return reflectance_at(fresnel, lobe.weight) * lobe.once;
}

// A rough surface's lobe leans from the mirrored direction towards its normal.
fn lobe_direction(normal: vec3f, towards_eye: vec3f, alpha: f32) -> vec3f {
    return normalize(mix(reflect(-towards_eye, normal), normal, saturate(1.4 * alpha * alpha)));
}

// The environment is blurred for lobes that are seen head on. At a slant a lobe is as tall, but
// narrower by the cosine, so a smaller round one stands in for it.
fn lobe_radiance(normal: vec3f, towards_eye: vec3f, alpha: f32) -> vec3f {
    let smaller = alpha * mix(mix(0.2, 1.0, alpha), 1.0, abs(dot(normal, towards_eye)));
    return environment_radiance(lobe_direction(normal, towards_eye, smaller), sqrt(smaller));
}

fn brightest(color: vec3f) -> f32 {
    return max(max(color.r, color.g), color.b);
}
