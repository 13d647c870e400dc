import { type FrameOptions, Renderer, type RendererOptions } from "../../renderer/mod.ts";
import type { Device } from "../../rhi/mod.ts";
import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import { Camera, planeMesh, Scene, unlitMaterial } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { openTestDevice } from "../support/gpu.ts";
import type { Image } from "../support/image.ts";
import { systemTest } from "../support/needs.ts";

/** Odd, so that one pixel's centre lies on the camera's axis. */
export const EDGE = 65;
export const MIDDLE = 32;
export const BACKGROUND = [0x0d, 0x17, 0x24];

/** The sRGB byte of a linear value. */
export function level(linear: number) {
  const value = Math.min(1, Math.max(0, linear));
  return 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055);
}

/** The linear value of an sRGB byte. */
export function linear(byte: number) {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** Looks along -Z at a square of `height` metres, without tone mapping. */
export function flatCamera(height = 2) {
  const projection = { type: "orthographic", height, near: -100, far: 100 } as const;
  return new Camera({ projection, toneMapping: "none" });
}

/** A scene with no light at all. */
export function darkScene() {
  const scene = new Scene();
  scene.environment = 0;
  return scene;
}

/** Adds objects far out of sight, since a renderer may treat few and many differently. */
export function crowd(scene: Scene) {
  const mesh = planeMesh();
  const material = unlitMaterial();
  return Array.from(
    { length: 100 },
    (_, x) => scene.add(mesh, material, { position: [x, 0, 1e7] }),
  );
}

export class Stage {
  readonly renderer;
  readonly warnings: string[] = [];
  readonly target;

  constructor(readonly device: Device, readonly edge = EDGE) {
    this.renderer = new Renderer(device, { onWarning: (text) => this.warnings.push(text) });
    this.target = device.createTexture({
      width: edge,
      height: edge,
      format: "rgba8unorm-srgb",
      usage: ["attachment", "copy-src"],
    });
  }

  async draw(scene: Scene, camera: Camera, options: Partial<FrameOptions> = {}): Promise<Image> {
    const { target, edge } = this;
    this.renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: 1, ...options });
    return { width: edge, height: edge, data: await this.device.readTexture(target) };
  }
}

/** A test on a real device, which must end with no GPU error and no leak. */
export function pixelTest(
  name: string,
  body: (stage: Stage, test: Deno.TestContext) => Promise<void>,
  edge = EDGE,
) {
  systemTest(name, async (test) => {
    await using device = await openTestDevice();
    const stage = new Stage(device, edge);
    await body(stage, test);
    stage.renderer.close();
    device.release(stage.target);
    assert.deepEqual(await device.close(), []);
  });
}

/** A renderer on the null backend, whose `frame` says what one frame cost. */
export function recordingStage(
  options?: Parameters<typeof createNullDevice>[0],
  settings: RendererOptions = {},
) {
  const device = createNullDevice(options);
  const warnings: string[] = [];
  const surface = createNullSurface(device, { width: 640, height: 360 });
  const renderer = new Renderer(device, { ...settings, onWarning: (text) => warnings.push(text) });
  const camera = new Camera({ position: [0, 0, 10] });
  const frame = (scene: Scene, more: Partial<FrameOptions> = {}) => {
    const before = device.stats();
    device.clearCommands();
    const drawn = renderer.render(scene.snapshot(), {
      target: surface,
      views: [{ camera }],
      ...more,
    });
    const after = device.stats();
    const created = Object.entries(after.created)
      .filter(([kind, count]) => count > before.created[kind as "buffer"]).map(([kind]) => kind);
    return {
      drawn,
      created,
      commands: device.commands,
      draws: after.draws - before.draws,
      uploads: after.uploads - before.uploads,
      bytes: after.bytesWritten - before.bytesWritten,
    };
  };
  const close = async () => {
    renderer.close();
    surface.close();
    assert.deepEqual(await device.close(), []);
  };
  return { device, surface, renderer, camera, warnings, frame, [Symbol.asyncDispose]: close };
}
