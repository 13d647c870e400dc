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

fn develop(luminance: vec3f) -> vec3f {
    let exposed = luminance * view.exposure;
    if view.tone_mapped == 0.0 {
        return exposed;
    }
    return neutral_tone_map(exposed);
}
