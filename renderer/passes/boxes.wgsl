// What all culling shares: the view, the entries, and the box around each.

struct Batches {
    entry_count: u32,
    list: array<Batch>,
}

// `axes` reach from the centre to three of its faces.
struct Box {
    center: vec3f,
    axes: mat3x3f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> objects: array<Object>;
@group(1) @binding(0) var<storage, read> entries: array<Entry>;
@group(1) @binding(1) var<storage, read> batches: Batches;

// One more than the entries fill, as `blocksFor` in world/batches.ts has it.
fn block_count() -> u32 {
    return batches.entry_count / BLOCK_SIZE + 1u;
}

struct BlockRun {
    start: u32,
    end: u32,
}

// The blocks that a lane takes, when one workgroup goes through them all.
fn blocks_of(lane: u32) -> BlockRun {
    let each = block_count() / BLOCK_SIZE + 1u;
    return BlockRun(lane * each, min((lane + 1u) * each, block_count()));
}

fn relative_position(object: Object) -> vec3f {
    let position = Bits64(vec3u(object.x_low, object.y_low, object.z_low), object.high);
    return subtract_f64(position, Bits64(view.eye_low, view.eye_high));
}

fn basis_of(object: Object) -> mat3x3f {
    return mat3x3f(object.x_axis, object.y_axis, object.z_axis);
}

// Whether an entry is in use, is one that this view shows, and is pooled or not as asked.
fn is_candidate(index: u32, pooled: bool) -> bool {
    if index >= batches.entry_count {
        return false;
    }
    let entry = entries[index];
    let batch = batches.list[entry.batch];
    // A batch that moved leaves its old entries behind.
    return entry.object != VACANT && index >= batch.start && index < batch.end
        && (entry.material & view.skipped_marks) == 0u && (batch.vertex_bits > 0u) == pooled;
}

fn place_box(object: Object, center: vec3f, extent: vec3f) -> Box {
    return Box(
        relative_position(object) + basis_of(object) * center,
        mat3x3f(object.x_axis * extent.x, object.y_axis * extent.y, object.z_axis * extent.z),
    );
}

// How far the box reaches from its centre along a unit direction.
fn reach(box: Box, direction: vec3f) -> f32 {
    return dot(abs(direction * box.axes), vec3f(1.0));
}

fn is_in_frustum(box: Box) -> bool {
    var inside = true;
    for (var side = 0u; side < 6u; side++) {
        let plane = view.planes[side];
        inside &= dot(plane.xyz, box.center) + plane.w + reach(box, plane.xyz) >= 0.0;
    }
    return inside;
}
