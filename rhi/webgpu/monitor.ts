import { type Action, printable } from "../core/check.ts";
import type { Resource } from "../core/resource.ts";
import { RhiError, type RhiErrorCode } from "../errors.ts";
import { outOfMemory } from "../out_of_memory.ts";

/**
 * Calls `start`, and also returns any instance of `type` that a promise was resolved with meanwhile.
 *
 * Deno knows the outcome of a WebGPU call at once and only wraps it in a promise. Resolving a
 * promise with an object reads the object's `then`, so a getter that exists for the length of the
 * call sees the object. In a browser the getter sees nothing, and the promise tells later.
 */
function peek<T, Result = Promise<T>>(
  type: { prototype: T & object },
  start: () => Result,
): [Result, T | undefined] {
  let seen: T | undefined;
  Object.defineProperty(type.prototype, "then", {
    configurable: true,
    get(this: T): undefined {
      seen = this;
      return undefined;
    },
  });
  try {
    return [start(), seen];
  } finally {
    Reflect.deleteProperty(type.prototype, "then");
  }
}

/** Turns a GPUDevice's errors and its loss into RhiErrors, as early as the runtime allows. */
export class Monitor {
  /** Whether errors are known during the call that caused them, as in Deno. */
  readonly immediate: boolean;
  report: (error: RhiError) => void = () => {};
  lost = false;
  #device: GPUDevice | undefined;
  readonly #pending = new Set<Promise<void>>();

  constructor(device: GPUDevice) {
    this.#device = device;
    this.immediate = this.#provokeError();
    device.addEventListener("uncapturederror", this.#onUncaptured);
    device.lost.then(({ reason, message }) => {
      this.#lose(reason === "destroyed" ? "it was destroyed" : message);
    });
  }

  /**
   * The device, until `close`. No other part of the backend keeps it: an error's stack holds on to
   * each call's `this`, and Deno frees a lost device's memory only once nothing refers to it.
   */
  get device(): GPUDevice {
    return this.#device!;
  }

  /**
   * Asks whether the device is lost, without waiting for the event loop to announce it. A lost
   * device raises no errors, so one that accepts a wrong call is lost. `cause` is the likely reason.
   */
  checkLost(cause?: RhiError): boolean {
    if (!this.lost && this.immediate && !this.#provokeError()) this.#lose("", cause);
    return this.lost;
  }

  throwIfLost(action: string): void {
    if (this.checkLost()) {
      throw new RhiError(
        "device-lost",
        `Cannot ${action}: the GPU device was lost; open a new device`,
      );
    }
  }

  /**
   * Runs WebGPU calls, which need `bytes` of memory. Their error is thrown if it is known at once,
   * and otherwise reported.
   */
  guard<T>(action: Action, body: () => T, code: RhiErrorCode = "backend-error", bytes?: number): T {
    const { device } = this;
    device.pushErrorScope("out-of-memory");
    device.pushErrorScope("validation");
    let result: T | undefined;
    let failure: RhiError | undefined;
    try {
      result = body();
    } catch (cause) {
      failure = translate(action, code, cause as Error);
    }
    // Nothing is chained to these in Deno, where a loop that never yields would pile up the callbacks.
    const [outcomes, error] = peek(
      GPUError,
      () => [device.popErrorScope(), device.popErrorScope()],
    );
    if (error) {
      failure = translate(action, code, error, bytes);
      // wgpu gives the device up when some of its own allocations fail.
      if (failure.code === "out-of-memory") this.checkLost(failure);
    }
    if (failure) throw failure;
    if (!this.immediate) {
      this.#reportLater(
        Promise.all(outcomes).then(([invalid, exhausted]) => {
          const late = exhausted ?? invalid;
          return late ? translate(action, code, late, bytes) : undefined;
        }),
      );
    }
    return result as T;
  }

  /**
   * Runs a call that creates a pipeline, which is when the system's own compiler first sees its
   * shader. Undefined if that compiler is known to have refused it.
   */
  unlessRefused<T>(create: () => T): T | undefined {
    if (!this.immediate) return create();
    this.device.pushErrorScope("internal");
    let pipeline: T;
    let refusal: GPUError | undefined;
    try {
      pipeline = create();
    } finally {
      [, refusal] = peek(GPUError, () => this.device.popErrorScope());
    }
    return refusal ? undefined : pipeline;
  }

  compile(shader: Resource<"shader">): GPUShaderModule {
    const { device } = this;
    // The compilation info repeats this scope's error, with its position.
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ label: shader.label, code: shader.info.code });
    device.popErrorScope();
    const [later, info] = peek(GPUCompilationInfo, () => module.getCompilationInfo());
    const error = info && compilationError(shader, info);
    if (error) {
      this.throwIfLost(`compile ${shader}`);
      throw error;
    }
    if (!info) this.#reportLater(later.then((info) => compilationError(shader, info)));
    return module;
  }

  /** Resolves when the outcome of every call so far has been reported. */
  async settled(): Promise<void> {
    await Promise.all(this.#pending);
  }

  /** Like `settled`, but also for the errors of calls that were not guarded. */
  async drained(): Promise<void> {
    // Deno announces those in its event loop's turn.
    await (this.immediate ? nextTurn() : this.settled());
  }

  close(): void {
    this.report = () => {};
    this.device.removeEventListener("uncapturederror", this.#onUncaptured);
    this.#device = undefined;
  }

  readonly #onUncaptured = (event: Event): void => {
    const { error } = event as GPUUncapturedErrorEvent;
    this.report(translate("finish an earlier call", "backend-error", error));
  };

  #reportLater(outcome: Promise<RhiError | undefined>): void {
    const pending: Promise<void> = outcome
      .catch((cause) => translate("finish an earlier call", "backend-error", cause))
      .then((error) => {
        this.#pending.delete(pending);
        if (error) this.report(error);
      });
    this.#pending.add(pending);
  }

  #provokeError(): boolean {
    this.device.pushErrorScope("validation");
    this.device.createBuffer({ size: 4, usage: 0 });
    return Boolean(peek(GPUError, () => this.device.popErrorScope())[1]);
  }

  #lose(detail: string, cause?: RhiError): void {
    if (this.lost || !this.#device) return;
    this.lost = true;
    const known = detail !== "" && detail !== "device was lost";
    this.report(
      new RhiError(
        "device-lost",
        `the GPU device was lost${known ? ` (${printable(detail)})` : ""}`,
        cause && { cause },
      ),
    );
  }
}

