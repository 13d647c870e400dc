// The sun, the listed lights, and then the environment's sun, of which `unoccluded` arrives.

fn direct_light(shading: Shading, point: Point, unoccluded: vec3f) -> vec3f {
    let nearby = nearby_lights(shading.position, point.pixel);
    let count = lighting.unbounded_count + nearby.count;
    let surrounding = environment_sun();
    let turns = count + u32(any(surrounding[1] > vec3f(0.0)));
    var total = vec3f(0.0);
    var towards_light = lighting.towards_sun;
    var lux = lighting.sun_color;
    var light = SUN_INDEX;
    var nth = 0u;
    // A CPU rasteriser runs a loop's body at least once, so the first iteration is spent on the
    // sun.
    loop {
        let unshadowed = reflected(shading, towards_light) * lux;
        total += shadowed_light(unshadowed, light, towards_light, point);
        if nth >= turns {
            break;
        }
        // No shadow map has this index.
        light = lighting.light_count;
        var arriving = Arriving(surrounding[0], surrounding[1] * unoccluded);
        if nth < count {
            light = nth_light(nth, nearby);
            arriving = arriving_from(light, shading.position);
        }
        towards_light = arriving.towards_light;
        lux = arriving.lux;
        nth++;
    }
    return total;
}
