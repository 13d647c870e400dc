// Entry points that fit any layout and vertex input, and change no buffer.

@vertex
fn vertex_main(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1u), f32(index & 2u), 0.5, 1.0);
}

@fragment
fn fragment_float() -> @location(0) vec4f {
  return vec4f(1.0);
}

@fragment
fn fragment_uint() -> @location(0) vec4u {
  return vec4u(1u);
}

@fragment
fn fragment_sint() -> @location(0) vec4i {
  return vec4i(1);
}

@compute @workgroup_size(1)
fn compute_main() {}
