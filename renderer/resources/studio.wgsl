// Generates the environment: a grey room with four soft boxes, blurred for each roughness.

@group(0) @binding(0) var output: texture_storage_2d_array<rgba16float, write>;

// The radiance map runs from a mirror at 128 texels to fully rough at 4.
const SHARPEST_LEVEL = 7.0;
const ROUGHEST_LEVEL = 2.0;

// A rectangle that faces the origin. `half_size` is the tangent of its half-angles.
fn soft_box(direction: vec3f, place: vec3f, half_size: vec2f) -> f32 {
    let centre = normalize(place);
    let right = normalize(cross(vec3f(0.0, 1.0, 0.0), centre));
    let across = vec2f(dot(direction, right), dot(direction, cross(centre, right)));
    let outside = abs(across) / max(dot(direction, centre), 1e-4) - half_size;
    let lit = saturate(0.5 - outside / 0.08);
    return lit.x * lit.y;
}

fn studio(direction: vec3f) -> f32 {
    let walls = mix(0.14, 0.32, smoothstep(-0.25, 0.1, direction.y)) + 0.2 * saturate(direction.y);
    let key = 5.5 * soft_box(direction, vec3f(-0.6, 0.65, 0.75), vec2f(0.4, 0.32));
    let fill = 1.3 * soft_box(direction, vec3f(0.9, 0.15, 0.5), vec2f(0.25, 0.5));
    let rim = 3.5 * soft_box(direction, vec3f(0.15, 0.4, -1.0), vec2f(0.65, 0.22));
    let top = 1.5 * soft_box(direction, vec3f(0.2, 1.0, -0.1), vec2f(0.35, 0.35));
    return walls + key + fill + rim + top;
}

fn texel_centre(texel: vec3u) -> vec2f {
    return (vec2f(texel.xy) + 0.5) / vec2f(textureDimensions(output));
}

fn cube_direction(texel: vec3u) -> vec3f {
    let at = texel_centre(texel) * 2.0 - 1.0;
    var faces = array(
        vec3f(1.0, -at.y, -at.x),
        vec3f(-1.0, -at.y, at.x),
        vec3f(at.x, 1.0, at.y),
        vec3f(at.x, -1.0, -at.y),
        vec3f(at.x, -at.y, 1.0),
        vec3f(-at.x, -at.y, -1.0),
    );
    return normalize(faces[texel.z]);
}

fn frame_around(normal: vec3f) -> mat3x3f {
    let right = normalize(cross(vec3f(0.0, 1.0, 0.0), normal));
    return mat3x3f(right, cross(normal, right), normal);
}

// The nth of `count` microfacet normals around +Z, on a golden-angle spiral. With alpha2 = 1 they
// follow the cosine law.
fn ggx_sample(nth: u32, count: u32, alpha2: f32) -> vec3f {
    let share = (f32(nth) + 0.5) / f32(count);
    let cosine2 = (1.0 - share) / (1.0 + (alpha2 - 1.0) * share);
    let angle = fract(f32(nth) * 0.618034) * 2.0 * PI;
    return vec3f(vec2f(cos(angle), sin(angle)) * sqrt(saturate(1.0 - cosine2)), sqrt(cosine2));
}

@compute @workgroup_size(4, 4)
fn radiance(@builtin(global_invocation_id) texel: vec3u) {
    let level = SHARPEST_LEVEL - log2(f32(textureDimensions(output).x));
    let roughness = level / (SHARPEST_LEVEL - ROUGHEST_LEVEL);
    let count = select(32u << u32(round(level)), 1u, level < 0.5);
    let frame = frame_around(cube_direction(texel));
    var sum = vec2f(0.0);
    for (var nth = 0u; nth < count; nth++) {
        let halfway = ggx_sample(nth, count, pow(max(roughness, 1e-3), 4.0));
        let light = reflect(vec3f(0.0, 0.0, -1.0), halfway);
        sum += vec2f(studio(frame * light), 1.0) * saturate(light.z);
    }
    textureStore(output, texel.xy, texel.z, vec4f(sum.x / sum.y));
}

// Divided by pi, so that it is what a white surface shows.
@compute @workgroup_size(4, 4)
fn irradiance(@builtin(global_invocation_id) texel: vec3u) {
    const COUNT = 512u;
    let frame = frame_around(cube_direction(texel));
    var sum = 0.0;
    for (var nth = 0u; nth < COUNT; nth++) {
        sum += studio(frame * ggx_sample(nth, COUNT, 1.0));
    }
    textureStore(output, texel.xy, texel.z, vec4f(sum / f32(COUNT)));
}

// By n·v and roughness: the specular albedo is reflectance * x + y.
@compute @workgroup_size(4, 4)
fn albedo(@builtin(global_invocation_id) texel: vec3u) {
    const COUNT = 256u;
    let at = texel_centre(texel);
    let eye = vec3f(sqrt(1.0 - at.x * at.x), 0.0, at.x);
    let alpha2 = pow(at.y, 4.0);
    var sum = vec2f(0.0);
    for (var nth = 0u; nth < COUNT; nth++) {
        let halfway = ggx_sample(nth, COUNT, alpha2);
        let n_dot_l = saturate(reflect(-eye, halfway).z);
        let v_dot_h = saturate(dot(eye, halfway));
        let share = 4.0 * smith_visibility(alpha2, n_dot_l, eye.z) * n_dot_l * v_dot_h / halfway.z;
        let weight = fresnel_weight(v_dot_h);
        sum += vec2f(1.0 - weight, weight) * share;
    }
    textureStore(output, texel.xy, texel.z, vec4f(sum / f32(COUNT), 0.0, 0.0));
}
