// Fills `image` with what `texel_at` gives for each texel and for its middle, from 0 to 1.

@compute @workgroup_size(TILE, TILE)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(image);
    if all(id.xy < size) {
        textureStore(image, id.xy, texel_at(id.xy, (vec2f(id.xy) + 0.5) / vec2f(size)));
    }
}
