import { PlatformError } from "../error.ts";
import type { PortEvent } from "../window/input_events.ts";
import type { Cursor, GamepadReading, InputPort, TextArea } from "../window/input_port.ts";
import { isCaptured, listenOn, page, type PageCanvas } from "./dom.ts";
import { Keyboard } from "./keyboard.ts";
import { listenForPointers } from "./pointers.ts";

/** A canvas's input, until `signal` aborts. The browser does not act on an event that `take` used. */
export class CanvasInput implements InputPort {
  readonly #keyboard: Keyboard;
  readonly #ownCursor: string;
  #captured = false;
  #wantsCapture = false;

  constructor(
    private readonly canvas: PageCanvas,
    take: (event: PortEvent) => boolean,
    readonly poll: () => readonly PortEvent[],
    signal: AbortSignal,
  ) {
    const { style } = canvas;
    const { cursor, touchAction } = style;
    this.#ownCursor = cursor;
    // Fingers on the canvas neither scroll nor zoom the page.
    style.touchAction = "none";
    const releasePointers = listenForPointers(canvas, take, () => this.#keyboard.focus(), signal);
    this.#keyboard = new Keyboard(canvas, (event) => {
      if (event.type === "blur") releasePointers();
      return take(event);
    }, signal);
    listenOn(page.document, signal)("pointerlockchange", () => {
      const captured = isCaptured(canvas);
      if (captured === this.#captured) return;
      this.#captured = captured;
      if (captured) this.#keyboard.focus();
      take({ type: "capture", captured });
      // The program may have released the pointer while the browser was granting the request.
      if (!this.#wantsCapture) this.setCaptured(false);
    });
    signal.addEventListener("abort", () => {
      this.setCaptured(false);
      Object.assign(style, { cursor, touchAction });
    });
  }

  get focused(): boolean {
    return this.#keyboard.focused;
  }

  setCaptured(captured: boolean): void {
    this.#wantsCapture = captured;
    if (captured === this.#captured) return;
    // A browser refuses unless the user has just acted, and phones have no pointer to capture.
    if (captured) this.canvas.requestPointerLock?.()?.catch(() => {});
    else page.document.exitPointerLock();
  }

  setCursor(cursor: Cursor): void {
    this.canvas.style.cursor = cursor === "default" ? this.#ownCursor : cursor;
  }

  setTextArea(area: TextArea | undefined): void {
    this.#keyboard.setTextArea(area);
  }

  readClipboard(): Promise<string> {
    return page.navigator.clipboard.readText().catch(refusal("read"));
  }

  writeClipboard(text: string): Promise<void> {
    return page.navigator.clipboard.writeText(text).catch(refusal("write to"));
  }

  readGamepads(): readonly GamepadReading[] {
    return page.navigator.getGamepads().flatMap((pad) => {
      if (pad?.mapping !== "standard") return [];
      const buttons = pad.buttons.map(({ value }) => value);
      return [{ id: `${pad.index} ${pad.id}`, name: pad.id, buttons, axes: pad.axes }];
    });
  }
}

function refusal(action: string): (cause: Error) => never {
  return (cause) => {
    const message = `Cannot ${action} the clipboard: the browser refused. Ask in answer to a key ` +
      "or a click, and allow it if the browser asks.";
    throw new PlatformError("permission-denied", message, { cause });
  };
}
