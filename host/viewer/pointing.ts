/** The mouse and fingers in a viewer: on the sheet they scroll and choose, elsewhere they pick. */

import { type App, type ClickEvent, type PickHit, printable } from "../common_api.ts";
import { trianglesOf } from "./counts.ts";
import type { Sheet } from "./sheet.ts";
import type { Place } from "./theme.ts";
import { counted } from "./words.ts";

const PIXELS_PER_NOTCH = 69;

interface Handlers {
  /** A left click or a tap on the picture. */
  onClick(event: ClickEvent): void;
  /** The user is moving the camera. */
  onSteer(): void;
}

/** Gives the functions that stop listening. The first finger comes as the mouse too. */
export function listenToPointer(app: App, sheet: Sheet, handlers: Handlers): (() => void)[] {
  const { input } = app;
  const placeOf = ({ x, y }: Place): Place => ({ x: x / app.layer.scale, y: y / app.layer.scale });
  let isOnSheet = false;
  return [
    app.on("click", (event) => {
      if (event.button === "left") handlers.onClick(event);
    }),
    input.on("touchstart", (event) => {
      if (sheet.covers(placeOf(event))) event.claim();
    }),
    input.on("mousedown", (event) => {
      isOnSheet = sheet.covers(placeOf(event));
      if (isOnSheet) event.claim();
      if (event.button === "left") sheet.press(placeOf(event));
    }),
    input.on("mousemove", (event) => {
      if (event.buttons === 0) return;
      if (isOnSheet) sheet.scroll(-event.deltaY / app.layer.scale);
      else handlers.onSteer();
    }),
    input.on("mouseup", (event) => {
      if (event.button === "left") sheet.release(placeOf(event));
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
