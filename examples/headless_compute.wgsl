override LIMIT: u32;
override WORKGROUP_SIZE: u32;

@group(0) @binding(0) var<storage, read_write> count: atomic<u32>;

fn is_prime(n: u32) -> bool {
  for (var divisor = 2u; divisor * divisor <= n; divisor++) {
    if n % divisor == 0 {
      return false;
    }
  }
  return n >= 2;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn count_primes(@builtin(global_invocation_id) id: vec3u) {
  if id.x < LIMIT && is_prime(id.x) {
    atomicAdd(&count, 1u);
  }
}
