/** What Metal, and SDL on macOS, do that Vulkan on X11 does not. */

import { folder, log, NATIVE, wrap } from "./process.ts";
import { onRebuild } from "./window_system.ts";

const startOnX11 = NATIVE.SDL_VideoInit;
NATIVE.SDL_VideoInit = (start) => {
  if (Deno.env.get("SDL_MAC_BACKGROUND_APP") !== "1") log("dock");
  return startOnX11(start);
};

let isShown = false;
let isInSight = false;

NATIVE.SDL_ShowWindow = (show) => {
  isShown = true;
  return show;
};
// A window learns whether it can be seen only from an event.
NATIVE.SDL_PollEvent = (poll) => {
  isInSight = isShown && ![...Deno.readDirSync(folder)].some(({ name }) => name === "covered");
  return poll;
};
wrap(GPUCanvasContext.prototype, "getCurrentTexture", (acquire, context) => () => {
  if (isInSight || !(context as GPUCanvasContext).getConfiguration()) return acquire();
  log("refusal");
  throw new Error("Invalid Surface Status");
});

/** A window leaves the screen in an animation, which runs only while events are pumped. */
const FADE_MS = 200;
let fadingSince: number | undefined;

NATIVE.SDL_HideWindow = NATIVE.SDL_DestroyWindow = (remove) => {
  if (isShown) fadingSince ??= performance.now();
  return remove;
};
NATIVE.SDL_PumpEvents = (pump) => {
  if (fadingSince !== undefined && performance.now() - fadingSince > FADE_MS) {
    fadingSince = undefined;
    isShown = false;
    log("off-screen");
  }
  return pump;
};

let layerSize: number[] | undefined;

onRebuild.push(({ width, height }) => {
  log("rebuild");
  layerSize = [width, height];
});
NATIVE.SDL_Vulkan_GetDrawableSize = (measure) => (window, width, height) => {
  if (layerSize) [width[0], height[0]] = layerSize;
  else measure(window, width, height);
};
