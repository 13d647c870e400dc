// The vertices of a pooled draw. An index names a piece and one of its mesh's vertices, so a vertex
// that triangles share is still shaded once.

struct StageInput {
    @builtin(vertex_index) index: u32,
    @location(0) first: u32,
    @location(1) vertex_bits: u32,
}

struct VertexInput {
    relative_position: vec3f,
    object: u32,
    material: u32,
    first_word: u32,
    vertex_capacity: u32,
    vertex: u32,
}

fn fetch(in: StageInput) -> VertexInput {
    var piece: Piece;
    var vertex: u32;
    if in.vertex_bits > 0u {
        piece = pieces[in.first + (in.index >> in.vertex_bits)];
        vertex = in.index & ((1u << in.vertex_bits) - 1u);
    } else {
        let triangle = in.first + in.index / 3u;
        piece = pieces[piece_of(triangle)];
        vertex = vertex_of(piece, triangle, in.index % 3u);
    }
    return VertexInput(
        piece.relative_position,
        piece.object,
        piece.material,
        piece.first_word,
        piece.vertex_capacity,
        vertex,
    );
}

fn pooled_float(word: u32) -> f32 {
    return bitcast<f32>(geometry[word]);
}
