@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;

// Replaces each number with the count of Collatz steps that take it to 1.
@compute @workgroup_size(64)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&numbers) {
    return;
  }
  var steps = 0u;
  for (var n = numbers[id.x]; n > 1u; steps++) {
    n = select(3u * n + 1u, n / 2u, n % 2u == 0u);
  }
  numbers[id.x] = steps;
}
