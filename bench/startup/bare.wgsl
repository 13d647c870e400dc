// A 60-degree camera at the origin, 16:9, with infinite reversed depth.
const FOCAL_LENGTH = 1.7320508;
const NEAR = 0.1;

struct Corner {
  @builtin(position) clip: vec4f,
  @location(0) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) color: vec3f) -> Corner {
  let projected = position.xy * FOCAL_LENGTH * vec2f(9.0 / 16.0, 1.0);
  return Corner(vec4f(projected, NEAR, -position.z), color);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
  return vec4f(corner.color, 1.0);
}
