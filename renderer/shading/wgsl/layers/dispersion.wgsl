// KHR_materials_dispersion: blue light bends more than red.

fn refracted_light(shading: Shading, surface: Surface) -> vec3f {
    // The index differs by (ior - 1) / Abbe number between blue and red.
    let half_spread = 0.5 * (shading.ior - 1.0) * max(surface.dispersion, 0.0) / 20.0;
    return vec3f(
        seen_through(shading, max(shading.ior - half_spread, 1.0)).r,
        seen_through(shading, shading.ior).g,
        seen_through(shading, shading.ior + half_spread).b,
    );
}
