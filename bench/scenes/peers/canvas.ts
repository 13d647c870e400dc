import type { Contender } from "../contenders/harness.ts";
import { readPixels } from "../contenders/webgpu.ts";

/** The contender whose `frame` draws to a canvas that an engine has configured. */
export function onCanvas(canvas: OffscreenCanvas, frame: Contender["frame"]): Contender {
  const context = canvas.getContext("webgpu") as GPUCanvasContext;
  const { device } = context.getConfiguration()!;
  return { device, frame, read: () => readPixels(device, context.getCurrentTexture()) };
}
