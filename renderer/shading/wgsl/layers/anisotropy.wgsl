// KHR_materials_anisotropy: the shape of the gloss when it is rougher along one direction.

const STREAK_TAPS = 12;

struct Anisotropy {
    // The rough direction, the smooth one, and the normal.
    axes: mat3x3f,
    // Along the first two.
    alphas: vec2f,
}

var<private> anisotropy: Anisotropy;

fn prepare_anisotropy(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let normal = (*shading).normal;
    let given = cross(normal, surface.anisotropyDirection);
    // Without a direction, as on a mesh with no UVs, the gloss stays round.
    let has_direction = dot(given, given) > 1e-12;
    let fallback = select(vec3f(0.0, normal.z, -normal.y), vec3f(0.0, 1.0, 0.0), abs(normal.x) == 1.0);
    let across = normalize(select(fallback, given, has_direction));
    let strength = select(0.0, saturate(surface.anisotropy), has_direction);
    let alpha = (*shading).alpha;
    let alphas = vec2f(mix(alpha, 1.0, strength * strength), alpha);
    anisotropy = Anisotropy(mat3x3f(cross(across, normal), across, normal), alphas);
    (*shading).alpha = sqrt(0.5 * dot(alphas, alphas));
}

// Stretching the surface and the eye's ray together until the lobe is round leaves the masking as it
// was. That lobe's albedo is within 7% of this one's, and a least-squares fit to the integral of
// `gloss_lobe` brings it within 2%.
fn gloss_albedo(shading: Shading) -> LobeAlbedo {
    let sideways = (shading.towards_eye * anisotropy.axes).xy * anisotropy.alphas / shading.alpha;
    let eye = normalize(vec3f(sideways, shading.n_dot_v));
    let alpha = shading.alpha;
    let oblong = anisotropy.alphas.x * anisotropy.alphas.x / (alpha * alpha) - 1.0;
    let factors = vec4f(0.143, -0.0914, 0.0615, -0.0302) * (eye.x * eye.x - eye.y * eye.y)
        + vec4f(-0.052, -0.0603, -0.0583, 0.3321) * oblong;
    let correction = oblong * alpha * dot(factors, vec4f(1.0, alpha, eye.z, alpha * eye.z));
    let once = min(lobe_albedo(eye.z, alpha).once * (1.0 + correction), 1.0);
    return LobeAlbedo(once, lobe_albedo(shading.n_dot_v, alpha).weight);
}

fn gloss_lobe(shading: Shading, towards_light: vec3f, halfway: vec3f) -> f32 {
    let light = towards_light * anisotropy.axes;
    if light.z <= 0.0 {
        return 0.0;
    }
    let eye = vec3f((shading.towards_eye * anisotropy.axes).xy, shading.n_dot_v);
    let stretch = vec3f(anisotropy.alphas, 1.0);
    let facet = halfway * anisotropy.axes / stretch;
    let spread = max(dot(facet, facet), 1e-6);
    let distribution = 1.0 / (PI * stretch.x * stretch.y * spread * spread);
    let visibility = 0.5 / (light.z * length(eye * stretch) + eye.z * length(light * stretch));
    return distribution * visibility * light.z;
}

// A streak is a row of round lobes, on facets that tilt along the rough direction.
fn gloss_radiance(shading: Shading) -> vec3f {
    let alphas = anisotropy.alphas;
    let extra = sqrt(max(alphas.x * alphas.x - alphas.y * alphas.y, 0.0));
    // Wide enough to close the gaps between the taps.
    let alpha = max(alphas.y, extra * (1.5 / f32(STREAK_TAPS)));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < STREAK_TAPS; tap++) {
        // GGX's slopes along one axis, in equal shares.
        let share = (2.0 * f32(tap) + 1.0) / f32(STREAK_TAPS) - 1.0;
        let tilted = anisotropy.axes * vec3f(extra * share * inverseSqrt(1.0 - share * share), 0.0, 1.0);
        let direction = lobe_direction(normalize(tilted), shading.towards_eye, alphas.y);
        let rise = saturate(dot(direction, shading.normal));
        let unmasked = rise / (rise + 0.5 * extra * (1.0 - rise) + 1e-6);
        let weight = saturate(dot(tilted, shading.towards_eye)) * unmasked + 1e-6;
        sum += vec4f(environment_radiance(direction, sqrt(alpha)), 1.0) * weight;
    }
    return sum.rgb / sum.a;
}
