/** What the test pages share. It runs in the browser. */

import type { CanvasElement } from "../../host/web.ts";

declare const document: { getElementById(id: string): CanvasElement };

/** The page's canvas, at a size in CSS pixels. */
export function canvasOf(width: number, height: number) {
  return Object.assign(document.getElementById("view"), { width, height });
}

/** A list to which every device that the page opens from now on is added. */
export function recordDevices() {
  const devices: GPUDevice[] = [];
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    devices.push(await requestDevice.call(this, descriptor));
    return devices.at(-1)!;
  };
  return devices;
}
