// The environment, behind everything that has been drawn.

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var panorama: texture_2d<f32>;
@group(1) @binding(1) var panorama_sampler: sampler;
@group(2) @binding(0) var<uniform> lighting: Lighting;

fn sky_light(uv: vec2f) -> vec3f {
    // Parallel rays would all meet one point of the sky, so they see it through a 60 degree lens.
    let lens = lighting.half_size / select(1.0, sqrt(3.0) * lighting.half_size.y, view.orthographic != 0.0);
    let across = (uv * 2.0 - 1.0) * lens;
    let direction = view.forward + lighting.right * across.x - lighting.up * across.y;
    let pixel_angle = 2.0 * lens.y / view.size.y / dot(direction, direction);
    if lighting.sky_blur > 0.0 {
        return environment_with_sun(direction, lighting.sky_blur);
    }
    let sharp = sample_panorama(panorama, panorama_sampler, environment_direction(direction), pixel_angle);
    return sharp * environment_atlas.unit * lighting.environment;
}

@fragment
fn fragment_main(in: FullScreen) -> Fragment {
    return fragment_of(develop(sky_light(in.uv)), 1.0);
}
