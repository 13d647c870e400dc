// The first steps for pooled entries: choose each one's level of detail, or none, and count the
// pieces and triangles before it.

@group(1) @binding(2) var<storage, read> shapes: array<Shape>;
@group(1) @binding(3) var<storage, read_write> blocks: array<Choices>;
@group(1) @binding(4) var<uniform> allowance: Allowance;

// Each is a count of pieces and one of triangles, which are summed together.
var<workgroup> counts: array<vec2u, BLOCK_SIZE>;

// No less than the most that a basis lengthens a vector, and exactly that without shear.
fn greatest_scale(basis: mat3x3f) -> f32 {
    let products = transpose(basis) * basis;
    let sums = abs(products[0]) + abs(products[1]) + abs(products[2]);
    return sqrt(max(sums.x, max(sums.y, sums.z)));
}

// The longest that a step anywhere in the box can be, and yet cover only one pixel.
fn metres_per_pixel(box: Box) -> f32 {
    let rows = transpose(view.relative_to_clip);
    let half_size = 1.0 / vec2f(length(rows[0].xyz), length(rows[1].xyz));
    let at_unit_depth = 2.0 * half_size.y / view.size.y;
    if view.orthographic != 0.0 {
        return at_unit_depth;
    }
    let depth = dot(view.forward, box.center) - reach(box, view.forward);
    // Perspective stretches things away from the view's axis, and most in its corners.
    let farthest = length(box.center) + length(box.axes[0]) + length(box.axes[1]) + length(box.axes[2]);
    let stretch = min(length(vec3f(half_size, 1.0)), farthest / max(depth, 1e-30));
    return at_unit_depth * depth / stretch;
}

fn level_for(index: u32) -> u32 {
    if !is_candidate(index, true) {
        return NOT_DRAWN;
    }
    let object = objects[entries[index].object];
    let shape = &shapes[entries[index].shape];
    let box = place_box(object, (*shape).center, (*shape).extent);
    if (*shape).triangles[0] == 0u || !is_in_frustum(box) {
        return NOT_DRAWN;
    }
    if !is_drawn_in_phase(index, box) {
        return NOT_DRAWN;
    }
    let allowed = allowance.error_pixels * metres_per_pixel(box) / greatest_scale(basis_of(object));
    var level = 0u;
    while level + 1u < (*shape).level_count && (*shape).error[level + 1u] < allowed {
        level++;
    }
    return level;
}

// Turns each lane's count into the sum of those before it, and gives the sum of all.
fn sum_counts() -> vec2u {
    var total = vec2u(0u);
    for (var lane = 0u; lane < BLOCK_SIZE; lane++) {
        let own = counts[lane];
        counts[lane] = total;
        total += own;
    }
    return total;
}

// Leaves each block's own total in `before_block`.
@compute @workgroup_size(BLOCK_SIZE)
fn choose(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    let index = block.x * BLOCK_SIZE + lane;
    let level = level_for(index);
    var own = vec2u(0u);
    if level != NOT_DRAWN {
        own = vec2u(1u, shapes[entries[index].shape].triangles[level]);
    }
    counts[lane] = own;
    workgroupBarrier();
    if lane == 0u {
        blocks[block.x].before_block = sum_counts();
    }
    workgroupBarrier();
    blocks[block.x].before_entry[lane] = counts[lane];
    blocks[block.x].level[lane] = level;
}

// One workgroup; each lane takes a run of blocks.
@compute @workgroup_size(BLOCK_SIZE)
fn count(@builtin(local_invocation_index) lane: u32) {
    let run = blocks_of(lane);
    var total = vec2u(0u);
    for (var block = run.start; block < run.end; block++) {
        let own = blocks[block].before_block;
        blocks[block].before_block = total;
        total += own;
    }
    counts[lane] = total;
    workgroupBarrier();
    if lane == 0u {
        sum_counts();
    }
    workgroupBarrier();
    for (var block = run.start; block < run.end; block++) {
        blocks[block].before_block += counts[lane];
    }
}
