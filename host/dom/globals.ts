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

/**
 * Defines them permanently, since libraries still use them as they clean up. The window's input
 * listeners end when `signal` aborts, so that a later page does not get them.
 */
export function defineGlobals(
  document: Document,
  window: Window,
  frames: AnimationFrames,
  signal: AbortSignal,
): void {
  const globals = {
    ...eventClasses,
    ...globalThis.location ? {} : { location: PAGE_LOCATION },
    window: globalThis,
    parent: globalThis,
    top: globalThis,
    document,
    addEventListener(
      type: string,
      listener: EventListener,
      given?: boolean | AddEventListenerOptions,
    ): void {
      const options = typeof given === "boolean" ? { capture: given } : { ...given };
      if (INPUT_TYPES.includes(type)) {
        options.signal = AbortSignal.any([signal, options.signal ?? signal]);
      }
      EventTarget.prototype.addEventListener.call(globalThis, type, listener, options);
    },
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
    // Libraries only use these with `instanceof` or `typeof`. Without the second, Babylon.js fetches its logo from the web.
    HTMLVideoElement: class extends HTMLElement {},
    SVGSVGElement: class extends HTMLElement {},
    Image: new Proxy(HTMLImageElement, { construct: () => new HTMLImageElement(document) }),
    createImageBitmap,
    fetch: pageFetch,
    Request,
    XMLHttpRequest,
  };
  Object.defineProperties(globalThis, {
    ...Object.getOwnPropertyDescriptors(globals),
    ...handlerProperties(INPUT_TYPES),
  });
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
