// WebGPU's lines and points are one pixel wide, so wider ones are drawn as quads. A quad takes six
// invocations, which read the mesh's buffers themselves.

@group(1) @binding(26) var<storage, read> vertices: array<f32>;
@group(1) @binding(27) var<storage, read> indices: array<u32>;
@group(1) @binding(28) var<uniform> wide: Wide;

// Each coordinate is -1 or 1. The bits are those of two triangles' six corners.
fn quad_corner(invocation: u32) -> vec2f {
    let bits = vec2u(0x32u, 0x2cu) >> vec2u(invocation % 6u);
    return vec2f(bits & vec2u(1u)) * 2.0 - 1.0;
}

fn locate_index(nth: u32, in: VertexInput, placement: Placement) -> Corner {
    let vertex = read_vertex(in, indices[wide.first_index + nth]);
    return lifted(locate(vertex, placement), wide.pixels);
}

// Moves a point on the screen by `steps` times half the width.
fn widen(clip: vec4f, steps: vec2f) -> vec4f {
    return vec4f(clip.xy + steps * wide.pixels / view.size * clip.w, clip.zw);
}

// A square around each point.
fn point_corner(in: VertexInput, placement: Placement) -> Corner {
    let center = locate_index(in.vertex_index / 6u, in, placement);
    return Corner(widen(center.clip, quad_corner(in.vertex_index)), center.point);
}

// A rectangle around each line. It reaches half its width past both ends, which closes the joints.
fn line_corner(in: VertexInput, placement: Placement) -> Corner {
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
