// An ordinary object stands where its record says.

fn place(in: VertexInput) -> Placement {
    return object_placement(in);
}
