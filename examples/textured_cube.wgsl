struct Frame {
  angle: f32,
  aspect: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var checks: texture_2d<f32>;
@group(0) @binding(2) var nearest: sampler;

const TILT = 0.5;
const DISTANCE = 5.0;
const NEAR = 0.1;
const FOCAL_LENGTH = 2.0;
const TO_LIGHT = normalize(vec3f(0.4, 0.7, 0.6));

struct Corner {
  @builtin(position) position: vec4f,
  @location(0) uv: vec2f,
  @location(1) light: f32,
}

fn turn(v: vec2f, angle: f32) -> vec2f {
  return mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * v;
}

fn to_view(v: vec3f) -> vec3f {
  let xz = turn(v.xz, frame.angle);
  return vec3f(xz.x, turn(vec2f(v.y, xz.y), TILT));
}

// One square is drawn six times: each instance gives the two axes of a face.
@vertex
fn vertex_main(@location(0) xy: vec2f, @location(1) right: vec3f, @location(2) up: vec3f) -> Corner {
  let normal = cross(right, up);
  let p = to_view(normal + xy.x * right + xy.y * up);
  let clip = vec4f(p.xy * FOCAL_LENGTH / vec2f(frame.aspect, 1.0), NEAR, DISTANCE - p.z);
  return Corner(clip, xy * 0.5 + 0.5, 0.2 + 0.8 * max(dot(to_view(normal), TO_LIGHT), 0.0));
}

@fragment
fn fragment_main(corner: Corner) -> @location(0) vec4f {
  return vec4f(textureSample(checks, nearest, corner.uv * 2.0).rgb * corner.light, 1.0);
}
