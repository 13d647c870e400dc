// Lists the chosen entries as pieces, in their order, and makes each batch's draws.

@group(1) @binding(2) var<storage, read> shapes: array<Shape>;
@group(1) @binding(3) var<storage, read_write> blocks: array<Choices>;
@group(1) @binding(4) var<uniform> allowance: Allowance;
@group(2) @binding(0) var<storage, read_write> pieces: array<Piece>;
@group(2) @binding(1) var<storage, read_write> hints: Hints;
@group(2) @binding(2) var<storage, read_write> draws: array<PooledDraw>;

struct Counts {
    pieces: u32,
    triangles: u32,
}

// What was chosen before an entry.
fn before(index: u32) -> Counts {
    let block = &blocks[index / BLOCK_SIZE];
    let sum = (*block).before_block + (*block).before_entry[index % BLOCK_SIZE];
    return Counts(sum.x, sum.y);
}

fn emit_draws(row: u32, batch: Batch) {
    let start = before(batch.start);
    let end = before(batch.end);
    var indexed_end = end.triangles;
    let most_pieces = 1u << (32u - batch.vertex_bits);
    if end.pieces - start.pieces > most_pieces {
        indexed_end = before(batch.start + most_pieces).triangles;
    }
    indexed_end = max(start.triangles, min(indexed_end, allowance.triangles));
    let first_index = 3u * min(start.triangles, allowance.triangles);
    let index_count = 3u * (indexed_end - start.triangles);
    draws[2u * row] = PooledDraw(index_count, 1u, first_index, 0u, 0u, start.pieces, batch.vertex_bits);
    draws[2u * row + 1u] = PooledDraw(3u * (end.triangles - indexed_end), 1u, 0u, 0u, 0u, indexed_end, 0u);
}

fn emit_piece(entry: Entry, batch: Batch, level: u32, start: Counts) {
    let shape = &shapes[entry.shape];
    pieces[start.pieces] = Piece(
        relative_position(objects[entry.object]),
        entry.object,
        entry.material | select(0u, SIMPLIFIED, level > 0u),
        (*shape).first_word,
        (*shape).vertex_capacity,
        (*shape).first_index[level],
        start.triangles,
        (start.pieces - before(batch.start).pieces) << batch.vertex_bits,
    );
    let end = start.triangles + (*shape).triangles[level];
    for (var hint = hints_before(start.triangles); hint < hints_before(end); hint++) {
        hints.pieces[hint] = start.pieces;
    }
}

fn hints_before(triangle: u32) -> u32 {
    return min((triangle + HINT_SPACING - 1u) / HINT_SPACING, MAX_HINTS);
}

@compute @workgroup_size(BLOCK_SIZE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index == batches.entry_count {
        let total = before(index);
        hints.indexed_triangles = min(total.triangles, allowance.triangles);
        hints.pieces[hints_before(total.triangles)] = total.pieces - 1u;
    }
    if index >= batches.entry_count {
        return;
    }
    let entry = entries[index];
    let batch = batches.list[entry.batch];
    if index == batch.start && index < batch.end && batch.vertex_bits > 0u {
        emit_draws(entry.batch, batch);
    }
    let level = blocks[index / BLOCK_SIZE].level[index % BLOCK_SIZE];
    if level != NOT_DRAWN {
        emit_piece(entry, batch, level, before(index));
    }
}
