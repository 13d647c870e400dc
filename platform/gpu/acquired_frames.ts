/** Follows whether a window surface has a frame acquired, which Deno does not tell. */

const FATAL_EVENTS = { error: "uncaughtException", unhandledrejection: "unhandledRejection" };

const configuredOverFrame = new WeakSet<Deno.UnsafeWindowSurface>();

/**
 * wgpu refuses to configure a surface that has a frame acquired, and forgets its device but not its
 * swapchain. Until it has been configured again, freeing it would destroy the two in the wrong order.
 */
export function mayHaveLostTrackOfSwapchain(surface: Deno.UnsafeWindowSurface): boolean {
  return configuredOverFrame.has(surface);
}

/**
 * Changes a new surface in place. After an uncaught error Deno drops its surfaces before it prints
 * the error, and panics over one whose frame is still alive. So such an error destroys the frame.
 */
export function watchFrames(surface: Deno.UnsafeWindowSurface): void {
  const context = surface.getContext("webgpu") as GPUCanvasContext;
  const acquire = context.getCurrentTexture.bind(context);
  const configure = context.configure.bind(context);
  const unconfigure = context.unconfigure.bind(context);
  const present = surface.present.bind(surface);
  let frame: GPUTexture | undefined;
  /** Whether wgpu has handed out a frame that has not come back, even if that is destroyed. */
  let isAcquired = false;

  function onError(event: Event): void {
    const nodeName = FATAL_EVENTS[event.type as keyof typeof FATAL_EVENTS];
    if (!event.defaultPrevented && process.listenerCount(nodeName) === 0) frame?.destroy();
  }

  function forgetFrame(): void {
    frame = undefined;
    for (const type in FATAL_EVENTS) removeEventListener(type, onError);
  }

  context.getCurrentTexture = (): GPUTexture => {
    const last = frame;
    frame = acquire();
    if (frame !== last) {
      isAcquired = true;
      configuredOverFrame.delete(surface);
    }
    // Added again for each frame, so that they run after the program's own listeners.
    for (const type in FATAL_EVENTS) addEventListener(type, onError);
    return frame;
  };
  context.configure = (configuration): undefined => {
    if (isAcquired) configuredOverFrame.add(surface);
    isAcquired = false;
    return configure(configuration);
  };
  context.unconfigure = (): undefined => {
    forgetFrame();
    return unconfigure();
  };
  surface.present = (): void => {
    // One that fails may or may not have taken the frame.
    isAcquired = false;
    present();
    forgetFrame();
  };
}
