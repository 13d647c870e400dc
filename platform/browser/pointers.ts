/** A canvas's mouse, wheel and touch events, as the events of a window. */

import type { MouseState } from "../window/events.ts";
import { Fingers } from "../window/fingers.ts";
import { MOUSE_BUTTONS, type PortEvent } from "../window/input_events.ts";
import {
  type DomMouseEvent,
  isCaptured,
  listenOn,
  modifiersOf,
  page,
  type PageCanvas,
} from "./dom.ts";

/** By `MouseEvent.button`: its bit in `MouseEvent.buttons`. */
const BITS = [1, 4, 2, 8, 16];
/** One notch of a wheel, by `deltaMode`: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/**
 * Reports input until `signal` aborts. The browser does not act on an event that `take` used. Call
 * the result to release every button and finger.
 */
export function listenForPointers(
  canvas: PageCanvas,
  take: (event: PortEvent) => boolean,
  focus: () => void,
  signal: AbortSignal,
): () => void {
  const on = listenOn(canvas, signal);
  const fingers = new Fingers(take);
  const offer = (dom: Event, event: PortEvent): boolean => {
    const used = take(event);
    if (used) dom.preventDefault();
    return used;
  };
  let last: MouseState | undefined;
  let rightButtonUsed = false;
  /** The mouse during a drag: where it was last, and the buttons that were pressed on the canvas. */
  let drag: MouseState | undefined;

  /** Reports the release of each button of the drag that is not in `stillDown`. */
  function releaseButtons(stillDown: number): void {
    for (const [index, bit] of BITS.entries()) {
      if (!drag || !(drag.buttons & bit & ~stillDown)) continue;
      drag = { ...drag, buttons: drag.buttons & ~bit };
      take({ type: "mouseup", ...drag, button: MOUSE_BUTTONS[index], clicks: 1 });
    }
  }

  for (const type of ["mousedown", "mouseup"] as const) {
    on<DomMouseEvent>(type, (dom) => {
      const button = MOUSE_BUTTONS[dom.button];
      if (!button) return;
      if (type === "mousedown") focus();
      const held = drag?.buttons ?? 0;
      const bit = BITS[dom.button];
      last = mouseOf(dom);
      drag = { ...last, buttons: type === "mousedown" ? held | bit : held & ~bit };
      const used = offer(dom, { type, ...last, button, clicks: dom.detail });
      if (type === "mousedown") rightButtonUsed = used && button === "right";
    });
  }
  on<DomMouseEvent>("mousemove", (dom) => {
    releaseButtons(dom.buttons);
    const mouse = mouseOf(dom);
    const from = last ?? mouse;
    last = mouse;
    drag &&= { ...mouse, buttons: drag.buttons };
    // Browsers disagree on the unit of `movementX`, but a captured pointer has nothing else.
    const moved = isCaptured(canvas)
      ? {
        deltaX: dom.movementX * page.devicePixelRatio,
        deltaY: dom.movementY * page.devicePixelRatio,
      }
      : { deltaX: mouse.x - from.x, deltaY: mouse.y - from.y };
    offer(dom, { type: "mousemove", ...mouse, ...moved });
  });
  on<DomMouseEvent>("wheel", (dom) => {
    const notch = NOTCH[dom.deltaMode];
    const turn = { deltaX: dom.deltaX / notch, deltaY: dom.deltaY / notch };
    offer(dom, { type: "wheel", ...mouseOf(dom), ...turn });
  });
  // After any of these, the release of a held button may never arrive.
  const releaseAll = (): void => {
    releaseButtons(0);
    fingers.endAll();
  };
  on("pointercancel", () => releaseButtons(0));
  listenOn(page.document, signal)("visibilitychange", releaseAll);
  on("mouseleave", () => {
    last = undefined;
    take({ type: "mouseleave" });
  });
  // As in a window, a drag goes on outside the canvas.
  on<DomMouseEvent>("pointerdown", ({ pointerId }) => {
    if (!isCaptured(canvas)) canvas.setPointerCapture(pointerId);
  });
  on("contextmenu", (dom) => {
    if (rightButtonUsed) dom.preventDefault();
  });
  listenForTouch(canvas, fingers, focus, signal);
  return releaseAll;
}

function listenForTouch(
  canvas: PageCanvas,
  fingers: Fingers,
  focus: () => void,
  signal: AbortSignal,
): void {
  const on = (type: string, listen: (dom: DomMouseEvent, at: MouseState) => void): void =>
    listenOn(canvas, signal)<DomMouseEvent>(type, (dom) => {
      if (dom.pointerType === "touch") listen(dom, mouseOf(dom));
    });
  on("pointerdown", (dom, { x, y }) => {
    // The browser would follow a tap with mouse events of its own.
    dom.preventDefault();
    focus();
    fingers.start(dom.pointerId, x, y);
  });
  on("pointermove", ({ pointerId }, { x, y }) => fingers.move(pointerId, x, y));
  on("pointerup", ({ pointerId }) => fingers.end(pointerId));
  on("pointercancel", ({ pointerId }) => fingers.end(pointerId));
  // A long press must not open the context menu.
  on("contextmenu", (dom) => dom.preventDefault());
}

function mouseOf(dom: DomMouseEvent): MouseState {
  const scale = page.devicePixelRatio;
  const { offsetX, offsetY, buttons } = dom;
  return { x: offsetX * scale, y: offsetY * scale, buttons, modifiers: modifiersOf(dom) };
}
