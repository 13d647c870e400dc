// Spreads one packed upload over the object records and the batch entries.

// Offsets are in words of `upload.words`.
struct Section {
    count: u32,
    // Where the destinations are listed, or DENSE when item i goes to i.
    destinations: u32,
    values: u32,
}

struct Upload {
    sections: array<Section, 3>,
    words: array<u32>,
}

const DENSE = 0xffffffffu;
const POSITIONS = 0u;
const SHAPES = 1u;
const OBJECT_WORDS = 16u;

@group(0) @binding(0) var<storage, read> upload: Upload;
// Plain words, because one record's position and shape are written by different invocations.
@group(0) @binding(1) var<storage, read_write> objects: array<u32>;
@group(0) @binding(2) var<storage, read_write> entries: array<u32>;

fn read_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(upload.words[at], upload.words[at + 1u], upload.words[at + 2u]));
}

fn write_position(record: u32, at: u32) {
    for (var axis = 0u; axis < 3u; axis++) {
        objects[record + 4u * axis + 3u] = upload.words[at + 2u * axis];
        objects[record + 12u + axis] = upload.words[at + 2u * axis + 1u];
    }
}

fn write_axis(at: u32, rotation: vec4f, axis: vec3f) {
    let turned = axis + 2.0 * cross(rotation.xyz, cross(rotation.xyz, axis) + rotation.w * axis);
    let bits = bitcast<vec3u>(turned);
    objects[at] = bits.x;
    objects[at + 1u] = bits.y;
    objects[at + 2u] = bits.z;
}

fn write_shape(record: u32, at: u32) {
    let rotation = vec4f(read_vector(at), bitcast<f32>(upload.words[at + 3u]));
    let scale = read_vector(at + 4u);
    let shear = read_vector(at + 7u);
    write_axis(record, rotation, vec3f(scale.x, 0.0, 0.0));
    write_axis(record + 4u, rotation, vec3f(shear.x, scale.y, 0.0));
    write_axis(record + 8u, rotation, vec3f(shear.yz, scale.z));
    let size = max(dot(scale, scale), 1e-36);
    let mirrored = sign(scale.x) * sign(scale.y) * sign(scale.z) < 0.0;
    objects[record + 15u] = bitcast<u32>(select(1.0, -1.0, mirrored) / size);
}

@compute @workgroup_size(256)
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
        write_position(destination * OBJECT_WORDS, section.values + item * 6u);
    } else if id.y == SHAPES {
        write_shape(destination * OBJECT_WORDS, section.values + item * 10u);
    } else {
        for (var word = 0u; word < 3u; word++) {
            entries[destination * 3u + word] = upload.words[section.values + item * 3u + word];
        }
    }
}
