// A fragment that goes to the HDR target. It adds to one attachment, and covers what is in both.

const HDR = true;

struct Fragment {
    @location(0) paint: vec4f,
    @location(1) light: vec4f,
}

fn fragment_of(color: vec3f, alpha: f32) -> Fragment {
    let own = vec4f(min(color, vec3f(BRIGHTEST_STORED)), alpha);
    let covering = vec4f(0.0, 0.0, 0.0, alpha);
    return Fragment(select(own, covering, IS_LIGHT), select(covering, own, IS_LIGHT));
}
