// The depth pyramid's levels lie one after another in a buffer, each half as wide as the one before.
// Whoever includes this declares `area`.

fn level_size(level: u32) -> vec2u {
    let last_cell = (area.size - 1u) / CELL_PIXELS;
    return (last_cell >> vec2u(level)) + 1u;
}

fn level_start(level: u32) -> u32 {
    var start = 0u;
    for (var finer = 0u; finer < level; finer++) {
        let size = level_size(finer);
        start += size.x * size.y;
    }
    return start;
}
