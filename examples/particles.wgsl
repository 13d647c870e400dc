// Particles that orbit the first of some solid balls, and bounce off them all.

// Gantry draws an instance from the first three lines. The rest is the simulation's.
struct Particle {
    position: vec3f, scale: f32,
    rotation: vec4f,
    color: vec4f,
    velocity: vec3f,
}

struct Ball { center: vec3f, radius: f32 }

@group(1) @binding(0) var<storage, read_write> particles: array<Particle>;
@group(1) @binding(1) var<storage, read> balls: array<Ball>;

const GRAVITY = 2.0;

// Four numbers from 0 to 1.
fn random(seed: u32) -> vec4f {
    var bits = (seed * 4u + vec4u(1u, 2u, 3u, 4u)) * 0x9e3779b9u;
    bits = (bits ^ (bits >> vec4u(16u))) * 0x85ebca6bu;
    bits = (bits ^ (bits >> vec4u(13u))) * 0xc2b2ae35u;
    return vec4f(bits >> vec4u(8u)) / 16777216.0;
}

// A particle on a circular orbit, somewhere in a flat ring.
fn spawn(index: u32) -> Particle {
    let chance = random(index);
    let radius = 1.4 + 1.6 * chance.x;
    let outward = vec3f(cos(6.2832 * chance.y), 0.0, sin(6.2832 * chance.y));
    let position = balls[0].center + outward * radius + vec3f(0.0, 0.06 * (chance.z - 0.5), 0.0);
    let color = mix(vec4f(1.0, 0.2, 0.02, 1.0), vec4f(1.0, 0.7, 0.2, 1.0), chance.x);
    let velocity = cross(vec3f(0.0, 1.0, 0.0), outward) * sqrt(GRAVITY / radius);
    return Particle(position, 0.003 + 0.003 * chance.w, normalize(chance - 0.5), color, velocity);
}

@compute @workgroup_size(64)
fn compute_main(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&particles) { return; }
    var particle = particles[id.x];
    // The buffer is all zeros at first, and again after a device loss.
    if particle.scale == 0.0 || distance(particle.position, balls[0].center) > 4.0 {
        particle = spawn(id.x);
    }
    let delta = min(view.delta, 0.05);
    let inward = balls[0].center - particle.position;
    particle.velocity += inward * GRAVITY / pow(length(inward), 3.0) * delta;
    particle.position += particle.velocity * delta;
    for (var index = 0u; index < arrayLength(&balls); index++) {
        let ball = balls[index];
        if distance(particle.position, ball.center) < ball.radius {
            let normal = normalize(particle.position - ball.center);
            particle.position = ball.center + normal * ball.radius;
            particle.velocity -= 1.2 * min(dot(particle.velocity, normal), 0.0) * normal;
        }
    }
    particles[id.x] = particle;
}
