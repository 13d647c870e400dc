// A line or a point of one pixel: the GPU assembles it from its vertices.

fn assemble(in: VertexInput, placement: Placement) -> Corner {
    return lifted(locate(read_vertex(in), placement), 1.0);
}
