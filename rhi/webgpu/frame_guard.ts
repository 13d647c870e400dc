/** The events with which Deno announces an uncaught error, and Node's names for them. */
const EVENTS = { error: "uncaughtException", unhandledrejection: "unhandledRejection" };

/**
 * After an uncaught error Deno drops its window surfaces before it prints the error, and panics over
 * one whose frame is still alive. So until disposal, such an error destroys the frame. Make one for
 * each frame, so that the program's own listeners have had their say.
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
