// What the renderer's shaders share: a view, an object's record, and camera-relative positions.
// "Relative" means in world axes with the camera at the origin.

struct View {
    relative_to_clip: mat4x4f,
    // The camera's position: the low and high words of three f64s.
    eye_low: vec3u,
    exposure: f32,
    eye_high: vec3u,
    tone_mapped: f32,
    forward: vec3f,
    orthographic: f32,
    // Inside is where dot(plane.xyz, relative) + plane.w >= 0.
    planes: array<vec4f, 6>,
}

// The position is three f64s. Their words fill the gaps, so that a record is one cache line.
struct Object {
    x_axis: vec3f,
    x_low: u32,
    y_axis: vec3f,
    y_low: u32,
    z_axis: vec3f,
    z_low: u32,
    high: vec3u,
    // Brings the cofactors of the axes near to 1, and is negative when they mirror.
    normal_scale: f32,
}
