/** The events with which Deno announces an uncaught error, and Node's names for them. */
const EVENTS = { error: "uncaughtException", unhandledrejection: "unhandledRejection" };

/**
 * Until disposal, an uncaught error destroys the frame. Otherwise Deno would panic: it drops its
 * window surfaces before it prints the error, and cannot drop one with a live frame. Make a guard
 * for each frame, so that it runs after the program's own error listeners.
 */
export function guardFrame(frame: GPUTexture): Disposable {
  function onError(event: Event): void {
    const nodeName = EVENTS[event.type as keyof typeof EVENTS];
    if (!event.defaultPrevented && process.listenerCount(nodeName) === 0) frame.destroy();
  }
  for (const type in EVENTS) addEventListener(type, onError);
  return {
    [Symbol.dispose](): void {
      for (const type in EVENTS) removeEventListener(type, onError);
    },
  };
}
