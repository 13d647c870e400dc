// Fills a view with its own background, at the far plane.

@group(0) @binding(0) var<uniform> view: View;

@fragment
fn fragment_main() -> @location(0) vec4f {
    return view.backdrop;
}
