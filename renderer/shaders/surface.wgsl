// What every material's shader is built on.

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> objects: array<Object>;
@group(1) @binding(0) var<storage, read> materials: array<vec4f>;

// A point of a mesh, as a graph sees it. What the mesh lacks has a neutral value.
struct Fragment {
    position: vec3f,
    local_position: vec3f,
    // Of the front face. `side` is -1 when the back is seen.
    normal: vec3f,
    side: f32,
    tangent: vec4f,
    color: vec4f,
    uv: array<vec2f, 4>,
}

// What a graph gives to its shading model.
struct Surface {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    normal: vec3f,
    emissive: vec3f,
    occlusion: f32,
}

// The cofactor matrix is the inverse transpose up to a scale, and exists for flattened objects too.
fn transform_normal(basis: mat3x3f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(
        cross(basis[1], basis[2]),
        cross(basis[2], basis[0]),
        cross(basis[0], basis[1]),
    );
    return cofactors * normal;
}

// Beyond 16 repeats a pixel, every sample is the last mip's one texel. Lavapipe's anisotropic filter
// would still visit each repeat, for minutes a frame at a horizon, so one repeat a pixel stands in.
fn tamed(uv: vec2f, pixel: vec2f) -> vec2f {
    let rate = max(abs(dpdxCoarse(uv)), abs(dpdyCoarse(uv)));
    return select(pixel, uv, all(rate <= vec2f(16.0)));
}

// Leaves a zero vector as it is, where `normalize` would poison the pixel.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// The normal of the triangle's visible side.
fn flat_normal(position: vec3f) -> vec3f {
    return normalize(cross(normalize(dpdy(position)), normalize(dpdx(position))));
}

// The tangent that a mesh would have for these UVs. In glTF, v runs down and the bitangent up.
fn derived_tangent(fragment: Fragment, uv: vec2f) -> vec4f {
    let dx = dpdx(fragment.position);
    let dy = dpdy(fragment.position);
    let uv_dx = dpdx(uv);
    let uv_dy = dpdy(uv);
    let winding = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    let along_u = (dx * uv_dy.y - dy * uv_dx.y) * winding;
    let along_v = (dy * uv_dx.x - dx * uv_dy.x) * winding;
    return vec4f(along_u, -sign(dot(cross(fragment.normal, along_u), along_v)));
}

fn bend_normal(fragment: Fragment, tangent: vec4f, texel: vec3f, strength: f32) -> vec3f {
    let normal = fragment.normal;
    let across = tangent.xyz - normal * dot(normal, tangent.xyz);
    // Where the UVs do not change there is no tangent, and the normal stays as it is.
    let right = unit(across);
    let up = cross(normal, right) * tangent.w;
    let bump = texel * 2.0 - 1.0;
    return normalize((right * bump.x + up * bump.y) * strength + normal * bump.z) * fragment.side;
}
