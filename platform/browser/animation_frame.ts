import { page } from "./dom.ts";

/** Waits until the browser wants a frame, which a hidden page never does, or until `signal` aborts. */
export function nextAnimationFrame(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      page.cancelAnimationFrame(request);
      signal.removeEventListener("abort", end);
      resolve();
    };
    const request = page.requestAnimationFrame(end);
    signal.addEventListener("abort", end);
    if (signal.aborted) end();
  });
}
