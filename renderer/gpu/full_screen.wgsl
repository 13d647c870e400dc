// One triangle that covers the viewport, at the far plane. Draw it with three vertices.

struct FullScreen {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex_main(@builtin(vertex_index) corner: u32) -> FullScreen {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0;
    return FullScreen(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
