import type { Compositor } from "../../platform/dom_gpu/canvas_context.ts";
import type { Window, WindowSize } from "../../platform/window/mod.ts";
import type { Input } from "../input/types.ts";
import { HTMLCanvasElement } from "./canvas.ts";
import { HTMLElement } from "./elements.ts";
import { emit, handlerProperties, INPUT_TYPES } from "./dispatch.ts";
import { HTMLImageElement } from "./images.ts";
import { PAGE_LOCATION } from "./requests.ts";

/** A page that has loaded, and whose body holds one canvas. */
export class Document extends EventTarget {
  readonly parentNode = null;
  readonly defaultView = globalThis;
  readonly readyState = "complete";
  readonly location = PAGE_LOCATION;
  readonly baseURI = PAGE_LOCATION.href;
  readonly documentElement: HTMLElement = new HTMLElement(this, "html");
  readonly head: HTMLElement = this.documentElement.appendChild(new HTMLElement(this, "head"));
  readonly body: HTMLElement = this.documentElement.appendChild(new HTMLElement(this, "body"));
  /** The canvas in the window, to which input goes. */
  activeElement: HTMLCanvasElement = this.body.appendChild(new HTMLCanvasElement(this));
  pointerLockElement: HTMLElement | null = null;
  fullscreenElement: HTMLElement | null = null;
  readonly #window: Window;
  readonly #input: Input;
  #size: WindowSize;
  #title = "";
  #locking: HTMLElement | null = null;

  constructor(window: Window, input: Input, readonly compositor: Compositor) {
    super();
    this.#window = window;
    this.#input = input;
    this.#size = window.size;
    this.documentElement.parentNode = this;
    Object.assign(this.activeElement, window.size);
    input.on("capture", ({ captured }) => {
      // On a page, no click takes the pointer again unless the program asks.
      if (!captured) input.pointer.release();
      this.pointerLockElement = captured ? this.#locking : null;
      emit(this, new Event("pointerlockchange", { bubbles: true }));
    });
  }

  /** A minimised window keeps its last size. */
  get viewport(): WindowSize {
    const { size, scale } = this.#window;
    if (size.width > 0) this.#size = size;
    return { width: this.#size.width / scale, height: this.#size.height / scale };
  }

  get hidden(): boolean {
    return this.#window.minimized;
  }

  get visibilityState(): string {
    return this.hidden ? "hidden" : "visible";
  }

  get title(): string {
    return this.#title;
  }

  set title(title: string) {
    this.#window.setTitle(this.#title = String(title));
  }

  getRootNode(): Document {
    return this;
  }

  hasFocus(): boolean {
    return this.#input.focused;
  }

  createElement(name: string): HTMLElement {
    if (/^canvas$/i.test(name)) return new HTMLCanvasElement(this);
    return /^img$/i.test(name) ? new HTMLImageElement(this) : new HTMLElement(this, name);
  }

  createElementNS(_namespace: string, name: string): HTMLElement {
    return this.createElement(name);
  }

  createTextNode(textContent: string): { textContent: string } {
    return { textContent };
  }

  getElementById(id: string): HTMLElement | null {
    return this.querySelector(`#${id}`);
  }

  /** There is no HTML, so an unknown id or class gives the canvas. */
  querySelector(selector: string): HTMLElement | null {
    const found = this.querySelectorAll(selector).at(0);
    return found ?? (/[#.]|\bcanvas\b/.test(selector) ? this.activeElement : null);
  }

  /** The selector is a single tag, id or class. */
  querySelectorAll(selector: string): HTMLElement[] {
    const within = (element: HTMLElement): HTMLElement[] => [
      element,
      ...element.children.flatMap(within),
    ];
    return within(this.documentElement).filter(({ tagName, id, classList }) =>
      [tagName.toLowerCase(), `#${id}`, ...Array.from(classList, (name) => `.${name}`)]
        .includes(selector)
    );
  }

  getElementsByTagName(name: string): HTMLElement[] {
    return this.querySelectorAll(name.toLowerCase());
  }

  elementFromPoint(): HTMLElement {
    return this.activeElement;
  }

  show(canvas: HTMLCanvasElement): void {
    this.activeElement = canvas;
    if (!canvas.isConnected) this.body.appendChild(canvas);
  }

  lockPointer(element: HTMLElement): void {
    this.#locking = element;
    this.#input.pointer.capture();
  }

  exitPointerLock(): void {
    this.#input.pointer.release();
  }

  setFullscreen(element: HTMLElement | null): void {
    this.#window.setFullscreen(element !== null);
    this.fullscreenElement = element;
    queueMicrotask(() => emit(this, new Event("fullscreenchange", { bubbles: true })));
  }

  exitFullscreen(): Promise<void> {
    return Promise.try(() => this.setFullscreen(null));
  }
}

Object.defineProperties(Document.prototype, handlerProperties(INPUT_TYPES));
