@group(0) @binding(0) var<uniform> offset: vec4f;

@vertex
fn vertex_main(@location(0) position: vec2f) -> @builtin(position) vec4f {
  return vec4f(position, 0.0, 1.0) + offset;
}

@fragment
fn fragment_main() -> @location(0) vec4f {
  return vec4f(1.0);
}
