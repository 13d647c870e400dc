// Covers the window with a canvas's picture, as CSS stretches a canvas over its box.

@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var smoothly: sampler;

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
  return Corner(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

@fragment
fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
  return vec4f(textureSampleLevel(picture, smoothly, uv, 0.0).rgb, 1.0);
}
