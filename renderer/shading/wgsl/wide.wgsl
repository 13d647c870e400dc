// WebGPU's lines and points are one pixel wide, so wider ones are drawn as quads. A quad takes six
// invocations, which read the mesh's buffers themselves.

@group(1) @binding(26) var<storage, read> vertices: array<f32>;
@group(1) @binding(27) var<storage, read> indices: array<u32>;
@group(1) @binding(28) var<uniform> wide: Wide;

// Each coordinate is -1 or 1. The bits are those of two triangles' six corners.
fn quad_corner(invocation: u32) -> vec2f {
    let bits = vec2u(0x32u, 0x2cu) >> vec2u(invocation % 6u);
    return vec2f(bits & vec2u(1u)) * 2.0 - 1.0;
}

fn locate_index(nth: u32, in: VertexInput, placement: Placement) -> Corner {
    let vertex = read_vertex(in, indices[wide.first_index + nth]);
    return lifted(locate(vertex, placement), wide.pixels);
}

// Moves a point on the screen by `steps` times half the width.
fn widen(clip: vec4f, steps: vec2f) -> vec4f {
    return vec4f(clip.xy + steps * wide.pixels / view.size * clip.w, clip.zw);
}
