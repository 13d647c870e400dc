// From light to what a display shows: exposure, then tone mapping.

const DIELECTRIC_REFLECTANCE = 0.04;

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

// Stephen Hill's fit of the ACES reference rendering and sRGB output transforms.
fn aces_tone_map(exposed: vec3f) -> vec3f {
    // Each three numbers are a row, since the vector is on the left.
    const INTO_ACES = mat3x3f(0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777);
    const INTO_SRGB = mat3x3f(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327, -0.07276, 1.07602);
    let light = min(exposed / 0.6, vec3f(1e6)) * INTO_ACES;
    let curved = (light * (light + 0.0245786) - 0.000090537) / (light * (0.983729 * light + 0.432951) + 0.238081);
    return saturate(curved * INTO_SRGB);
}

fn tone_map(exposed: vec3f) -> vec3f {
    if view.tone_mapping == NEUTRAL {
        return neutral_tone_map(exposed);
    }
    if view.tone_mapping == ACES {
        return aces_tone_map(exposed);
    }
    return exposed;
}

// Exposes light, and tone maps it. The HDR target is tone mapped later, by a pass of its own.
fn develop(luminance: vec3f) -> vec3f {
    let exposed = luminance * view.exposure;
    if HDR {
        return exposed;
    }
    return tone_map(exposed);
}
