/**
 * Makes a window look like a page with one canvas, for WebGPU code that was written for a browser.
 * Only `openDevice({ dom: true })` loads it.
 *
 * @module
 */

import { Compositor } from "../../platform/dom_gpu/canvas_context.ts";
import {
  acceptExternalTextures,
  addExternalImageCopy,
} from "../../platform/dom_gpu/external_image.ts";
import { NavigatorGpu, withEverything } from "../../platform/dom_gpu/navigator_gpu.ts";
import { PlatformError } from "../../platform/error.ts";
import { openRawWindow, type RawWindow } from "../../platform/gpu/raw_window.ts";
import type { GpuConfig } from "../../platform/gpu/types.ts";
import type { WindowCanvas } from "../../platform/gpu/window_canvas.ts";
import type { WindowOptions } from "../../platform/window/mod.ts";
import { hideWindow, isOpen } from "../../platform/window/window.ts";
import { CURSORS } from "../input/names.ts";
import { polledInput } from "../input/polled.ts";
import type { Cursor, Input } from "../input/types.ts";
import { AnimationFrames } from "./animation_frames.ts";
import { Document } from "./document.ts";
import { defineGlobals } from "./globals.ts";
import { pixelsOf } from "./images.ts";
import { asGamepad, InputEvents } from "./input_events.ts";

/** CSS cursors that a window lacks, and the nearest that it has. */
const NEAREST_CURSORS: Readonly<Record<string, Cursor>> = {
  "grab": "pointer",
  "grabbing": "move",
  "all-scroll": "move",
  "col-resize": "ew-resize",
  "row-resize": "ns-resize",
};
/** A window cannot tell how many fingers a screen takes, and libraries make room for this many. */
const TOUCH_POINTS = 10;

let hasPage = false;

/** Disposal ends its frames and its input. */
interface Page extends RawWindow {
  readonly input: Input;
  readonly closed: Promise<void>;
}

export async function openPage(config: GpuConfig, options: WindowOptions): Promise<Page> {
  const found = Reflect.get(globalThis, "document");
  if (hasPage || (found && !(found instanceof Document))) {
    throw new PlatformError(
      "invalid-argument",
      "Cannot open a device with dom: there is a document already. Dispose of the device that " +
        "has it, or leave out the other DOM library.",
    );
  }
  using opening = new DisposableStack();
  hasPage = true;
  opening.defer(() => void (hasPage = false));
  const opened = opening.use(await openRawWindow(withEverything(config), options));
  const { device, adapter, window, canvas } = opened;
  const input = polledInput(window);
  const compositor = new Compositor(device, canvas);
  const document = new Document(window, input, compositor);
  const frames = new AnimationFrames(window);
  const events = new InputEvents(document, window);
  const held = opening.move();
  const gpu = held.use(new NavigatorGpu(device, adapter));
  const getGamepads = (): (object | null)[] =>
    Array.from({ length: (input.gamepads.at(-1)?.index ?? -1) + 1 }, (_, index) => {
      const gamepad = input.gamepads.find((each) => each.index === index);
      return gamepad ? asGamepad(gamepad) : null;
    });
  const listening = held.adopt(new AbortController(), (controller) => controller.abort());
  defineGlobals(document, window, frames, listening.signal);
  Object.assign(navigator, { getGamepads, maxTouchPoints: TOUCH_POINTS });
  Object.defineProperty(navigator, "gpu", { value: gpu, configurable: true });
  held.defer(() => void Reflect.deleteProperty(navigator, "gpu"));
  held.defer(() => frames.stop());
  addExternalImageCopy(device.queue, pixelsOf);
  acceptExternalTextures(device);

  input.unclaimed.onAny((event) => {
    if (event.type === "close") frames.stop();
    if (event.type === "resize" || event.type === "restore") compositor.showAgain();
    events.dispatch(event);
  });
  let styledCursor: Cursor = "default";
  const poll = (): void => {
    if (!isOpen(window)) return frames.stop();
    const cursor = cursorOf(document);
    if (cursor !== styledCursor) input.pointer.cursor = styledCursor = cursor;
    window.poll();
  };
  const present = (): boolean => isOpen(window) && compositor.present();
  return {
    ...opened,
    input,
    // Its style also has the methods of a page's.
    canvas: document.activeElement as Omit<WindowCanvas, "style"> as WindowCanvas,
    closed: frames.run(poll, present).finally(() => hideWindow(window)),
    [Symbol.dispose]: () => held.dispose(),
  };
}

function cursorOf({ activeElement, body }: Document): Cursor {
  const name = String(activeElement.style.cursor || body.style.cursor);
  return CURSORS.find((cursor) => cursor === name) ?? NEAREST_CURSORS[name] ?? "default";
}
