const PI = 3.14159265;

struct View {
  clip_from_world: mat4x4f,
  eye: vec3f,
}

struct Finish {
  base_color: vec3f,
  metallic: f32,
  roughness: f32,
}

struct Constants {
  to_sun: vec3f,
  lux: f32,
  sizes: array<vec4f, 16>,
  finishes: array<Finish, 16>,
}

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<uniform> constants: Constants;

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) to_eye: vec3f,
  @location(1) normal: vec3f,
  @location(2) @interpolate(flat) material: u32,
}

@vertex
fn vertex_main(
  @location(0) corner: vec3f,
  @location(1) normal: vec3f,
  @location(2) position: vec3f,
  @location(3) mesh_and_material: vec2u,
) -> Varyings {
  let world = position + corner * constants.sizes[mesh_and_material.x].xyz;
  let clip = view.clip_from_world * vec4f(world, 1.0);
  return Varyings(clip, view.eye - world, normal, mesh_and_material.y);
}

// glTF's metallic-roughness BRDF, times the cosine of the light's angle.
fn reflected(finish: Finish, n: vec3f, v: vec3f, l: vec3f) -> vec3f {
  let h = normalize(v + l);
  let nl = saturate(dot(n, l));
  let nv = max(dot(n, v), 1e-4);
  let nh = saturate(dot(n, h));
  let alpha = finish.roughness * finish.roughness;
  let a2 = alpha * alpha;

  let spread = nh * nh * (a2 - 1.0) + 1.0;
  let distribution = a2 / (PI * spread * spread);
  let visibility = 0.5 / (nl * sqrt(mix(nv * nv, 1.0, a2)) + nv * sqrt(mix(nl * nl, 1.0, a2)));
  let f0 = mix(vec3f(0.04), finish.base_color, finish.metallic);
  let fresnel = mix(f0, vec3f(1.0), pow(1.0 - saturate(dot(v, h)), 5.0));
  let diffuse = finish.base_color * (1.0 - finish.metallic) / PI;
  return mix(diffuse, vec3f(distribution * visibility), fresnel) * nl;
}

// Khronos PBR Neutral.
fn tone_map(light: vec3f) -> vec3f {
  const KNEE = 0.76;
  let least = min(light.r, min(light.g, light.b));
  let color = light - select(0.04, least - 6.25 * least * least, least < 0.08);
  let peak = max(color.r, max(color.g, color.b));
  if peak < KNEE {
    return color;
  }
  let limited = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
  return mix(vec3f(limited), color * limited / peak, 1.0 / (0.15 * (peak - limited) + 1.0));
}

@fragment
fn fragment_main(in: Varyings) -> @location(0) vec4f {
  let finish = constants.finishes[in.material];
  let light = reflected(finish, normalize(in.normal), normalize(in.to_eye), constants.to_sun);
  return vec4f(tone_map(light * constants.lux), 1.0);
}
