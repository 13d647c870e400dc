struct Paint {
  color: vec4f,
  depth: f32,
}

@group(0) @binding(0) var<uniform> paint: Paint;

// `area` is x, y, width and height in a grid of 4x4, from the top left.
@vertex
fn vertex_main(@location(0) corner: vec2f, @location(1) area: vec4f) -> @builtin(position) vec4f {
  let point = (area.xy + corner * area.zw) / 2.0 - 1.0;
  return vec4f(point.x, -point.y, paint.depth, 1.0);
}

@fragment
fn fragment_main() -> @location(0) vec4f {
  return paint.color;
}

struct Both {
  @location(0) color: vec4f,
  @location(1) id: u32,
}

@fragment
fn fragment_both() -> Both {
  return Both(paint.color, 77u);
}
