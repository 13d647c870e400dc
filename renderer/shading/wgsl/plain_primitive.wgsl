// A triangle: the GPU assembles it from its vertices.

fn assemble(in: VertexInput, placement: Placement) -> Corner {
    return locate(read_vertex(in), placement);
}
