// Instances stand in their object's space, where the user's buffer says. Each begins with a
// position and a scale, a quaternion, and a colour.

@group(1) @binding(25) var<storage, read> instances: array<vec4f>;

// A place in clip space that is outside every view.
const UNSEEN = vec4f(0.0, 0.0, -1.0, 1.0);

fn scale_of(in: VertexInput) -> f32 {
    return max(instances[in.instance_index * INSTANCE_VECTORS].w, 0.0);
}

fn place(in: VertexInput) -> Placement {
    let object = object_placement(in);
    let first = in.instance_index * INSTANCE_VECTORS;
    let position = instances[first].xyz;
    let scale = scale_of(in);
    let rotation = instances[first + 1u];
    let own = mat3x3f(
        rotate(rotation, vec3f(scale, 0.0, 0.0)),
        rotate(rotation, vec3f(0.0, scale, 0.0)),
        rotate(rotation, vec3f(0.0, 0.0, scale)),
    );
    return Placement(
        object.basis * own,
        object.basis * position + object.origin,
        object.normal_scale / max(scale * scale, 1e-30),
        instances[first + 2u],
    );
}

// A quaternion of zeros leaves the vector as it is, like the identity.
fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}
