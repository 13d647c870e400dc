// A square around each point.

fn assemble(in: VertexInput, placement: Placement) -> Corner {
    let center = locate_index(in.vertex_index / 6u, in, placement);
    return Corner(widen(center.clip, quad_corner(in.vertex_index)), center.point);
}
