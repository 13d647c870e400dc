override factor = 2u;

@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

@compute @workgroup_size(1)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
  numbers[id.x] *= factor;
}
