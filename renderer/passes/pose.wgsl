// One invocation works out one joint of one pose. It samples every node from there up to the root,
// so it waits for no other. The rules are those of curve.ts and blend.ts in scene/animation.

struct Requests {
    job: PoseJob,
    floats: array<f32>,
}

@group(0) @binding(0) var<storage, read> rig: array<f32>;
@group(0) @binding(1) var<storage, read> requests: Requests;
@group(0) @binding(2) var<storage, read_write> poses: array<vec4f>;

// Enough for a float's precision in the widest turn.
const SLERP_TERMS = 20.0;

fn rig_vector(at: u32) -> vec3f {
    return vec3f(rig[at], rig[at + 1u], rig[at + 2u]);
}

// The fourth number means nothing unless the value is a rotation.
fn rig_value(at: u32) -> vec4f {
    return vec4f(rig_vector(at), rig[at + 3u]);
}

// It sums the series of sin(t angle) / sin(angle), since WGSL's sin and acos may be coarse.
fn slerp(a: vec4f, b: vec4f, t: f32) -> vec4f {
    let cosine = dot(a, b);
    let shares = vec2f(1.0 - t, t);
    var sum = vec2f(1.0);
    for (var n = SLERP_TERMS; n > 0.0; n -= 1.0) {
        sum = 1.0 + sum * (shares * shares - n * n) * ((abs(cosine) - 1.0) / (n * (2.0 * n + 1.0)));
    }
    return a * (shares.x * sum.x) + select(b, -b, cosine < 0.0) * (shares.y * sum.y);
}

fn approach(value: vec4f, goal: vec4f, share: f32, is_rotation: bool) -> vec4f {
    if share >= 1.0 {
        return goal;
    }
    if is_rotation {
        return slerp(value, goal, share);
    }
    return value + share * (goal - value);
}

// The last key at or before a time, or else the first.
fn key_at(times: u32, count: u32, time: f32) -> u32 {
    var low = 0u;
    var high = count - 1u;
    while low < high {
        let middle = (low + high + 1u) / 2u;
        if rig[times + middle] <= time {
            low = middle;
        } else {
            high = middle - 1u;
        }
    }
    return low;
}

fn sample_curve(curve: u32, time: f32, is_rotation: bool) -> vec4f {
    let method = u32(rig[curve]);
    let count = u32(rig[curve + KEY_COUNT_AT]);
    let times = u32(rig[curve + TIMES_AT]);
    let width = select(3u, 4u, is_rotation);
    let key = key_at(times, count, time);
    // A cubic key is a slope, its value and another slope.
    let at = curve + VALUES_AT + select(key, 3u * key + 1u, method == CUBIC) * width;
    var value = rig_value(at);
    if method != STEP && key + 1u < count && time > rig[times + key] {
        let span = rig[times + key + 1u] - rig[times + key];
        let t = (time - rig[times + key]) / span;
        if method == CUBIC {
            value += t * t * (3.0 - 2.0 * t) * (rig_value(at + 3u * width) - value)
                + span * t * (t - 1.0) * (t - 1.0) * rig_value(at + width)
                + span * t * t * (t - 1.0) * rig_value(at + 2u * width);
        } else {
            value = approach(value, rig_value(at + width), t, is_rotation);
        }
    }
    if method == CUBIC && is_rotation {
        value = select(vec4f(0.0, 0.0, 0.0, 1.0), normalize(value), dot(value, value) > 0.0);
    }
    return value;
}

// The weighted average of the clips that have a curve for a node's position, rotation or scale.
fn blend(request: u32, node: u32, part: u32) -> vec4f {
    let is_rotation = part == ROTATION_AT;
    let rest = rig_value(node * NODE_FLOATS + part);
    var value = rest;
    var total = 0.0;
    for (var at = request + PLAYED_AT; at < request + MORPH_WEIGHTS_AT; at += PLAYED_FLOATS) {
        let weight = requests.floats[at + WEIGHT_AT];
        let curve = u32(rig[u32(requests.floats[at]) + node * CLIP_FLOATS_PER_NODE + part]);
        if weight > 0.0 && curve != 0u {
            let sampled = sample_curve(curve, requests.floats[at + TIME_AT], is_rotation);
            let share = select(weight / (total + weight), 1.0, total == 0.0);
            value = approach(value, sampled, share, is_rotation);
            total += weight;
        }
    }
    if total < 1.0 {
        value = approach(value, rest, 1.0 - total, is_rotation);
    }
    return value;
}

fn basis_of(q: vec4f, scale: vec3f, shear: vec3f) -> mat3x3f {
    let x = vec3f(1.0, 0.0, 0.0) + 2.0 * (q.y * vec3f(-q.y, q.x, -q.w) + q.z * vec3f(-q.z, q.w, q.x));
    let y = vec3f(0.0, 1.0, 0.0) + 2.0 * (q.x * vec3f(q.y, -q.x, q.w) + q.z * vec3f(-q.w, -q.z, q.y));
    let z = vec3f(0.0, 0.0, 1.0) + 2.0 * (q.x * vec3f(q.z, -q.w, -q.x) + q.y * vec3f(q.w, q.z, -q.y));
    return mat3x3f(x * scale.x, x * shear.x + y * scale.y, x * shear.y + y * shear.z + z * scale.z);
}

// Passes on what the CPU knows of a pose: its copy's index and its morph weights.
fn copy_request(request: u32, pose: u32) {
    poses[pose] = vec4f(requests.floats[request]);
    var at = request + MORPH_WEIGHTS_AT;
    for (var to = JOINTS_AT + JOINT_VECTORS * requests.job.joint_count; to < requests.job.pose_vectors; to++) {
        poses[pose + to] = vec4f(
            requests.floats[at],
            requests.floats[at + 1u],
            requests.floats[at + 2u],
            requests.floats[at + 3u],
        );
        at += 4u;
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let job = requests.job;
    if id.x >= job.joint_count {
        return;
    }
    let request = id.y * job.request_floats;
    let pose = (job.first_pose + id.y) * job.pose_vectors;
    if id.x == 0u {
        copy_request(request, pose);
    }
    let joint = job.skin_at + SKIN_JOINTS_AT + id.x * JOINT_FLOATS;
    let bind = joint + BIND_AT;
    var basis = mat3x3f(rig_vector(bind), rig_vector(bind + 3u), rig_vector(bind + 6u));
    var position = rig_vector(bind + 9u);
    var next = rig[joint];
    while next >= 0.0 {
        let node = u32(next);
        let local = basis_of(
            blend(request, node, ROTATION_AT),
            blend(request, node, SCALE_AT).xyz,
            rig_vector(node * NODE_FLOATS + SHEAR_AT),
        );
        basis = local * basis;
        position = local * position + blend(request, node, POSITION_AT).xyz;
        next = rig[node * NODE_FLOATS + PARENT_AT];
    }
    let to = pose + JOINTS_AT + JOINT_VECTORS * id.x;
    poses[to] = vec4f(basis[0], basis[1].x);
    poses[to + 1u] = vec4f(basis[1].yz, basis[2].xy);
    poses[to + 2u] = vec4f(basis[2].z, position - rig_vector(job.skin_at));
}
