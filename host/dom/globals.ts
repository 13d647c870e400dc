/** The globals of a page. */

import type { Window } from "../../platform/window/mod.ts";
import type { AnimationFrames } from "./animation_frames.ts";
import { HTMLCanvasElement } from "./canvas.ts";
import { handlerProperties, INPUT_TYPES } from "./dispatch.ts";
import type { Document } from "./document.ts";
import { HTMLElement } from "./elements.ts";
import * as eventClasses from "./events.ts";
import { createImageBitmap, HTMLImageElement } from "./images.ts";
import { PAGE_LOCATION, pageFetch, Request, XMLHttpRequest } from "./requests.ts";

/** Gives an object the members of another, getters included, until disposal. */
export function lend(target: object, members: object): Disposable {
  const lent = Object.entries(Object.getOwnPropertyDescriptors(members));
  const before = lent.map(([name]) =>
    [name, Object.getOwnPropertyDescriptor(target, name)] as const
  );
  for (const [name, descriptor] of lent) Object.defineProperty(target, name, descriptor);
  return {
    [Symbol.dispose](): void {
      for (const [name, descriptor] of before) {
        if (descriptor) Object.defineProperty(target, name, descriptor);
        else Reflect.deleteProperty(target, name);
      }
    },
  };
}

export function pageGlobals(document: Document, window: Window, frames: AnimationFrames): object {
  const globals = {
    ...eventClasses,
    ...globalThis.location ? {} : { location: PAGE_LOCATION },
    window: globalThis,
    parent: globalThis,
    top: globalThis,
    document,
    requestAnimationFrame: frames.request,
    cancelAnimationFrame: frames.cancel,
    get innerWidth(): number {
      return document.body.clientWidth;
    },
    get innerHeight(): number {
      return document.body.clientHeight;
    },
    get devicePixelRatio(): number {
      return window.scale;
    },
    scrollX: 0,
    scrollY: 0,
    pageXOffset: 0,
    pageYOffset: 0,
    getComputedStyle: (element: HTMLElement): unknown => element.style,
    matchMedia: (media: string): EventTarget =>
      Object.assign(new EventTarget(), { media, matches: false }),
    ResizeObserver: resizeObserverOf(window, frames),
    Element: HTMLElement,
    HTMLElement,
    HTMLCanvasElement,
    HTMLImageElement,
    // Libraries ask whether a source is one. None is.
    HTMLVideoElement: class extends HTMLElement {},
    Image: new Proxy(HTMLImageElement, { construct: () => new HTMLImageElement(document) }),
    createImageBitmap,
    fetch: pageFetch,
    Request,
    XMLHttpRequest,
  };
  return Object.defineProperties(globals, handlerProperties(INPUT_TYPES));
}

/** Every element has the window's size, so each is reported at first and at each resize. */
function resizeObserverOf(window: Window, frames: AnimationFrames): unknown {
  return class ResizeObserver {
    readonly #targets = new Set<HTMLElement>();

    constructor(private readonly callback: (entries: object[], observer: unknown) => void) {}

    readonly #report = (): void => {
      if (this.#targets.size === 0) return;
      this.callback(Array.from(this.#targets, (target) => entryOf(target, window.scale)), this);
    };

    observe(target: HTMLElement): void {
      this.#targets.add(target);
      addEventListener("resize", this.#report);
      frames.request(this.#report);
    }

    unobserve(target: HTMLElement): void {
      this.#targets.delete(target);
    }

    disconnect(): void {
      this.#targets.clear();
      removeEventListener("resize", this.#report);
    }
  };
}

function entryOf(target: HTMLElement, scale: number): object {
  const contentRect = target.getBoundingClientRect();
  const { width, height } = contentRect;
  const size = [{ inlineSize: width, blockSize: height }];
  const pixels = [{ inlineSize: Math.round(width * scale), blockSize: Math.round(height * scale) }];
  return {
    target,
    contentRect,
    contentBoxSize: size,
    borderBoxSize: size,
    devicePixelContentBoxSize: pixels,
  };
}
