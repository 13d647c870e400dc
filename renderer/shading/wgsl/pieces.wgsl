// Finds the vertices of a view's pooled triangles, which are numbered through all of its pieces.
// Whoever includes this declares `geometry`, `pieces` and `hints`.

// The last piece that begins at or before the triangle. The hints leave few to search.
fn piece_of(triangle: u32) -> u32 {
    let hint = min(triangle / HINT_SPACING, MAX_HINTS - 1u);
    var low = hints.pieces[hint];
    var high = hints.pieces[hint + 1u];
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if pieces[middle].first_triangle <= triangle {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    return low;
}

// A pooled draw has one winding and culls back faces, so what needs the other is turned over here.
fn vertex_of(piece: Piece, triangle: u32, corner: u32) -> u32 {
    let turned = ((piece.material & MIRRORED) != 0u) != ((piece.material & BACK_SIDE) != 0u);
    let nth = select(corner, (3u - corner) % 3u, turned);
    let index = piece.first_index + 3u * (triangle - piece.first_triangle) + nth;
    if piece.vertex_capacity > SHORT_VERTICES {
        return geometry[index];
    }
    return (geometry[index / 2u] >> (index % 2u * 16u)) & 0xffffu;
}
