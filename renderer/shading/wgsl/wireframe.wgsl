// Stages that draw the edges of triangles on plain faces.
//
// WebGPU does not tell a fragment its barycentric coordinates, and a vertex that triangles share
// cannot carry them. So each vertex carries a random unit complex number z, and z squared. With
// their interpolated values a and b, 1 - 2|a|² - |b|² + 2 Re(a² conj(b)) is the determinant of
// three points' moments, which is the product of the three barycentric coordinates times a constant
// of the triangle. It is zero on the edges, and dividing by its slope cancels the constant.

const FACE_COLOR = vec3f(0.03, 0.045, 0.075);
const EDGE_COLOR = vec3f(0.75, 0.8, 0.88);
// The error of the sum of four products.
const PRODUCT_ERROR = 1e-5;

struct WireVaryings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    // The constant is small if two of the numbers are close, so four sets are added up.
    @location(1) powers0: vec4f,
    @location(2) powers1: vec4f,
    @location(3) powers2: vec4f,
    @location(4) powers3: vec4f,
}

fn scrambled(bits: u32) -> u32 {
    let once = (bits ^ (bits >> 16u)) * 0x45d9f3bu;
    let twice = (once ^ (once >> 16u)) * 0x45d9f3bu;
    return twice ^ (twice >> 16u);
}

fn squared(z: vec2f) -> vec2f {
    return vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y);
}

fn random_powers(seed: u32) -> vec4f {
    let angle = f32(scrambled(seed) >> 8u) / 16777216.0 * 6.2831853;
    // A GPU's sine is too rough to give a length of 1.
    let z = normalize(vec2f(cos(angle), sin(angle)));
    return vec4f(z, squared(z));
}

// The product, and then its slopes across and down the screen.
fn barycentric_product(powers: vec4f) -> vec3f {
    let a = powers.xy;
    let b = powers.zw;
    let product = 1.0 - 2.0 * dot(a, a) - dot(b, b) + 2.0 * dot(squared(a), b);
    let b_turned_back = vec2f(dot(a, b), a.x * b.y - a.y * b.x);
    let gradient = vec4f(4.0 * (b_turned_back - a), 2.0 * (squared(a) - b));
    return vec3f(product, dot(gradient, dpdx(powers)), dot(gradient, dpdy(powers)));
}

@vertex
fn vertex_wireframe(given: StageInput) -> WireVaryings {
    let in = fetch(given);
    let corner = assemble(in, place(in));
    let bits = bitcast<vec3u>(corner.point.position);
    let seed = scrambled(bits.x ^ scrambled(bits.y ^ scrambled(bits.z)));
    return WireVaryings(
        corner.clip,
        corner.point.position,
        random_powers(seed),
        random_powers(seed + 1u),
        random_powers(seed + 2u),
        random_powers(seed + 3u),
    );
}

@fragment
fn fragment_wireframe(in: WireVaryings) -> Fragment {
    let product = barycentric_product(in.powers0) + barycentric_product(in.powers1)
        + barycentric_product(in.powers2) + barycentric_product(in.powers3);
    // The slope is zero in a triangle's middle, which in a tiny one is close to the edges too.
    let slope = max(length(product.yz), length(vec2f(dpdx(product.x), dpdy(product.x))));
    let pixels_to_edge = max(abs(product.x) - PRODUCT_ERROR, 0.0) / max(slope, 1e-12);
    let edge = select(1.0, saturate(1.0 - pixels_to_edge), HAS_FACES);
    // Where triangles are too small to tell apart, this still shows the shape.
    let facing = abs(dot(unit(cross(unit(dpdx(in.position)), unit(dpdy(in.position)))), towards_eye(in.position)));
    let brightness = select(1.0, mix(0.25, 1.0, facing), HAS_FACES);
    return fragment_of(mix(FACE_COLOR, EDGE_COLOR, edge) * brightness, 1.0);
}
