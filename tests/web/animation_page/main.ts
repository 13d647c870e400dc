/** A page that plays a model's first clip, in a view 8 m across at 8 pixels a metre. */

import { Camera, type CanvasElement, openApp, parseModel } from "../../../host/web.ts";

declare const document: { getElementById(id: string): CanvasElement };

export async function openPlayer(glb: number[]) {
  const devices: GPUDevice[] = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    devices.push(await requestDevice.call(this, descriptor));
    return devices.at(-1)!;
  };
  const camera = new Camera({ projection: { type: "orthographic", height: 8, near: -9, far: 9 } });
  const app = await openApp({ canvas: document.getElementById("view"), camera, log: () => {} });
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

Object.assign(globalThis, { openPlayer });
