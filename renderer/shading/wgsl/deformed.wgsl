// A skinned or morphed object's vertices are where the deform pass left them.

@group(1) @binding(29) var<storage, read> deformed_vertices: array<f32>;
@group(1) @binding(30) var<storage, read> deformed_starts: array<u32>;

fn deformed_vector(at: u32) -> vec3f {
    return vec3f(deformed_vertices[at], deformed_vertices[at + 1u], deformed_vertices[at + 2u]);
}
