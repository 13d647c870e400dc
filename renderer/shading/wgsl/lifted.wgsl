// Lines and points often lie on faces, whose depth changes across their width. A pipeline's depth
// bias is only for triangles, so they are moved towards the eye, which leaves their pixels the same.

// In pixels, beyond half the width. A thin line stays whole on a face that is tilted by 75 degrees.
const LIFT_PIXELS = 1.5;

fn lifted(corner: Corner, width: f32) -> Corner {
    let clip = view.relative_to_clip;
    // A pixel's size in metres: anywhere if the view is orthographic, and otherwise a metre away.
    let pixel = 2.0 / (length(vec3f(clip[0].y, clip[1].y, clip[2].y)) * view.size.y);
    let nearer = select(clip[3].z, -(clip * vec4f(view.forward, 0.0)).z, view.orthographic != 0.0);
    let z = corner.clip.z + nearer * (LIFT_PIXELS + 0.5 * width) * pixel;
    return Corner(vec4f(corner.clip.xy, z, corner.clip.w), corner.point);
}
