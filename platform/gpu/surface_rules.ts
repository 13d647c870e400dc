/** Makes a window surface follow its API's rules, so that whoever draws on it need not know them. */

import { collectGarbage } from "../collect_garbage.ts";
import { API_RULES, type ApiRules } from "./api_rules.ts";

/** The name of the error for a window that cannot be seen. The WebGPU backend knows it too. */
const OUT_OF_SIGHT = "OutOfSightError";

const applied = new WeakMap<object, ApiRules>();

/** The rules that a surface follows. */
export function rulesOf(surface: object): ApiRules {
  return applied.get(surface) ?? API_RULES.webgpu;
}

/** Whether an error of `getCurrentTexture` says only that the window cannot be seen. */
export function isOutOfSight(error: unknown): boolean {
  return error instanceof Error && error.name === OUT_OF_SIGHT;
}

/** Changes a new surface in place. On most APIs there is nothing to change. */
export function applyRules(surface: Deno.UnsafeWindowSurface, rules: ApiRules): void {
  applied.set(surface, rules);
  if (rules.framesOnlyInSight) nameOutOfSight(surface);
  if (rules.oldFramesBlockResize) collectBeforeResizing(surface);
}

/** Deno has one message for every refusal. Metal's surfaces are never outdated or lost. */
function nameOutOfSight(surface: Deno.UnsafeWindowSurface): void {
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  const acquire = context.getCurrentTexture.bind(context);
  context.getCurrentTexture = (): GPUTexture => {
    try {
      return acquire();
    } catch (error) {
      if (!/surface status/i.test(String(error))) throw error;
      throw new DOMException("the window is out of sight", OUT_OF_SIGHT);
    }
  };
}

/** The swapchain is rebuilt by `configure`, and by setting an edge of a configured surface. */
function collectBeforeResizing(surface: Deno.UnsafeWindowSurface): void {
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  const acquire = context.getCurrentTexture.bind(context);
  const configure = context.configure.bind(context);
  let hasGivenFrames = false;

  context.getCurrentTexture = (): GPUTexture => {
    hasGivenFrames = true;
    return acquire();
  };
  // Every time, since a frame that was still held at the last collection may be garbage by now.
  context.configure = (configuration): undefined => {
    if (hasGivenFrames) collectGarbage();
    return configure(configuration);
  };
  const inherited = Object.getPrototypeOf(surface);
  for (const edge of ["width", "height"]) {
    Object.defineProperty(surface, edge, {
      configurable: true,
      get: (): number => Reflect.get(inherited, edge, surface),
      set(pixels: number): void {
        if (hasGivenFrames && context.getConfiguration()) collectGarbage();
        Reflect.set(inherited, edge, pixels, surface);
      },
    });
  }
}
