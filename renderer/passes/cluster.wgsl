// Lists, for each cell of a view's grid, the lights whose range touches it.

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var<uniform> lighting: Lighting;
@group(1) @binding(1) var<storage, read> lights: array<Light>;
@group(1) @binding(2) var<storage, read_write> clusters: array<Cluster>;

@compute @workgroup_size(WORKGROUP_WIDTH, WORKGROUP_HEIGHT)
fn compute_main(@builtin(global_invocation_id) cell: vec3u) {
    let slices = vec2f(vec2u(cell.z, cell.z + 1u));
    let depths = (exp2(slices / lighting.slices_per_doubling) - 1.0) * lighting.slice_unit
        + lighting.first_depth;
    let spread = select(depths, vec2f(1.0), view.orthographic != 0.0);
    let start = (vec2f(cell.xy) / vec2f(GRID.xy) * 2.0 - 1.0) * lighting.half_size;
    let end = (vec2f(cell.xy + 1u) / vec2f(GRID.xy) * 2.0 - 1.0) * lighting.half_size;
    let low = vec3f(min(start * spread.x, start * spread.y), depths.x);
    let high = vec3f(max(end * spread.x, end * spread.y), depths.y);

    // Cells count from the top left, as pixels do.
    let axes = mat3x3f(lighting.right, -lighting.up, view.forward);
    let cluster = cluster_index(cell);
    var count = 0u;
    for (var light = lighting.unbounded_count; light < lighting.light_count; light++) {
        let center = (lights[light].position + lighting.anchor) * axes;
        let gap = center - clamp(center, low, high);
        if dot(gap, gap) * lights[light].inverse_range_squared <= 1.0 {
            if count < CLUSTER_CAPACITY {
                clusters[cluster].lights[count] = light;
            }
            count++;
        }
    }
    clusters[cluster].count = count;
}
