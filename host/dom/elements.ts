/** Elements, as far as graphics code uses them. None is laid out or drawn: each fills the window. */

import { handlerProperties, INPUT_TYPES } from "./dispatch.ts";

/** What elements ask of their document. */
export interface Owner extends EventTarget {
  /** The window's size in CSS pixels. */
  readonly viewport: { readonly width: number; readonly height: number };
  readonly parentNode: null;
  readonly documentElement: HTMLElement;
  createElement(name: string): HTMLElement;
  lockPointer(element: HTMLElement): void;
  setFullscreen(element: HTMLElement | null): void;
  querySelector(selector: string): HTMLElement | null;
}

class Style {
  [property: string]: unknown;

  setProperty(name: string, value: string): void {
    this[name] = value;
  }

  getPropertyValue(name: string): unknown {
    return this[name] ?? "";
  }

  removeProperty(name: string): void {
    delete this[name];
  }
}

class ClassList extends Set<string> {
  contains(name: string): boolean {
    return this.has(name);
  }

  remove(name: string): void {
    this.delete(name);
  }

  toggle(name: string, on = !this.has(name)): boolean {
    this[on ? "add" : "delete"](name);
    return on;
  }
}

/** It has no `nodeType`, since with one Deno would bubble some of its events a second time. */
export class HTMLElement extends EventTarget {
  readonly tagName: string;
  readonly nodeName: string;
  readonly style = new Style();
  readonly classList = new ClassList();
  readonly dataset: Record<string, string> = {};
  readonly children: HTMLElement[] = [];
  readonly offsetLeft = 0;
  readonly offsetTop = 0;
  readonly clientLeft = 0;
  readonly clientTop = 0;
  parentNode: HTMLElement | Owner | null = null;
  id = "";
  tabIndex = -1;
  readonly #attributes = new Map<string, string>();
  readonly #capturedPointers = new Set<number>();

  constructor(readonly ownerDocument: Owner, name: string) {
    super();
    this.tagName = this.nodeName = name.toUpperCase();
  }

  get parentElement(): HTMLElement | null {
    return this.parentNode instanceof HTMLElement ? this.parentNode : null;
  }

  get isConnected(): boolean {
    return this.ownerDocument.documentElement.contains(this);
  }

  get clientWidth(): number {
    return Math.round(this.ownerDocument.viewport.width);
  }

  get clientHeight(): number {
    return Math.round(this.ownerDocument.viewport.height);
  }

  get offsetWidth(): number {
    return this.clientWidth;
  }

  get offsetHeight(): number {
    return this.clientHeight;
  }

  getBoundingClientRect(): DOMRect {
    const { width, height } = this.ownerDocument.viewport;
    return new DOMRect(0, 0, width, height);
  }

  getRootNode(): Owner {
    return this.ownerDocument;
  }

  contains(other: unknown): boolean {
    return other === this || this.children.some((child) => child.contains(other));
  }

  appendChild<Child>(child: Child): Child {
    // Text nodes are ignored. Every unknown id gives the canvas, so it may be appended to itself.
    if (!(child instanceof HTMLElement) || child.contains(this)) return child;
    child.remove();
    child.parentNode = this;
    this.children.push(child);
    return child;
  }

  insertBefore<Child>(child: Child): Child {
    return this.appendChild(child);
  }

  append(...children: unknown[]): void {
    children.forEach((child) => this.appendChild(child));
  }

  prepend(...children: unknown[]): void {
    this.append(...children);
  }

  cloneNode(deep = false): HTMLElement {
    const clone = this.ownerDocument.createElement(this.tagName);
    clone.id = this.id;
    if (deep) clone.append(...this.children.map((child) => child.cloneNode(true)));
    return clone;
  }

  removeChild(child: HTMLElement): HTMLElement {
    child.remove();
    return child;
  }

  remove(): void {
    const siblings = this.parentElement?.children;
    siblings?.splice(siblings.indexOf(this), 1);
    this.parentNode = null;
  }

  querySelector(selector: string): HTMLElement | null {
    return this.ownerDocument.querySelector(selector);
  }

  getAttribute(name: string): string | null {
    return this.#attributes.get(name) ?? null;
  }

  hasAttribute(name: string): boolean {
    return this.#attributes.has(name);
  }

  setAttribute(name: string, value: unknown): void {
    this.#attributes.set(name, String(value));
    if (["id", "width", "height", "src"].includes(name)) Reflect.set(this, name, value);
  }

  removeAttribute(name: string): void {
    this.#attributes.delete(name);
  }

  /** A drag goes on outside the window anyway, so a capture is only remembered. */
  setPointerCapture(pointerId: number): void {
    this.#capturedPointers.add(pointerId);
  }

  hasPointerCapture(pointerId: number): boolean {
    return this.#capturedPointers.has(pointerId);
  }

  releasePointerCapture(pointerId: number): void {
    this.#capturedPointers.delete(pointerId);
  }

  requestPointerLock(): Promise<void> {
    return Promise.try(() => this.ownerDocument.lockPointer(this));
  }

  requestFullscreen(): Promise<void> {
    return Promise.try(() => this.ownerDocument.setFullscreen(this));
  }

  /** The keyboard always goes to the canvas in the window. */
  focus(): void {}

  blur(): void {}
}

Object.defineProperties(
  HTMLElement.prototype,
  handlerProperties([...INPUT_TYPES, "load", "error"]),
);
