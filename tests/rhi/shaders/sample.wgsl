@group(0) @binding(0) var<storage, read_write> samples: array<vec4f>;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var layers: texture_2d_array<f32>;
@group(0) @binding(3) var cube: texture_cube<f32>;
@group(0) @binding(4) var canvas: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(1)
fn compute_main() {
  samples[0] = textureSampleLevel(layers, nearest, vec2f(0.5), 1, 1.0);
  samples[1] = textureSampleLevel(cube, nearest, vec3f(0.0, -1.0, 0.0), 0.0);
  textureStore(canvas, vec2(1, 0), vec4f(0.0, 1.0, 0.0, 1.0));
}
