// Writes the indices of a view's pooled triangles.

@group(0) @binding(0) var<storage, read> geometry: array<u32>;
@group(0) @binding(1) var<storage, read> pieces: array<Piece>;
@group(0) @binding(2) var<storage, read> hints: Hints;
@group(0) @binding(3) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size(BLOCK_SIZE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let triangle = id.x;
    if triangle >= hints.indexed_triangles {
        return;
    }
    let piece = pieces[piece_of(triangle)];
    for (var corner = 0u; corner < 3u; corner++) {
        indices[3u * triangle + corner] = piece.index_base | vertex_of(piece, triangle, corner);
    }
}
