// Shows one of a surface's values in place of its light. debug_view.ts supplies `shown_value`.

// Data is shown as a texture would hold it, so 0.5 must come out of the target's encoding as 128.
fn as_stored(value: vec3f) -> vec3f {
    let level = saturate(value);
    return select(pow((level + 0.055) / 1.055, vec3f(2.4)), level / 12.92, level <= vec3f(0.04045));
}

fn shade(point: Point, surface: Surface, alpha: f32) -> vec3f {
    return shown_value(surface) * alpha;
}
