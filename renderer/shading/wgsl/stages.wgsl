// The fixed stages of every material. shader.ts supplies these hooks. It writes the shortest itself,
// and takes the others from a file or from the graph:
//
//   fetch        an invocation's object and vertex       the vertex buffers, or pooled.wgsl
//   place        where the object or instance stands     its record, or placed_instances.wgsl
//   assemble     a corner of a primitive                 one vertex, or wide.wgsl
//   displace     a position after the vertex offset      the graph
//   pack         a corner as varyings; unpack undoes it  whatever the graph and the model read
//   evaluate     the surface at a pixel                  the graph
//   cut_out      discards a pixel                        the alpha mode
//   shade        a surface's colour                      its base colour, or lit.wgsl
//   fragment_of  what is written to the target           that colour, or to_hdr.wgsl

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage, read> objects: array<Object>;
@group(1) @binding(0) var<storage, read> materials: array<vec4f>;

// From a mesh's own space to the camera's relative one.
struct Placement {
    basis: mat3x3f,
    origin: vec3f,
    normal_scale: f32,
    color: vec4f,
}

// The triangle at a pixel, for shaders that read shadows.
struct Facet {
    normal: vec3f,
    // The square of how much the smooth normal turns from pixel to pixel.
    bend: f32,
    // The way to the next pixel, across and down.
    dx: vec3f,
    dy: vec3f,
}

// A point of a mesh, as a graph sees it. What the mesh lacks has a neutral value.
struct Point {
    position: vec3f,
    local_position: vec3f,
    local_normal: vec3f,
    // Of the front face. `side` is -1 when the back is seen.
    normal: vec3f,
    side: f32,
    // -1 in an object that is mirrored.
    handedness: f32,
    tangent: vec4f,
    color: vec4f,
    uv0: vec2f,
    uv1: vec2f,
    uv2: vec2f,
    uv3: vec2f,
    // How much the placement stretches a length along the normal.
    scale: f32,
    pixel: vec2f,
    material: u32,
    // Those of its entry's marks that bear on the shadows that it receives.
    shadow_marks: u32,
    facet: Facet,
}

struct Corner {
    clip: vec4f,
    point: Point,
}

fn object_placement(in: VertexInput) -> Placement {
    let object = &objects[in.object];
    let basis = mat3x3f((*object).x_axis, (*object).y_axis, (*object).z_axis);
    return Placement(basis, in.relative_position, (*object).normal_scale, vec4f(1.0));
}

// Takes a vertex, whose normal and tangent are in the mesh's space, to where it is drawn.
fn locate(vertex: Point, placement: Placement) -> Corner {
    var point = vertex;
    point.position = placement.basis * vertex.local_position + placement.origin;
    point.normal = transform_normal(placement.basis, vertex.local_normal)
        * (placement.normal_scale * vertex.handedness);
    point.tangent = vec4f(placement.basis * vertex.tangent.xyz, vertex.tangent.w * vertex.handedness);
    point.color = vertex.color * placement.color;
    point.scale = scale_along(placement.basis, vertex.local_normal);
    point.position = displace(point, placement.basis);
    return Corner(view.relative_to_clip * vec4f(point.position, 1.0), point);
}

@vertex
fn vertex_main(given: StageInput) -> Varyings {
    let in = fetch(given);
    return pack(assemble(in, place(in)));
}

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) front: bool) -> Fragment {
    let point = unpack(in, select(1.0, -1.0, TWO_SIDED && !front));
    let surface = evaluate(point, in);
    cut_out(point, surface);
    let alpha = select(1.0, saturate(surface.baseColor.a), BLENDED);
    return fragment_of(shade(point, surface, alpha), alpha);
}
