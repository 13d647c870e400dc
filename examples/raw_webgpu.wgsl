@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  let corners = array(vec2f(-0.6, -0.6), vec2f(0.6, -0.6), vec2f(0.0, 0.6));
  return vec4f(corners[index], 0.0, 1.0);
}

@fragment
fn orange() -> @location(0) vec4f {
  return vec4f(1.0, 0.6, 0.0, 1.0);
}
