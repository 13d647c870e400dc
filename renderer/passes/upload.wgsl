// Spreads one packed upload over the object records and the batch entries.

struct Upload {
    sections: array<Section, 3>,
    words: array<u32>,
}

const POSITIONS = 0u;
const BASES = 1u;

@group(0) @binding(0) var<storage, read> upload: Upload;
// Plain words, because one record's position and basis are written by different invocations.
@group(0) @binding(1) var<storage, read_write> objects: array<u32>;
@group(0) @binding(2) var<storage, read_write> entries: array<u32>;

fn write_position(record: u32, at: u32) {
    for (var axis = 0u; axis < 3u; axis++) {
        objects[record + AXIS_STRIDE * axis + LOW_AT] = upload.words[at + 2u * axis];
        objects[record + HIGH_AT + axis] = upload.words[at + 2u * axis + 1u];
    }
}

fn write_basis(record: u32, at: u32) {
    var size = 0.0;
    for (var nth = 0u; nth < BASIS_WORDS; nth++) {
        let word = upload.words[at + nth];
        objects[record + AXIS_STRIDE * (nth / 3u) + nth % 3u] = word;
        size += bitcast<f32>(word) * bitcast<f32>(word);
    }
    objects[record + NORMAL_SCALE_AT] = bitcast<u32>(1.0 / max(size, 1e-36));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let item = id.x;
    let section = upload.sections[id.y];
    if item >= section.count {
        return;
    }
    var destination = item;
    if section.destinations != DENSE {
        destination = upload.words[section.destinations + item];
    }
    if id.y == POSITIONS {
        write_position(destination * OBJECT_WORDS, section.values + item * POSITION_WORDS);
    } else if id.y == BASES {
        write_basis(destination * OBJECT_WORDS, section.values + item * BASIS_WORDS);
    } else {
        for (var word = 0u; word < ENTRY_WORDS; word++) {
            let value = upload.words[section.values + item * ENTRY_WORDS + word];
            entries[destination * ENTRY_WORDS + word] = value;
        }
    }
}
