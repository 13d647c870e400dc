/** A canvas's DOM events, as the events of a window. */

import type { Modifiers, MouseButton, MouseState, WindowEvent } from "../window/events.ts";
import {
  type CanvasElement,
  type DomKeyEvent,
  type DomModifiers,
  type DomMouseEvent,
  page,
} from "./dom.ts";

/** By `MouseEvent.button`. */
const BUTTONS: readonly MouseButton[] = ["left", "middle", "right", "back", "forward"];
/** By `MouseEvent.button`: its bit in `MouseEvent.buttons`. */
const BITS = [1, 4, 2, 8, 16];
/** One notch of a wheel, by `deltaMode`: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];

/** Reports input until `signal` aborts. The browser does not act on an event that `take` used. */
export function listenForInput(
  canvas: CanvasElement,
  take: (event: WindowEvent) => boolean,
  signal: AbortSignal,
): void {
  const on = <Dom extends Event>(type: string, listener: (event: Dom) => void): void =>
    canvas.addEventListener(type, (event) => listener(event as Dom), { signal, passive: false });
  const offer = (dom: Event, event: WindowEvent): boolean => {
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
      take({ type: "mouseup", ...drag, button: BUTTONS[index], clicks: 1 });
    }
  }

  for (const type of ["keydown", "keyup"] as const) {
    on<DomKeyEvent>(type, (dom) => {
      const { code, key, repeat } = dom;
      offer(dom, { type, code, key, repeat, modifiers: modifiersOf(dom) });
    });
  }
  for (const type of ["mousedown", "mouseup"] as const) {
    on<DomMouseEvent>(type, (dom) => {
      const button = BUTTONS[dom.button];
      if (!button) return;
      if (type === "mousedown") canvas.focus({ preventScroll: true });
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
    // Browsers disagree on the unit of `movementX`.
    const mouse = mouseOf(dom);
    const from = last ?? mouse;
    last = mouse;
    drag &&= { ...mouse, buttons: drag.buttons };
    offer(dom, { type: "mousemove", ...mouse, deltaX: mouse.x - from.x, deltaY: mouse.y - from.y });
  });
  on<DomMouseEvent>("wheel", (dom) => {
    const notch = NOTCH[dom.deltaMode];
    const turn = { deltaX: dom.deltaX / notch, deltaY: dom.deltaY / notch };
    offer(dom, { type: "wheel", ...mouseOf(dom), ...turn });
  });
  // After any of these, the release of a held button may never arrive.
  for (const type of ["blur", "pointercancel"]) on(type, () => releaseButtons(0));
  page.document.addEventListener("visibilitychange", () => releaseButtons(0), { signal });
  on("mouseleave", () => last = undefined);
  // As in a window, a drag goes on outside the canvas.
  on<DomMouseEvent>("pointerdown", ({ pointerId }) => canvas.setPointerCapture(pointerId));
  on("contextmenu", (dom) => {
    if (rightButtonUsed) dom.preventDefault();
  });
}

function modifiersOf(dom: DomModifiers): Modifiers {
  return { shift: dom.shiftKey, control: dom.ctrlKey, alt: dom.altKey, meta: dom.metaKey };
}

function mouseOf(dom: DomMouseEvent): MouseState {
  const scale = page.devicePixelRatio;
  const { offsetX, offsetY, buttons } = dom;
  return { x: offsetX * scale, y: offsetY * scale, buttons, modifiers: modifiersOf(dom) };
}
