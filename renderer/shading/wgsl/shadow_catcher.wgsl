// For a material that shows only the shadows that fall on it.

@group(2) @binding(0) var<uniform> lighting: Lighting;

// The share of the light that is blocked, among the lights that cast shadows.
fn caught_shadow(point: Point) -> f32 {
    var total = 0.0;
    var blocked = 0.0;
    for (var nth = 0u; nth < shadowed.count; nth++) {
        let light = nth_shadowed(nth).index;
        var arriving = Arriving(lighting.towards_sun, lighting.sun_color);
        if light != SUN_INDEX {
            arriving = arriving_from(light, point.position);
        }
        let facing = max(dot(point.normal * point.side, arriving.towards_light), 0.0);
        let lux = dot(arriving.lux, vec3f(facing));
        total += lux;
        blocked += lux * shadow_of(nth, arriving.towards_light, point);
    }
    return blocked / max(total, 1e-30);
}
