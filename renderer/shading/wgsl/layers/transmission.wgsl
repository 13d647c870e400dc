// KHR_materials_transmission: light that passes the surface, as through glass. It comes from the
// picture of what has been drawn behind, and from the environment where nothing has.

@group(2) @binding(20) var behind: texture_2d<f32>;
@group(2) @binding(21) var behind_sampler: sampler;

// The picture has no depth. It is taken to lie this share of the view's height beyond the surface.
const ASSUMED_GAP = 0.1;

struct Transmission {
    color: vec3f,
    // The spread of the lobe of a mirror that would blur as much.
    alpha: f32,
}

var<private> transmission: Transmission;

// The mean over a disc, with its coverage in alpha. `pixel` counts from the corner of the view.
fn blurred_behind(pixel: vec2f, radius: f32) -> vec4f {
    // One tap of a coarse level would show its texels.
    var taps = array(vec2f(0.27, 0.65), vec2f(-0.65, 0.27), vec2f(-0.27, -0.65), vec2f(0.65, -0.27));
    let level = log2(max(radius, 1.0));
    let margin = min(vec2f(max(radius, 0.5)), 0.5 * view.size);
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let at = view.origin + clamp(pixel + taps[tap] * radius, margin, view.size - margin);
        sum += textureSampleLevel(behind, behind_sampler, at / vec2f(textureDimensions(behind)), level);
    }
    return sum / 4.0;
}

// What is seen from where the eye's ray leaves the volume, for light that `ior` bends.
fn seen_through(shading: Shading, ior: f32) -> vec3f {
    let exit = shading.position + refract(-shading.towards_eye, shading.normal, 1.0 / ior) * shading.thickness;
    let clip = view.relative_to_clip * vec4f(exit, 1.0);
    let pixel = (clip.xy / max(clip.w, 1e-20) * vec2f(0.5, -0.5) + 0.5) * view.size;
    // A facet's slope turns a mirrored ray by twice as much.
    let picture = blurred_behind(pixel, 2.0 * transmission.alpha * ASSUMED_GAP * view.size.y);
    let surroundings = environment_radiance(-towards_eye(exit), sqrt(transmission.alpha));
    return picture.rgb / max(view.exposure, 1e-30) + surroundings * saturate(1.0 - picture.a);
}

fn prepare_transmission(shading: ptr<function, Shading>, point: Point, surface: Surface) {
    let share = (*shading).remaining * saturate(surface.transmission);
    let color = surface.baseColor.rgb * (*shading).unabsorbed * (share * (*shading).entering);
    // Facets that bend no light blur none.
    let alpha = (*shading).alpha * saturate(2.0 * ((*shading).ior - 1.0));
    transmission = Transmission(color, max(alpha, MIN_ROUGHNESS * MIN_ROUGHNESS));
    (*shading).remaining -= share;
    (*shading).emitted += color * refracted_light(*shading, surface);
}

// A light behind shows as it would in a mirror, if it were in front.
fn transmission_direct(shading: Shading, towards_light: vec3f) -> vec3f {
    let mirrored = reflect(towards_light, shading.normal);
    let halfway = unit(mirrored + shading.towards_eye);
    let lobe = ggx_lobe(transmission.alpha, shading.normal, shading.n_dot_v, mirrored, halfway);
    return transmission.color * (lobe / lobe_albedo(shading.n_dot_v, transmission.alpha).once);
}
