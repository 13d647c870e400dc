// The fragment stage of a material with holes or glass in a shadow map. An opaque one has none.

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
