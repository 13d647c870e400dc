// KHR_materials_iridescence: a thin film on the facets, by Belcour and Barla's model.

const XYZ_TO_RGB = mat3x3f(
    3.2404542, -0.969266, 0.0556434,
    -1.5371385, 1.8760108, -0.2040259,
    -0.4985314, 0.041556, 1.0572252,
);

// The colour of white light that beats with itself over a path difference, in micrometres. The
// eye's sensitivities are Gaussians over wave number: X, Y, Z, and X's second peak.
fn interference(path: f32, shift: vec3f) -> vec3f {
    const AREA = vec4f(0.84659, 1.00022, 1.00112, 0.15387);
    const MIDDLE = vec4f(1.681, 1.7953, 2.2084, 2.2399);
    const SPREAD = vec4f(0.0043278, 0.0093046, 0.0066121, 0.0045282);
    let phase = 2.0 * PI * path;
    let peaks = AREA * cos(MIDDLE * phase + shift.xyzx) * exp(-SPREAD * phase * phase);
    // Light of equal energy is pink in sRGB, and here it stands for white.
    return XYZ_TO_RGB * vec3f(peaks.x + peaks.w, peaks.yz) / (XYZ_TO_RGB * vec3f(1.0));
}

// What a film reflects when it lies on a base that would reflect `bare` head on.
fn film_reflectance(bare: vec3f, ior: f32, nanometres: f32, cosine: f32) -> vec3f {
    let inner_cosine = sqrt(saturate(1.0 - (1.0 - cosine * cosine) / (ior * ior)));
    let top_amplitude = (ior - 1.0) / (ior + 1.0);
    let top = mix(top_amplitude * top_amplitude, 1.0, fresnel_weight(cosine));
    let root = sqrt(clamp(bare, vec3f(0.0), vec3f(0.9999)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let amplitude = (base_ior - ior) / (base_ior + ior);
    let bottom = mix(amplitude * amplitude, vec3f(1.0), fresnel_weight(inner_cosine));

    let path = 2e-3 * ior * nanometres * inner_cosine;
    let shift = select(vec3f(PI), vec3f(0.0), amplitude < vec3f(0.0));
    let round_trip = clamp(top * bottom, vec3f(1e-5), vec3f(0.9999));
    let returned = (1.0 - top) * (1.0 - top) * bottom / (1.0 - round_trip);
    let beats = sqrt(round_trip) * interference(path, shift)
        + round_trip * interference(2.0 * path, 2.0 * shift);
    return saturate(top + returned + 2.0 * (returned - 1.0 + top) * beats);
}

fn under_film(bare: Fresnel, film: vec3f, amount: f32) -> Fresnel {
    return Fresnel(mix(bare.head_on, film, amount), mix(bare.grazing, film, amount));
}

// The film is worked out once, for the facets that send most light to the eye. A surface that is
// partly metal counts as one base, since models rely on that for their strongest colours.
fn prepare_iridescence(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let eye = (*shading).towards_eye;
    let light = lobe_direction((*shading).normal, eye, (*shading).alpha);
    let cosine = sqrt(saturate(0.5 + 0.5 * dot(eye, light)));
    let base = mix((*shading).dielectric.head_on, (*shading).metal.head_on, saturate(surface.metallic));
    let nanometres = surface.iridescenceThickness;
    let film = film_reflectance(base, max(surface.iridescenceIor, 1.0), nanometres, cosine);
    // A film of no thickness is no film.
    let amount = saturate(surface.iridescence) * saturate(nanometres);
    (*shading).dielectric = under_film((*shading).dielectric, film, amount);
    (*shading).metal = under_film((*shading).metal, film, amount);
}
