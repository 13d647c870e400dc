/** Freeing the devices that have been given up, which Deno does only in a garbage collection. */

import { collectAllGarbage } from "../collect_garbage.ts";
import type { Window } from "../window/types.ts";
import { closeLeavingSurfaces } from "../window/window.ts";

/** The `mapAsync` and `onSubmittedWorkDone` calls that Deno has not yet resolved. */
const waits = new Set<Promise<unknown>>();
/** Each destroys a hidden window, whose released surface may still exist. */
const windowDestroyers: (() => void)[] = [];

/** Frees destroyed devices with their work in flight, released surfaces, and those surfaces' windows. */
export async function freeOldDevices(): Promise<void> {
  const destroyers = windowDestroyers.splice(0);
  // Deno resolves a wait 10 ms late, and until then it holds its device.
  await Promise.all(waits);
  // Deno announces a loss on its next turn. Until then, the listeners keep the device alive.
  await new Promise((resolve) => setTimeout(resolve));
  await collectAllGarbage();
  // A device holds its queue natively, so that goes only in the next collection.
  await collectAllGarbage();
  for (const destroy of destroyers) destroy();
}

/** Closes a window whose surfaces have been released. The system's window goes once they have. */
export function closeAfterSurfaces(window: Window): void {
  windowDestroyers.push(closeLeavingSurfaces(window));
}

/** Has {@link freeOldDevices} wait for this device's waits. */
export function noteWaits(device: GPUDevice): void {
  device.queue.onSubmittedWorkDone = noting(device.queue.onSubmittedWorkDone);
  const { createBuffer } = device;
  device.createBuffer = function (this: GPUDevice, descriptor): GPUBuffer {
    const buffer = createBuffer.call(this, descriptor);
    const isMappable = descriptor.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE);
    if (isMappable) buffer.mapAsync = noting(buffer.mapAsync);
    return buffer;
  };
}

type Wait<Args extends unknown[]> = (...args: Args) => Promise<undefined>;

function noting<Args extends unknown[]>(wait: Wait<Args>): Wait<Args> {
  return function (this: unknown, ...args): Promise<undefined> {
    // The caller gets a promise of its own, so that a rejection that it ignores is still reported.
    const done = wait.apply(this, args);
    const settled: Promise<unknown> = done.catch(() => {}).then(() => waits.delete(settled));
    waits.add(settled);
    return done.then();
  };
}
