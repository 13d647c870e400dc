// A fragment that goes straight to the output. Its light has been tone mapped.

const HDR = false;

struct Fragment {
    @location(0) color: vec4f,
}

fn fragment_of(color: vec3f, alpha: f32) -> Fragment {
    return Fragment(vec4f(color, alpha));
}
