// Builds the depth pyramid: the farthest depth in each cell of a view, at every size of cell.

@group(0) @binding(0) var<uniform> area: Area;
@group(0) @binding(1) var depth: DepthTexture;
@group(0) @binding(2) var<storage, read_write> pyramid: array<f32>;

@compute @workgroup_size(CELLS_PER_WORKGROUP, CELLS_PER_WORKGROUP)
fn finest(@builtin(global_invocation_id) id: vec3u) {
    let size = level_size(0u);
    if any(id.xy >= size) {
        return;
    }
    let first = id.xy * CELL_PIXELS;
    let end = min(first + CELL_PIXELS, area.size);
    var farthest = 1.0;
    for (var y = first.y; y < end.y; y++) {
        for (var x = first.x; x < end.x; x++) {
            let pixel = area.origin + vec2u(x, y);
            // Without multisampling, the last argument is the mip level, and 0.
            for (var nth = 0u; nth < SAMPLES; nth++) {
                farthest = min(farthest, textureLoad(depth, pixel, i32(nth)));
            }
        }
    }
    pyramid[id.y * size.x + id.x] = farthest;
}

fn reduce(level: u32, lane: u32) {
    let size = level_size(level);
    let start = level_start(level);
    let finer = level_size(level - 1u);
    let finer_start = level_start(level - 1u);
    for (var cell = lane; cell < size.x * size.y; cell += BLOCK_SIZE) {
        let low = 2u * vec2u(cell % size.x, cell / size.x);
        let high = min(low + 1u, finer - 1u);
        let top = finer_start + low.y * finer.x;
        let bottom = finer_start + high.y * finer.x;
        pyramid[start + cell] = min(
            min(pyramid[top + low.x], pyramid[top + high.x]),
            min(pyramid[bottom + low.x], pyramid[bottom + high.x]),
        );
    }
}

// One workgroup makes all the other levels, which are too small to be worth a dispatch each.
@compute @workgroup_size(BLOCK_SIZE)
fn coarser(@builtin(local_invocation_index) lane: u32) {
    for (var level = 1u; level < PYRAMID_LEVELS; level++) {
        reduce(level, lane);
        storageBarrier();
    }
}
