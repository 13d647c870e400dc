// A view's lights, and the grid of clusters that says which of them reach where.

struct Lighting {
    // The first directional light needs no list.
    towards_sun: vec3f,
    environment: f32,
    sun_color: vec3f,
    // `lights` begins with those that reach everywhere; the rest have a range.
    unbounded_count: u32,
    right: vec3f,
    light_count: u32,
    up: vec3f,
    // Slice = log2(1 + (depth - first_depth) / slice_unit) * slices_per_doubling.
    first_depth: f32,
    // Half the view's width and height: at depth 1, or at any depth when it is orthographic.
    half_size: vec2f,
    slice_unit: f32,
    slices_per_doubling: f32,
    viewport_origin: vec2f,
    viewport_size: vec2f,
}

struct Light {
    position: vec3f,
    // 0 for no range.
    inverse_range_squared: f32,
    color: vec3f,
    // The cone's strength is cosine * cone_scale + cone_offset, clamped and squared.
    cone_scale: f32,
    direction: vec3f,
    cone_offset: f32,
    directional: f32,
}

const GRID = vec3u(32u, 18u, 32u);
const CLUSTER_CAPACITY = 63u;

// A count above the capacity means that the list is incomplete, and every light must be tried.
struct Cluster {
    count: u32,
    lights: array<u32, CLUSTER_CAPACITY>,
}

fn cluster_index(cell: vec3u) -> u32 {
    return (cell.z * GRID.y + cell.y) * GRID.x + cell.x;
}
