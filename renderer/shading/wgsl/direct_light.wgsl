// The sun, and then the listed lights.

fn direct_light(shading: Shading, point: Point) -> vec3f {
    let nearby = nearby_lights(shading.position, point.pixel);
    let count = lighting.unbounded_count + nearby.count;
    var total = vec3f(0.0);
    var towards_light = lighting.towards_sun;
    var lux = lighting.sun_color;
    var light = SUN_INDEX;
    var nth = 0u;
    // A CPU rasteriser runs a loop's body at least once, so the sun takes that turn.
    loop {
        let unshadowed = reflected(shading, towards_light) * lux;
        total += shadowed_light(unshadowed, light, towards_light, point);
        if nth >= count {
            break;
        }
        light = nth_light(nth, nearby);
        let arriving = arriving_from(light, shading.position);
        towards_light = arriving.towards_light;
        lux = arriving.lux;
        nth++;
    }
    return total;
}
