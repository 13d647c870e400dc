// A rectangle around each line. It reaches half its width past both ends, which closes the joints.

fn assemble(in: VertexInput, placement: Placement) -> Corner {
    let first = in.vertex_index / 6u * 2u;
    let corner = quad_corner(in.vertex_index);
    let is_end = u32(corner.x > 0.0);
    let own = locate_index(first + is_end, in, placement);
    let other = locate_index(first + 1u - is_end, in, placement);
    let here = before_near_plane(own.clip, other.clip);
    let there = before_near_plane(other.clip, own.clip);

    let away = (here.xy / here.w - there.xy / there.w) * view.size;
    let outwards = select(vec2f(corner.x, 0.0), normalize(away), dot(away, away) > 1e-12);
    let sideways = vec2f(-outwards.y, outwards.x) * corner.x * corner.y;
    return Corner(widen(here, outwards + sideways), own.point);
}

// An end behind the camera cannot be projected, so it is moved along the line to the near plane.
fn before_near_plane(end: vec4f, other: vec4f) -> vec4f {
    let ahead = end.w - end.z;
    let other_ahead = other.w - other.z;
    if ahead >= 0.0 || other_ahead <= 0.0 {
        return end;
    }
    return mix(end, other, ahead / (ahead - other_ahead));
}
