/** 200,000 particles that a compute shader moves around solid balls, over a sea that the CPU moves. */

import { GpuBuffer, Mesh, openApp, sphereMesh, srgb, standardMaterial, vec3 } from "@gantry/gantry";
import code from "./particles.wgsl" with { type: "text" };

const COUNT = 200_000;
const PARTICLE_BYTES = 64;
/** A centre and a radius. */
const BALL_BYTES = 16;
const WORKGROUP_SIZE = 64;
/** The vertices along each edge of the sea. */
const GRID = 128;

await using app = await openApp({ title: "Particles", size: { width: 960, height: 540 } });
const { scene } = app;
scene.addLight({ type: "directional", direction: [-1, -2, -1], intensity: 1.5 });
app.camera.position = [0, 3.4, 9];
app.controls.target = [0, -0.2, 0];
app.camera.lookAt(app.controls.target);

const sphere = sphereMesh(1);
const stone = standardMaterial({ baseColor: srgb("#dfe3ea") });
const orbit = scene.addGroup();
const balls = [[0, 0.9], [2, 0.25], [-2.6, 0.18]].map(([x, radius]) =>
  scene.add(sphere, stone, { parent: orbit, position: [x, 0, 0], scale: radius })
);
const ballBuffer = new GpuBuffer({ size: balls.length * BALL_BYTES });

const particles = new GpuBuffer({ size: COUNT * PARTICLE_BYTES });
const tetrahedron = new Mesh({
  positions: Float32Array.of(1, 1, 1, 1, -1, -1, -1, 1, -1, -1, -1, 1),
  indices: Uint16Array.of(0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2),
});
scene.addInstances(tetrahedron, standardMaterial(), { buffer: particles, stride: PARTICLE_BYTES });

app.addPass({
  at: "before",
  // Gantry calls this again after a resize or a device loss.
  setup({ device, buffer, viewLayout, viewWgsl }) {
    const layout = device.createBindGroupLayout({
      entries: [
        { binding: 0, kind: "storage", stages: ["compute"] },
        { binding: 1, kind: "read-only-storage", stages: ["compute"] },
      ],
    });
    const entries = [particles, ballBuffer].map((it, binding) => ({ binding, buffer: buffer(it) }));
    const group = device.createBindGroup({ layout, entries });
    const shader = device.createShader({ source: { kind: "wgsl", code: code + viewWgsl } });
    const pipeline = device.createComputePipeline({ shader, layouts: [viewLayout, layout] });
    return ({ encoder, view }) =>
      encoder.computePass({ label: "particles" }, (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, view.bindGroup);
        pass.setBindGroup(1, group);
        pass.dispatch(Math.ceil(COUNT / WORKGROUP_SIZE));
      });
  },
});

const positions = new Float32Array(GRID * GRID * 3);
const normals = new Float32Array(GRID * GRID * 3);
const indices = Array.from({ length: (GRID - 1) ** 2 }, (_, cell) => {
  const at = cell + Math.floor(cell / (GRID - 1));
  return [at, at + GRID, at + 1, at + 1, at + GRID, at + GRID + 1];
});
const sea = new Mesh({ positions, normals, indices: new Uint16Array(indices.flat()) });
scene.add(sea, standardMaterial({ baseColor: srgb("#14507a"), roughness: 0.35 }));

await app.run(({ time }) => {
  orbit.setRotation(0, Math.sin(time / 4), 0, Math.cos(time / 4));
  ballBuffer.update(Float32Array.from(balls.flatMap((it) => [...it.worldPosition, it.scale[0]])));
  for (let at = 0; at < GRID * GRID; at++) {
    const x = at % GRID / (GRID - 1) * 20 - 10;
    const z = Math.floor(at / GRID) / (GRID - 1) * 14 - 10;
    const radius = Math.hypot(x, z);
    const phase = 4 * radius - 2 * time;
    const slope = 0.4 * Math.cos(phase) / radius;
    positions.set([x, 0.1 * Math.sin(phase) - 1.3, z], at * 3);
    normals.set(vec3.normalize([-slope * x, 1, -slope * z]), at * 3);
  }
  sea.update({ positions, normals });
});
