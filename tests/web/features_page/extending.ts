/**
 * A tile for each way to change a scene or extend the renderer. The view is 8 by 4
 * metres at 32 pixels a metre, and each tile is a square metre with its own colour.
 */

import {
  Camera,
  GpuBuffer,
  Mesh,
  openApp,
  parseTexture,
  planeMesh,
  RenderTexture,
  Scene,
  unlitMaterial,
  type Vec3,
} from "../../../host/web.ts";
import { graph, Material, MaterialProgram } from "../../../scene/mod.ts";
import { drift, greenSheet, postPass } from "../../renderer/passes.ts";
import { canvasOf, recordDevices } from "../in_page.ts";

const tile = (column: number): Vec3 => [column - 3.5, 1.5, 0];

export async function openTiles(bluePng: number[]) {
  const devices = recordDevices();
  const projection = { type: "orthographic", height: 4, near: -10, far: 10 } as const;
  const camera = new Camera({ projection });
  const app = await openApp({ canvas: canvasOf(256, 128), camera, log: () => {} });
  const { scene } = app;
  scene.background = [0, 0, 0];
  const square = planeMesh();
  const red = unlitMaterial({ baseColor: [1, 0, 0] });

  const group = scene.addGroup({ position: [0, 9, 0] });
  scene.add(square, red, { parent: group, position: tile(0) });

  const deformed = planeMesh(0.01);
  scene.add(deformed, red, { position: tile(1) });

  const texture = await parseTexture(Uint8Array.from(bluePng));
  scene.add(square, unlitMaterial({ baseColorTexture: texture }), { position: tile(2) });

  const shown = new Scene();
  shown.add(planeMesh(9), unlitMaterial({ baseColor: [1, 1, 0] }));
  const screen = new RenderTexture({ width: 16, height: 16, camera, scene: shown });
  scene.add(square, unlitMaterial({ baseColorTexture: screen }), { position: tile(3) });

  const code = `@group(3) @binding(0) var<uniform> tint: vec4f;
    fn paint(at: vec3f, towards_eye: vec3f, time: f32) -> vec3f {
      return tint.rgb * vec3f(step(0.0, at.x), towards_eye.z, step(0.5, time));
    }`;
  const inputs = [graph.worldPosition(), graph.viewDirection(), graph.time()];
  const program = new MaterialProgram({
    model: "unlit",
    baseColor: graph.wgsl({ code, entry: "paint", width: 3 }, ...inputs),
    vertexOffset: [1, 0, 0],
  });
  const tint = new GpuBuffer({ data: Float32Array.of(1, 1, 1, 1) });
  scene.add(square, new Material(program, { bindings: { tint } }), { position: tile(3) });

  // With its square ends, the line covers two tiles.
  const line = new Mesh({ topology: "lines", positions: Float32Array.of(0, 0, 0, 1, 0, 0) });
  scene.add(line, unlitMaterial({ baseColor: [0, 0, 1], lineWidth: 32 }), { position: tile(5) });
  const point = new Mesh({ topology: "points", positions: new Float32Array(3) });
  scene.add(point, unlitMaterial({ baseColor: [1, 0, 0], pointSize: 32 }), { position: tile(7) });

  const buffer = new GpuBuffer({ data: Float32Array.of(-3.5, -1.5, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1) });
  scene.addInstances(square, unlitMaterial(), { buffer });
  // It hides the right half of the green sheet.
  scene.add(square, red, { position: [0.5, 0, 1] });
  for (const pass of [drift(buffer), greenSheet, postPass("color * 0.5")]) app.addPass(pass);

  const area = { x: 0.875, y: 0.75, width: 0.125, height: 0.25 };
  const away = new Camera({ projection, position: [99, 0, 0] });
  app.views = [{ camera }, { camera: away, area, background: [1, 0, 1] }];

  /** Draws two frames a second apart. */
  const draw = async () => {
    await app.run(undefined, { frames: 2, step: 1 });
    await app.gpu.device.flush();
  };
  const change = () => {
    group.setPosition(0, 0, 0);
    deformed.update({ positions: square.positions });
    texture.update({ pixels: Uint8Array.of(0, 255, 0, 255) });
  };
  const loseDevice = async () => {
    const lost = devices.at(-1)!;
    lost.destroy();
    await app.run(() => devices.at(-1) !== lost && app.stop(), { step: 1e-9 });
  };
  return Object.assign(globalThis, { tiles: { app, draw, change, loseDevice } }).tiles;
}
