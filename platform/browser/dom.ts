/**
 * The little of the DOM that Gantry uses. The DOM's own types would replace Deno's in every program
 * that imports them, so these stand in; a real element or event fits them.
 */

import type { Modifiers } from "../window/events.ts";

/** An `HTMLCanvasElement`. */
export interface CanvasElement extends EventTarget {
  /** Pixels across; Gantry sets it. */
  width: number;
  /** Pixels down; Gantry sets it. */
  height: number;
  /** Gantry makes it 0 if it is negative, so that the canvas can take the keyboard. */
  tabIndex: number;
  /** Its width on the page, in CSS pixels. */
  readonly clientWidth: number;
  /** Its height on the page, in CSS pixels. */
  readonly clientHeight: number;
  /** Its inline style. */
  readonly style: { contain: string; containIntrinsicSize: string };
  /** Gives its WebGPU context. */
  getContext(contextId: "webgpu"): unknown;
  /** Sends it a pointer's events until the buttons are released. */
  setPointerCapture(pointerId: number): void;
  /** Gives it the keyboard. */
  focus(options?: { preventScroll?: boolean }): void;
}

/** The rest of what a real canvas has. */
export interface PageCanvas extends CanvasElement {
  readonly style: CanvasElement["style"] & { cursor: string; touchAction: string };
  after(sibling: TextField): void;
  getBoundingClientRect(): { readonly left: number; readonly top: number };
  getRootNode(): { readonly pointerLockElement?: unknown };
  requestPointerLock?(): Promise<void> | undefined;
}

/** A `<textarea>`. */
export interface TextField extends EventTarget {
  value: string;
  readonly style: { cssText: string };
  focus(options: { preventScroll: boolean }): void;
  remove(): void;
}

/** An input or composition event. */
export interface DomTextEvent extends Event {
  readonly data: string | null;
  readonly inputType?: string;
  readonly isComposing?: boolean;
}

interface DomGamepad {
  readonly index: number;
  readonly id: string;
  readonly mapping: string;
  readonly buttons: readonly { readonly value: number }[];
  readonly axes: readonly number[];
}

interface DomModifiers extends Event {
  readonly shiftKey: boolean;
  readonly ctrlKey: boolean;
  readonly altKey: boolean;
  readonly metaKey: boolean;
}

export interface DomKeyEvent extends DomModifiers {
  readonly code: string;
  readonly key: string;
  readonly repeat: boolean;
  readonly isComposing: boolean;
}

/** A mouse, pointer or wheel event. */
export interface DomMouseEvent extends DomModifiers {
  readonly offsetX: number;
  readonly offsetY: number;
  readonly button: number;
  readonly buttons: number;
  readonly detail: number;
  readonly pointerId: number;
  readonly pointerType: string;
  readonly movementX: number;
  readonly movementY: number;
  readonly deltaX: number;
  readonly deltaY: number;
  readonly deltaMode: number;
}

export interface ResizeEntry {
  readonly contentRect: { readonly width: number; readonly height: number };
  /** Safari has none. */
  readonly devicePixelContentBoxSize?: readonly { inlineSize: number; blockSize: number }[];
}

interface Page {
  readonly OffscreenCanvas: new (width: number, height: number) => {
    getContext(contextId: "2d"): { putImageData(image: ImageData, x: number, y: number): void };
    convertToBlob(): Promise<Blob>;
  };
  readonly document: EventTarget & {
    readonly hidden: boolean;
    readonly activeElement: unknown;
    createElement(name: "textarea"): TextField;
    exitPointerLock(): void;
  };
  readonly navigator: {
    readonly clipboard: { readText(): Promise<string>; writeText(text: string): Promise<void> };
    getGamepads(): readonly (DomGamepad | null)[];
  };
  readonly devicePixelRatio: number;
  readonly ResizeObserver: new (report: (entries: ResizeEntry[]) => void) => {
    observe(element: CanvasElement): void;
    disconnect(): void;
  };
  requestAnimationFrame(draw: (nowMs: number) => void): number;
  cancelAnimationFrame(request: number): void;
}

/** The browser's `window`. */
export const page = globalThis as unknown as Page;

/** Gives a function that adds listeners to `target`. They last until `signal` aborts. */
export function listenOn(
  target: EventTarget,
  signal: AbortSignal,
): <Dom extends Event>(type: string, listen: (event: Dom) => void) => void {
  return (type, listen) =>
    target.addEventListener(type, listen as EventListener, { signal, passive: false });
}

export function modifiersOf(dom: DomModifiers): Modifiers {
  return { shift: dom.shiftKey, control: dom.ctrlKey, alt: dom.altKey, meta: dom.metaKey };
}

/** Whether the canvas has the pointer lock. */
export function isCaptured(canvas: PageCanvas): boolean {
  return canvas.getRootNode().pointerLockElement === canvas;
}
