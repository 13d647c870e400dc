/** Plays a model's first clip, in a view 8 m across at 8 pixels a metre. */

import { Camera, openApp, parseModel } from "../../../host/web.ts";
import { canvasOf, recordDevices } from "../in_page.ts";

export async function openPlayer(glb: number[]) {
  const devices = recordDevices();
  const camera = new Camera({ projection: { type: "orthographic", height: 8, near: -9, far: 9 } });
  const app = await openApp({ canvas: canvasOf(64, 64), camera, log: () => {} });
  const figure = app.scene.addModel(await parseModel(Uint8Array.from(glb), { name: "pair.glb" }));
  figure.setMorphWeight("raised", 1);
  const playback = figure.play(0);

  /** Draws two frames, some seconds apart. */
  const draw = async (step: number) => {
    await app.run(undefined, { frames: 2, step });
    await app.gpu.device.flush();
  };
  const pauseAndLoseDevice = async () => {
    const lost = devices.at(-1)!;
    playback.paused = true;
    lost.destroy();
    await app.run(() => devices.at(-1) !== lost && app.stop());
  };
  return Object.assign(globalThis, { player: { app, draw, pauseAndLoseDevice } }).player;
}
