// Culls in three steps: mark the visible entries, count them, and emit them for drawing.
// Counting, in place of an atomic append, keeps their order, so coplanar objects never flicker.

@group(1) @binding(2) var<storage, read_write> blocks: array<Block>;
@group(1) @binding(3) var<storage, read_write> visible_entries: array<Visible>;
@group(1) @binding(4) var<storage, read_write> draws: array<Draw>;

// A block has a bit for each entry.
const BLOCK_WORDS = BLOCK_SIZE / 32u;

var<workgroup> bits: array<atomic<u32>, BLOCK_WORDS>;
var<workgroup> totals: array<u32, BLOCK_SIZE>;

fn is_visible(index: u32) -> bool {
    if !is_candidate(index, false) {
        return false;
    }
    let entry = entries[index];
    let batch = batches.list[entry.batch];
    let box = place_box(objects[entry.object], batch.center, batch.extent);
    if !is_in_frustum(box) {
        return false;
    }
    return is_drawn_in_phase(index, box);
}

@compute @workgroup_size(BLOCK_SIZE)
fn mark(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) lane: u32) {
    if is_visible(block.x * BLOCK_SIZE + lane) {
        atomicOr(&bits[lane / 32u], 1u << (lane % 32u));
    }
    workgroupBarrier();
    if lane < BLOCK_WORDS {
        blocks[block.x].visible[lane] = atomicLoad(&bits[lane]);
    }
}

fn visible_in_words(block: u32, words: u32) -> u32 {
    var total = 0u;
    for (var word = 0u; word < words; word++) {
        total += countOneBits(blocks[block].visible[word]);
    }
    return total;
}

// One workgroup; each lane takes a run of blocks.
@compute @workgroup_size(BLOCK_SIZE)
fn count(@builtin(local_invocation_index) lane: u32) {
    let run = blocks_of(lane);
    var total = 0u;
    for (var block = run.start; block < run.end; block++) {
        blocks[block].visible_before = total;
        total += visible_in_words(block, BLOCK_WORDS);
    }
    totals[lane] = total;
    workgroupBarrier();
    var before = 0u;
    for (var earlier = 0u; earlier < lane; earlier++) {
        before += totals[earlier];
    }
    for (var block = run.start; block < run.end; block++) {
        blocks[block].visible_before += before;
    }
}

// How many entries before this one are visible.
fn rank(index: u32) -> u32 {
    let block = index / BLOCK_SIZE;
    let word = index % BLOCK_SIZE / 32u;
    let in_word = countOneBits(blocks[block].visible[word] & ((1u << (index % 32u)) - 1u));
    return blocks[block].visible_before + visible_in_words(block, word) + in_word;
}

@compute @workgroup_size(BLOCK_SIZE)
fn emit(@builtin(global_invocation_id) id: vec3u) {
    let index = id.x;
    if index >= batches.entry_count {
        return;
    }
    let entry = entries[index];
    let batch = batches.list[entry.batch];
    if index == batch.start && index < batch.end {
        let visible = rank(batch.end) - rank(index);
        draws[entry.batch] = Draw(batch.index_count, visible, batch.first_index, 0u, 0u);
    }
    let word = blocks[index / BLOCK_SIZE].visible[index % BLOCK_SIZE / 32u];
    if (word & (1u << (index % 32u))) != 0u {
        let at = relative_position(objects[entry.object]);
        let place = batch.start + rank(index) - rank(batch.start);
        visible_entries[place] = Visible(array(at.x, at.y, at.z), entry.object, entry.material);
    }
}
