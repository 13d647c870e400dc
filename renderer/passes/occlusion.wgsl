// Which entries to draw in each phase of occlusion culling. What was visible in the last frame is
// drawn first. Everything is then tested against the resulting depth, and what has become visible
// is drawn too. So a wrong guess makes a frame slower, but never changes its picture.

@group(2) @binding(0) var<uniform> phase: Phase;
@group(2) @binding(1) var<storage, read> pyramid: array<f32>;
@group(2) @binding(2) var<storage, read_write> was_seen: array<u32>;
@group(2) @binding(3) var<uniform> area: Area;

// A flat object's own depth must not hide it, however the two were rounded.
const DEPTH_MARGIN = 1e-4;

// The least depth, which is the farthest, in cells that cover a rectangle of the view's pixels.
fn farthest_in(low: vec2f, high: vec2f) -> f32 {
    let first = vec2u(clamp(low, vec2f(0.0), vec2f(area.size - 1u))) / CELL_PIXELS;
    let last = vec2u(clamp(high, vec2f(0.0), vec2f(area.size - 1u))) / CELL_PIXELS;
    let span = max(last.x - first.x, last.y - first.y);
    // The finest level at which it covers at most four cells each way.
    let level = select(0u, firstLeadingBit(span / 3u) + 1u, span > 3u);
    let start = level_start(level);
    let width = level_size(level).x;
    var farthest = 1.0;
    for (var y = first.y >> level; y <= last.y >> level; y++) {
        for (var x = first.x >> level; x <= last.x >> level; x++) {
            farthest = min(farthest, pyramid[start + y * width + x]);
        }
    }
    return farthest;
}

fn is_hidden(box: Box) -> bool {
    var low = vec3f(1e30);
    var high = vec3f(-1e30);
    var is_ahead = true;
    for (var corner = 0u; corner < 8u; corner++) {
        let signs = vec3f((vec3u(corner) >> vec3u(0u, 1u, 2u)) & vec3u(1u)) * 2.0 - 1.0;
        let clip = view.relative_to_clip * vec4f(box.center + box.axes * signs, 1.0);
        is_ahead &= clip.w > 0.0 && clip.z < clip.w;
        let place = clip.xyz / max(clip.w, 1e-30);
        low = min(low, place);
        high = max(high, place);
    }
    if !is_ahead {
        return false;
    }
    // A pixel more on each side, for lines and for rounding.
    let top_left = (vec2f(low.x, -high.y) * 0.5 + 0.5) * vec2f(area.size) - 1.0;
    let bottom_right = (vec2f(high.x, -low.y) * 0.5 + 0.5) * vec2f(area.size) + 1.0;
    // Rounding gives orthographic depth an absolute error, and perspective depth a relative one.
    let margin = DEPTH_MARGIN * select(high.z, 0.01, view.orthographic != 0.0);
    return high.z + margin < farthest_in(top_left, bottom_right);
}

fn is_drawn_in_phase(index: u32, box: Box) -> bool {
    if phase.number == SEEN_BEFORE {
        return was_seen[index] != 0u;
    }
    let is_seen = !is_hidden(box);
    if phase.number == ALL_SEEN {
        return is_seen;
    }
    let is_new = is_seen && was_seen[index] == 0u;
    was_seen[index] = u32(is_seen);
    return is_new;
}
