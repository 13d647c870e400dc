import type { Surface } from "../device.ts";
import { RhiError } from "../errors.ts";
import type { Backend } from "./backend.ts";
import { type Action, refuse } from "./check.ts";
import { Registry } from "./registry.ts";
import type { Resource } from "./resource.ts";

/** Past this many, unreported errors are only counted: the first is nearly always the cause. */
const MAX_KEPT_ERRORS = 8;

/** The state that a device shares with its surfaces: whether it works, and what awaits freeing. */
export class Lifecycle {
  readonly registry: Registry;
  readonly lost: Promise<RhiError>;
  /** Open surfaces and their labels. */
  readonly surfaces = new Map<Surface, string>();
  /** Acquired frames, and whether a submitted pass has drawn to each. */
  readonly frames = new Map<Resource, boolean>();
  loss: RhiError | undefined;
  closed = false;
  /** Undefined once the device is lost or closed, so that a kept device holds nothing of the GPU. */
  #backend: Backend | undefined;
  #announceLoss!: (error: RhiError) => void;
  #recordings = 0;
  readonly #retired: Resource[] = [];
  #errors: RhiError[] = [];
  #errorCount = 0;

  constructor(backend: Backend) {
    this.#backend = backend;
    this.registry = new Registry(Object.freeze({ ...backend.limits }), backend.features);
    this.lost = new Promise((resolve) => this.#announceLoss = resolve);
    // Closed later, because the call that found the loss may still be using the backend.
    this.lost.then(() => this.closeBackend());
    backend.connect((error) => this.#report(error));
  }

  /** The backend of a device that `checkUsable` has just passed. */
  get backend(): Backend {
    return this.#backend!;
  }

  /** Frees every resource's object, and lets go of the backend. The handles stay as they are. */
  async closeBackend(): Promise<void> {
    for (const resource of this.registry.live) this.#destroy(resource);
    const backend = this.#backend;
    this.#backend = undefined;
    await backend?.close();
  }

  checkUsable(action: Action): void {
    if (this.closed) refuse("device-closed", action, "the device has been closed");
    if (this.loss !== undefined) {
      refuse("device-lost", action, `${this.loss.message}; open a new device`);
    }
  }

  checkNotRecording(action: Action): void {
    if (this.#recordings > 0) {
      refuse("invalid-state", action, "commands are being recorded; do this after the callback");
    }
  }

  /** Throws, once, the errors that the backend found after their calls had returned. */
  throwUnreported(): void {
    if (this.#errorCount === 0) return;
    const [first, ...rest] = this.#errors;
    const unlisted = this.#errorCount - this.#errors.length;
    this.#errors = [];
    this.#errorCount = 0;
    if (rest.length === 0) throw first;
    const lines = [first.message, ...rest.map((error) => `Then: ${error.message}`)];
    if (unlisted > 0) lines.push(`Then ${unlisted} more errors.`);
    throw new RhiError(first.code, lines.join("\n"), { location: first.location, cause: first });
  }

  /** Runs a recording. What is released meanwhile may be in it, and so is freed only afterwards. */
  record<T>(body: () => T): T {
    this.#recordings++;
    try {
      return body();
    } finally {
      this.#recordings--;
      this.#collect();
    }
  }

  retire(resource: Resource): void {
    this.registry.remove(resource);
    this.#retired.push(resource);
    this.#collect();
  }

  #collect(): void {
    if (this.#recordings > 0) return;
    while (this.#retired.length > 0) this.#destroy(this.#retired.pop()!);
  }

  #destroy(resource: Resource): void {
    if (!resource.borrowed) this.#backend?.destroy(resource);
    resource.native = undefined;
  }

  #report(error: RhiError): void {
    if (this.loss !== undefined) return;
    if (error.code === "device-lost") {
      this.loss = error;
      this.registry.abandon();
      this.#announceLoss(error);
    } else if (this.#errorCount++ < MAX_KEPT_ERRORS) this.#errors.push(error);
  }
}
