// The stages of a shadow map. An opaque material needs only positions, and one with holes or glass
// needs its pixels too.

@vertex
fn vertex_depth(given: StageInput) -> @builtin(position) vec4f {
    let in = fetch(given);
    return assemble(in, place(in)).clip;
}

@fragment
fn fragment_depth(in: Varyings, @builtin(front_facing) front: bool) {
    let point = unpack(in, select(1.0, -1.0, TWO_SIDED && !front));
    let surface = evaluate(point, in);
    cut_out(point, surface);
    if opacity(surface) < 0.5 {
        discard;
    }
}
