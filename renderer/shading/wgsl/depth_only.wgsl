// The fragment stage of a cut-out or blended material in a shadow map. An opaque one has none.

@fragment
fn fragment_depth(in: Varyings, @builtin(front_facing) front: bool) {
    let point = unpack(in, select(1.0, -1.0, TWO_SIDED && !front));
    let surface = evaluate(point, in);
    cut_out(point, surface);
    if BLENDED && surface.baseColor.a < 0.5 {
        discard;
    }
}