function translate(
  action: Action,
  code: RhiErrorCode,
  cause: { message: string },
  bytes?: number,
): RhiError {
  const doing = typeof action === "string" ? action : action();
  if (cause instanceof GPUOutOfMemoryError) return outOfMemory(doing, bytes, cause);
  return new RhiError(code, `Cannot ${doing}: ${printable(cause.message)}`, { cause });
}

function compilationError(
  shader: Resource<"shader">,
  info: GPUCompilationInfo,
): RhiError | undefined {
  const error = info.messages.find(({ type }) => type === "error");
  if (error === undefined) return undefined;
  const { lineNum: line, linePos: column } = error;
  // Deno's message may open with a heading and go on to quote the source, as this one will.
  const [problem] = printable(error.message).trim().replace(/^Shader .*?error: /, "").split(
    /\n\s*┌─/,
  );
  if (line === 0) return new RhiError("shader-invalid", `Cannot compile ${shader}: ${problem}`);
  const sourceLine = shader.info.code.split(/\r?\n/)[line - 1] ?? "";
  const caret = sourceLine.slice(0, column - 1).replace(/[^\t]/g, " ") + "^";
  const message = `Cannot compile ${shader} at line ${line}, column ${column}: ${problem}\n${
    printable(sourceLine)
  }\n${caret}`;
  return new RhiError("shader-invalid", message, { location: { line, column, sourceLine } });
}

/** A timer would do, but waits a millisecond, and Deno takes ten more to load its first. */
async function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  await new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  });
  port1.close();
  port2.close();
}
