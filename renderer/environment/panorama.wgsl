// Reads an equirectangular image. `pixel_angle` is how many radians one result stands for.

fn sample_panorama(
    panorama: texture_2d<f32>,
    filtering: sampler,
    direction: vec3f,
    pixel_angle: f32,
) -> vec3f {
    const TURN = 6.28318531;
    // Straight up and down, atan2 would be given two zeros.
    let around = atan2(direction.z, select(direction.x, 1e-20, direction.x == 0.0));
    let down = atan2(length(direction.xz), direction.y);
    let level = log2(pixel_angle / TURN * f32(textureDimensions(panorama).x));
    return textureSampleLevel(panorama, filtering, vec2f(around / TURN + 0.5, 2.0 * down / TURN), level).rgb;
}
