/** A canvas's keys, focus and typed text. */

import type { PortEvent } from "../window/input_events.ts";
import type { TextArea } from "../window/input_port.ts";
import {
  type DomKeyEvent,
  type DomTextEvent,
  listenOn,
  modifiersOf,
  page,
  type PageCanvas,
  type TextField,
} from "./dom.ts";

/** Below 16 pixels, a phone zooms the page to the field that has the focus. */
const UNSEEN = "position: fixed; opacity: 0; pointer-events: none; padding: 0; border: 0; " +
  "resize: none; font-size: 16px";

/**
 * Only a text field gets dead keys, an input method or a phone's keyboard. So while text is being
 * typed an unseen one has the focus, which counts as the canvas having it.
 */
export class Keyboard {
  focused: boolean;
  #field: TextField | undefined;
  #takesText = false;
  /** macOS sends no release for a key that is pressed with Command. */
  readonly #pressedWithMeta = new Map<string, string>();

  constructor(
    private readonly canvas: PageCanvas,
    private readonly take: (event: PortEvent) => boolean,
    private readonly signal: AbortSignal,
  ) {
    this.focused = page.document.activeElement === canvas;
    this.#listenForKeys(canvas);
    listenOn(canvas, signal)("focus", () => this.#takesText && this.focus());
  }

  focus(): void {
    (this.#takesText ? this.#field! : this.canvas).focus({ preventScroll: true });
  }

  setTextArea(area: TextArea | undefined): void {
    const starts = area !== undefined && !this.#takesText;
    this.#takesText = area !== undefined;
    if (area) {
      this.#field ??= this.#createField();
      const { left, top } = this.canvas.getBoundingClientRect();
      const css = (pixels: number, from = 0): string =>
        `${from + pixels / page.devicePixelRatio}px`;
      Object.assign(this.#field.style, {
        left: css(area.x, left),
        top: css(area.y, top),
        width: css(Math.max(1, area.width)),
        height: css(Math.max(1, area.height)),
      });
    }
    if (starts || (!area && page.document.activeElement === this.#field)) this.focus();
  }

  #listenForKeys(element: EventTarget): void {
    const on = listenOn(element, this.signal);
    for (const type of ["keydown", "keyup"] as const) {
      on<DomKeyEvent>(type, (dom) => this.#key(type, dom));
    }
    on("focus", () => this.#setFocused(true));
    on<Event & { relatedTarget: unknown }>("blur", ({ relatedTarget }) => {
      if (relatedTarget !== this.canvas && relatedTarget !== this.#field) this.#setFocused(false);
    });
  }

  #key(type: "keydown" | "keyup", dom: DomKeyEvent): void {
    const { code, key, repeat } = dom;
    const modifiers = modifiersOf(dom);
    // As in a window, key presses that the input method uses are not reported.
    if (type === "keydown" && (dom.isComposing || key === "Process")) return;
    if (type === "keyup") this.#pressedWithMeta.delete(code);
    else if (dom.metaKey && key !== "Meta") this.#pressedWithMeta.set(code, key);
    if (type === "keyup" && key === "Meta") {
      this.#pressedWithMeta.forEach((key, code) =>
        this.take({ type, code, key, repeat, modifiers })
      );
      this.#pressedWithMeta.clear();
    }
    const used = this.take({ type, code, key, repeat, modifiers });
    // As in a window, a key types its text even if the key is claimed. The program does its own
    // pasting.
    const isShortcut = dom.metaKey || (dom.ctrlKey && !dom.altKey);
    const typesText = dom.target === this.#field && !isShortcut &&
      (key === "Dead" || [...key].length === 1);
    if (used && !typesText) dom.preventDefault();
  }

  #setFocused(focused: boolean): void {
    if (focused === this.focused) return;
    this.focused = focused;
    this.#pressedWithMeta.clear();
    this.take({ type: focused ? "focus" : "blur" });
  }

  #createField(): TextField {
    const field = page.document.createElement("textarea");
    Object.assign(field, { tabIndex: -1, autocapitalize: "off", spellcheck: false });
    field.style.cssText = UNSEEN;
    this.canvas.after(field);
    this.signal.addEventListener("abort", () => field.remove());
    this.#listenForKeys(field);

    const on = listenOn(field, this.signal);
    const commit = (text: string | null): void => {
      field.value = "";
      if (text && this.#takesText) this.take({ type: "text", text });
    };
    on<DomTextEvent>("input", ({ isComposing, inputType, data }) => {
      if (!isComposing) commit(inputType === "insertText" ? data : null);
    });
    on<DomTextEvent>("compositionupdate", ({ data }) => {
      this.take({ type: "composition", text: data ?? "" });
    });
    on<DomTextEvent>("compositionend", ({ data }) => {
      this.take({ type: "composition", text: "" });
      commit(data);
    });
    return field;
  }
}
