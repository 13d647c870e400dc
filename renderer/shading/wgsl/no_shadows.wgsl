// For a view in which no light casts shadows.

fn shadowed_light(effect: vec3f, light: u32, towards_light: vec3f, point: Point) -> vec3f {
    return effect;
}

fn caught_shadow(point: Point) -> f32 {
    return 0.0;
}
