/** The mouse and fingers in a viewer: on the sheet they scroll and choose, elsewhere they pick. */

import { type App, type PickHit, printable } from "../common_api.ts";
import { trianglesOf } from "./counts.ts";
import type { Sheet } from "./sheet.ts";
import type { Place } from "./theme.ts";
import { counted } from "./words.ts";

/** A press that moves more logical pixels than this is a drag. */
const CLICK_SLACK = 6;
const PIXELS_PER_NOTCH = 69;

interface Handlers {
  /** A click on the picture, in logical pixels. */
  onClick(place: Place): void;
  /** The user is moving the camera. */
  onSteer(): void;
}

/** Gives the functions that stop listening. The first finger comes as the mouse too. */
export function listenToPointer(app: App, sheet: Sheet, handlers: Handlers): (() => void)[] {
  const { input } = app;
  const placeOf = ({ x, y }: Place): Place => ({ x: x / app.layer.scale, y: y / app.layer.scale });
  let press: { readonly start: Place; readonly isOnSheet: boolean; isClick: boolean } | undefined;
  return [
    input.on("touchstart", (event) => {
      if (sheet.covers(placeOf(event))) event.claim();
      if (press && input.touches.length > 1) press.isClick = false;
    }),
    input.on("mousedown", (event) => {
      const start = placeOf(event);
      press = { start, isOnSheet: sheet.covers(start), isClick: event.button === "left" };
      if (press.isOnSheet) event.claim();
    }),
    input.on("mousemove", (event) => {
      if (!press || event.buttons === 0) return;
      const { x, y } = placeOf(event);
      press.isClick &&= Math.hypot(x - press.start.x, y - press.start.y) <= CLICK_SLACK;
      if (press.isOnSheet) sheet.scroll(-event.deltaY / app.layer.scale);
      else handlers.onSteer();
    }),
    input.on("mouseup", () => {
      if (press?.isClick && press.isOnSheet) sheet.click(press.start);
      else if (press?.isClick) handlers.onClick(press.start);
      press = undefined;
    }),
    input.on("wheel", (event) => {
      if (!sheet.covers(placeOf(event))) return handlers.onSteer();
      event.claim();
      sheet.scroll(event.deltaY * PIXELS_PER_NOTCH);
    }),
  ];
}

export function describePart({ object, submesh }: PickHit): string {
  const { name, mesh, materials } = object;
  const material = materials[submesh] ?? materials[0];
  const triangles = counted(trianglesOf(mesh), "triangle");
  return printable(`Part "${name || mesh.name}": ${triangles}, material "${material.name}"`);
}
