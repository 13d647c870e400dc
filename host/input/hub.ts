import { PlatformError } from "../../platform/error.ts";
import type { InputPort } from "../../platform/window/input_port.ts";
import { type EventOf, Listeners } from "../loop/listeners.ts";
import { ButtonState } from "./buttons.ts";
import { Gamepads } from "./gamepads.ts";
import { checkKeyCode } from "./names.ts";
import { PointerState } from "./pointer.ts";
import { Presses, type Reach } from "./presses.ts";
import type { Claimable, GamepadState, Input, InputEvent, TextArea, TouchPoint } from "./types.ts";

const TOP_LEFT: TextArea = { x: 0, y: 0, width: 1, height: 1 };

/**
 * Keeps the state of input, and hands each event on: to the panel, then to the state and the
 * listeners, then to whatever wants the unclaimed ones.
 */
export class InputHub implements Input {
  readonly keys = new ButtonState<string>(checkKeyCode);
  readonly pointer = new PointerState();
  touches: readonly TouchPoint[] = [];
  /** Sees events first, and returns true for one that nothing else should see. */
  panel: ((event: InputEvent) => boolean) | undefined;
  /** These see events last. */
  readonly unclaimed = new Listeners<InputEvent>();
  readonly #listeners = new Listeners<InputEvent & Claimable>();
  readonly #presses = new Presses();
  #port: InputPort | undefined;
  #gamepads: Gamepads | undefined;
  /** Events for the gamepads that were found outside a frame. The next frame sends them. */
  #unannounced: InputEvent[] = [];
  #textArea: TextArea | undefined;
  #composition = "";
  /** Escape has freed the pointer, which the window reports only at its next poll. */
  #isFreeing = false;

  constructor(private readonly onError: (error: unknown) => void) {}

  get focused(): boolean {
    return this.#port?.focused ?? false;
  }

  get gamepads(): readonly GamepadState[] {
    return this.#startGamepads().connected;
  }

  /** Whether the program has the keyboard and the mouse to itself. */
  get isExclusive(): boolean {
    return this.pointer.captured || this.#textArea !== undefined;
  }

  /** Whether the program has asked about a key, or listens for keys. */
  get readsKeys(): boolean {
    const listeners = this.#listeners;
    return this.keys.watched.size > 0 || listeners.has("keydown") || listeners.has("keyup");
  }

  on<Type extends InputEvent["type"]>(
    type: Type,
    listener: (event: EventOf<InputEvent & Claimable, Type>) => void,
  ): () => void {
    if (type === "gamepadconnected" || type === "gamepaddisconnected") this.#startGamepads();
    return this.#listeners.on(type, listener);
  }

  startText(area: TextArea = TOP_LEFT): void {
    if (![area.x, area.y, area.width, area.height].every(Number.isFinite)) {
      const message = "Cannot start text: give the area's x, y, width and height in pixels.";
      throw new PlatformError("invalid-argument", message);
    }
    this.#textArea = area;
    this.#port?.setTextArea(area);
  }

  stopText(): void {
    this.#textArea = undefined;
    this.#port?.setTextArea(undefined);
    this.receive({ type: "composition", text: "" });
  }

  async readClipboard(): Promise<string> {
    const text = await this.#portTo("read the clipboard").readClipboard();
    // Windows gives CRLF even for what was written with LF.
    return text.replaceAll("\r\n", "\n");
  }

  async writeClipboard(text: string): Promise<void> {
    if (text.includes("\0")) {
      const message = "Cannot write to the clipboard: it would end the text at its NUL character.";
      throw new PlatformError("invalid-argument", message);
    }
    await this.#portTo("write to the clipboard").writeClipboard(text);
  }

  /** Moves to another window, or to none. What was held in the old one is released. */
  attach(port: InputPort | undefined): void {
    if (port === this.#port) return;
    if (port) this.#releaseAll();
    this.#port = port;
    this.pointer.attach(port);
    if (this.#textArea) port?.setTextArea(this.#textArea);
  }

  /** Shows what has happened since the last call as this frame's state. */
  beginFrame(): void {
    this.keys.beginFrame();
    this.pointer.beginFrame();
    if (!this.#gamepads) return;
    const changes = this.#gamepads.update(this.#port?.readGamepads() ?? []);
    [...this.#unannounced.splice(0), ...changes].forEach((event) => this.receive(event));
  }

  /** True if the event was used, so that a browser should not act on it. */
  receive(event: InputEvent): boolean {
    if (event.type === "blur") this.#releaseAll();
    // Systems differ in whether they end a composition before its text, and how often.
    if (event.type === "text") this.receive({ type: "composition", text: "" });
    if (event.type === "composition") {
      if (event.text === this.#composition) return false;
      this.#composition = event.text;
    }
    const reach = this.#offer(event, this.#presses.reachOf(event));
    this.#presses.record(event, reach);
    if (reach !== "everyone") return true;
    const used = this.unclaimed.emit(event, this.onError);
    if (event.type === "mousedown" && event.touchId === undefined) this.pointer.resumeCapture();
    return used || this.#isWatched(event);
  }

  /** Shows an event to the panel and the listeners. `pressReach` is how far its press went, if it has one. */
  #offer(event: InputEvent, pressReach: Reach | undefined): Reach {
    if (pressReach === undefined || pressReach === "panel") {
      const taken = this.#freesPointer(event) || this.panel?.(event);
      if (taken || pressReach) return "panel";
    }
    this.#record(event);
    let claimed = false;
    this.#listeners.emit({ ...event, claim: () => void (claimed = true) }, this.onError);
    // A finger's move can be claimed by itself. A repeat or a release goes where its press went.
    if (claimed && (pressReach === undefined || event.type === "touchmove")) return "claimed";
    return pressReach ?? "everyone";
  }

  /** Escape frees a captured pointer and does nothing else, as in a browser. */
  #freesPointer(event: InputEvent): boolean {
    if (event.type === "capture") this.#isFreeing = false;
    if (event.type !== "keydown" || event.key !== "Escape") return false;
    if (!this.pointer.captured || this.#isFreeing) return false;
    this.#isFreeing = true;
    this.#port?.setCaptured(false);
    return true;
  }

  #record(event: InputEvent): void {
    this.pointer.record(event);
    if ("code" in event) this.keys.set(event.code, event.type === "keydown");
    if (!("id" in event)) return;
    const { type, ...touch } = event;
    const { touches } = this;
    if (type === "touchstart") this.touches = [...touches, touch];
    else if (type === "touchend") this.touches = touches.filter(({ id }) => id !== touch.id);
    else this.touches = touches.map((other) => other.id === touch.id ? touch : other);
  }

  /** Whether the program reads this as state, so that Space, say, should not scroll a page too. */
  #isWatched(event: InputEvent): boolean {
    const { keys, pointer } = this;
    if (event.type === "wheel") return pointer.watchesWheel || pointer.captured;
    if ("button" in event) return pointer.watched.has(event.button);
    return "code" in event && keys.watched.has(event.code) &&
      !event.modifiers.control && !event.modifiers.meta;
  }

  #releaseAll(): void {
    this.#presses.releases().forEach((release) => this.receive(release));
  }

  #startGamepads(): Gamepads {
    if (this.#gamepads) return this.#gamepads;
    const gamepads = new Gamepads();
    this.#unannounced = gamepads.update(this.#port?.readGamepads() ?? []);
    return this.#gamepads = gamepads;
  }

  #portTo(action: string): InputPort {
    if (this.#port) return this.#port;
    throw new PlatformError("no-display", `Cannot ${action} without an open window.`);
  }
}
