// What graphs and the fixed stages work out normals and coordinates with.

// The cofactor matrix is the inverse transpose up to a scale, and exists for flattened objects too.
fn transform_normal(basis: mat3x3f, normal: vec3f) -> vec3f {
    let cofactors = mat3x3f(
        cross(basis[1], basis[2]),
        cross(basis[2], basis[0]),
        cross(basis[0], basis[1]),
    );
    return cofactors * normal;
}

// Without a normal, the mean of all directions.
fn scale_along(basis: mat3x3f, normal: vec3f) -> f32 {
    return length(basis * unit(select(normal, vec3f(1.0), all(normal == vec3f(0.0)))));
}

// Beyond 16 repeats a pixel, every sample is the last mip's one texel. Lavapipe's anisotropic filter
// would still visit each repeat, for minutes a frame at a horizon, so one repeat a pixel stands in.
fn tamed(uv: vec2f, pixel: vec2f) -> vec2f {
    let rate = max(abs(dpdxCoarse(uv)), abs(dpdyCoarse(uv)));
    return select(pixel, uv, all(rate <= vec2f(16.0)));
}

// Leaves a zero vector as it is, where `normalize` would give NaN.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

fn towards_eye(position: vec3f) -> vec3f {
    return -select(normalize(position), view.forward, view.orthographic != 0.0);
}

// A vertex must move in a shadow map as it does for the camera that the shadows are for.
fn towards_viewer(position: vec3f) -> vec3f {
    return normalize(view.viewer.xyz - position * view.viewer.w);
}

// The normal of the triangle's visible side.
fn flat_normal(position: vec3f) -> vec3f {
    return normalize(cross(normalize(dpdy(position)), normalize(dpdx(position))));
}

// The tangent that a mesh would have for these UVs. In glTF, v runs down and the bitangent up.
fn derived_tangent(point: Point, uv: vec2f) -> vec4f {
    let dx = dpdx(point.position);
    let dy = dpdy(point.position);
    let uv_dx = dpdx(uv);
    let uv_dy = dpdy(uv);
    let winding = sign(uv_dx.x * uv_dy.y - uv_dx.y * uv_dy.x);
    let along_u = (dx * uv_dy.y - dy * uv_dx.y) * winding;
    let along_v = (dy * uv_dx.x - dx * uv_dy.x) * winding;
    return vec4f(along_u, -sign(dot(cross(point.normal, along_u), along_v)));
}

fn bend_normal(point: Point, tangent: vec4f, texel: vec3f, strength: f32) -> vec3f {
    let normal = point.normal;
    let across = tangent.xyz - normal * dot(normal, tangent.xyz);
    // Where the UVs do not change there is no tangent, and the normal stays as it is.
    let right = unit(across);
    let up = cross(normal, right) * tangent.w;
    let bump = texel * 2.0 - 1.0;
    return unit((right * bump.x + up * bump.y) * strength + normal * bump.z) * point.side;
}
