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
