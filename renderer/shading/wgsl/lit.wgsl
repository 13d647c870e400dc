// glTF's material, as a stack of layers. Each takes its share of the light that the layers above
// leave, so together they never give back more than arrives. layers.ts supplies these hooks:
//
//   stack_layers    works out each layer's share
//   reflected       the luminance sent to the eye for each lux that arrives from one direction
//   ambient_light   the luminance sent to the eye from `environment_radiance` and `_irradiance`

@group(2) @binding(0) var<uniform> lighting: Lighting;

// Below this, a punctual light's highlight is smaller than an f32 can describe.
const MIN_ROUGHNESS = 0.045;

// What the layers and the lights know about a point. A layer may change it for those below.
struct Shading {
    position: vec3f,
    normal: vec3f,
    towards_eye: vec3f,
    n_dot_v: f32,
    // The spread of the facets' slopes, which is the square of the roughness.
    alpha: f32,
    ior: f32,
    dielectric: Fresnel,
    metal: Fresnel,
    // The share of the light that no layer has taken yet.
    remaining: f32,
    // The share of that which a non-metal's gloss lets in.
    entering: f32,
    // The length of the way through the volume, and what comes out at its end.
    thickness: f32,
    unabsorbed: vec3f,
    // Light that comes from within or behind, which nothing occludes.
    emitted: vec3f,
}

fn view_cosine(normal: vec3f, towards_eye: vec3f) -> f32 {
    return clamp(abs(dot(normal, towards_eye)), 1e-4, 1.0);
}

fn prepare_shading(point: Point, surface: Surface) -> Shading {
    var shading: Shading;
    shading.position = point.position;
    shading.normal = surface.normal;
    shading.towards_eye = towards_eye(point.position);
    shading.n_dot_v = view_cosine(shading.normal, shading.towards_eye);
    let roughness = clamp(surface.roughness, MIN_ROUGHNESS, 1.0);
    shading.alpha = roughness * roughness;
    shading.ior = 1.5;
    shading.dielectric = Fresnel(vec3f(DIELECTRIC_REFLECTANCE), vec3f(1.0));
    shading.metal = Fresnel(surface.baseColor.rgb, vec3f(1.0));
    shading.remaining = 1.0;
    shading.unabsorbed = vec3f(1.0);
    shading.emitted = surface.emissive;
    stack_layers(&shading, point, surface);
    return shading;
}

// The sun, the listed lights, and then the environment's sun, of which `unoccluded` arrives.
fn direct_light(shading: Shading, point: Point, unoccluded: vec3f) -> vec3f {
    let nearby = nearby_lights(shading.position, point.pixel);
    let count = lighting.unbounded_count + nearby.count;
    let image_sun = environment_sun();
    let turns = count + u32(any(image_sun.lux > vec3f(0.0)));
    var total = vec3f(0.0);
    var towards_light = lighting.towards_sun;
    var lux = lighting.sun_color;
    var light = SUN_INDEX;
    var nth = 0u;
    // A CPU rasteriser runs a loop's body at least once, so the sun takes the first turn.
    loop {
        let unshadowed = reflected(shading, towards_light) * lux;
        total += shadowed_light(unshadowed, light, towards_light, point);
        if nth >= turns {
            break;
        }
        // No shadow map has this index.
        light = lighting.light_count;
        var arriving = Arriving(image_sun.towards, image_sun.lux * unoccluded);
        if nth < count {
            light = nth_light(nth, nearby);
            arriving = arriving_from(light, shading.position);
        }
        towards_light = arriving.towards_light;
        lux = arriving.lux;
        nth++;
    }
    return total;
}

// Alpha comes before tone mapping, so that glints on glass stay bright.
fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f {
    let shading = prepare_shading(point, surface);
    let share = ambient_share(point, surface);
    let direct = direct_light(shading, point, share);
    return develop((shading.emitted + direct + ambient_light(shading) * share) * alpha);
}
