// One invocation moves one vertex of one pose. scene/animation/deformer.ts does the same on the
// CPU.

struct Source {
    deformer: Deformer,
    words: array<u32>,
}

@group(0) @binding(0) var<storage, read> source: Source;
@group(0) @binding(1) var<storage, read> poses: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> vertices: array<f32>;

// Where a vertex's floats end, if it has a normal, and a tangent too.
const WITH_NORMAL = TANGENT_AT;
const WITH_TANGENT = HANDEDNESS_AT + 1u;

struct Vertex {
    position: vec3f,
    normal: vec3f,
    tangent: vec3f,
    handedness: f32,
}

fn read_float(at: u32) -> f32 {
    return bitcast<f32>(source.words[at]);
}

fn read_vector(at: u32) -> vec3f {
    return vec3f(read_float(at), read_float(at + 1u), read_float(at + 2u));
}

fn write_vector(at: u32, vector: vec3f) {
    vertices[at] = vector.x;
    vertices[at + 1u] = vector.y;
    vertices[at + 2u] = vector.z;
}

fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn read_rest(index: u32) -> Vertex {
    let floats = source.deformer.vertex_floats;
    var vertex = Vertex(read_vector(index * floats), vec3f(0.0), vec3f(0.0), 1.0);
    if floats >= WITH_NORMAL {
        vertex.normal = read_vector(index * floats + NORMAL_AT);
    }
    if floats >= WITH_TANGENT {
        vertex.tangent = read_vector(index * floats + TANGENT_AT);
        vertex.handedness = read_float(index * floats + HANDEDNESS_AT);
    }
    return vertex;
}

fn morph(rest: Vertex, index: u32, pose: u32) -> Vertex {
    var vertex = rest;
    let offsets = source.deformer.morph_offsets;
    let first = source.words[source.deformer.morph_starts_at + index];
    let end = source.words[source.deformer.morph_starts_at + index + 1u];
    // An entry is the index of a target, and then its offsets.
    for (var at = first; at < end; at += 1u + 3u * offsets) {
        let which = source.words[at];
        let four = poses[pose + source.deformer.weights_vector + which / 4u];
        let weight = four[which % 4u];
        if weight != 0.0 {
            vertex.position += weight * read_vector(at + 1u);
            if offsets > 1u {
                vertex.normal += weight * read_vector(at + 4u);
            }
            if offsets > 2u {
                vertex.tangent += weight * read_vector(at + 7u);
            }
        }
    }
    return vertex;
}

fn skin(vertex: Vertex, index: u32, pose: u32) -> Vertex {
    let count = source.deformer.influence_count;
    // A joint's twelve numbers are its three axes and then its position.
    var a = vec4f(0.0);
    var b = vec4f(0.0);
    var c = vec4f(0.0);
    for (var influence = 0u; influence < count; influence++) {
        let at = source.deformer.influences_at + 2u * (index * count + influence);
        let weight = read_float(at + 1u);
        if weight > 0.0 {
            let joint = pose + JOINTS_AT + JOINT_VECTORS * source.words[at];
            a += weight * poses[joint];
            b += weight * poses[joint + 1u];
            c += weight * poses[joint + 2u];
        }
    }
    let basis = mat3x3f(a.xyz, vec3f(a.w, b.xy), vec3f(b.zw, c.x));
    // Scaled to about 1, so that the cofactors of a tiny or huge joint stay within a float's range.
    let size = max(max(length(basis[0]), length(basis[1])), max(length(basis[2]), 1e-18));
    let axes = basis * (1.0 / size);
    let cofactors = mat3x3f(
        cross(axes[1], axes[2]),
        cross(axes[2], axes[0]),
        cross(axes[0], axes[1]),
    );
    let handedness = select(1.0, -1.0, dot(axes[0], cofactors[0]) < 0.0);
    return Vertex(
        basis * vertex.position + c.yzw,
        unit(cofactors * vertex.normal) * handedness,
        unit(axes * vertex.tangent),
        vertex.handedness * handedness,
    );
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let count = source.deformer.vertex_count;
    let index = id.x + id.z * VERTICES_ACROSS;
    if index >= count {
        return;
    }
    let pose = id.y * source.deformer.pose_vectors;
    var vertex = read_rest(index);
    if source.deformer.morph_starts_at != 0u {
        vertex = morph(vertex, index, pose);
    }
    if source.deformer.influence_count > 0u {
        vertex = skin(vertex, index, pose);
    }
    let floats = source.deformer.vertex_floats;
    let copy = u32(poses[pose].x);
    let to = (copy * count + index) * floats;
    write_vector(to, vertex.position);
    if floats >= WITH_NORMAL {
        write_vector(to + NORMAL_AT, vertex.normal);
    }
    if floats >= WITH_TANGENT {
        write_vector(to + TANGENT_AT, vertex.tangent);
        vertices[to + HANDEDNESS_AT] = vertex.handedness;
    }
}
