import type { WindowSize } from "../../platform/window/mod.ts";
import type { View } from "../../renderer/mod.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type { Bounds, Camera, Model, Vec3 } from "../../scene/mod.ts";
import {
  frameCamera,
  outlineOf,
  type Side,
  turnToSide,
  turnToThreeQuarterView,
} from "../framing.ts";
import type { InputEvent } from "../input/types.ts";
import { OrbitControls } from "../orbit.ts";
import { contains } from "../rectangle.ts";
import type { Controls } from "./types.ts";

const WHOLE: Rectangle = { x: 0, y: 0, width: 1, height: 1 };

/** Orbit controls for each view's camera. The mouse or a finger moves the one that it is over. */
export class ViewControls implements Controls {
  enabled = true;
  readonly #main: Camera;
  readonly #orbits = new WeakMap<Camera, OrbitControls>();
  /** A drag stays with the view in which it began. */
  #grabbed: View | undefined;
  /** The fingers that are down. */
  readonly #fingers = new Set<number>();

  constructor(main: Camera) {
    this.#main = main;
    this.#orbits.set(main, new OrbitControls(main));
  }

  get target(): Vec3 {
    return this.#orbitOf(this.#main).target;
  }

  set target(target: Vec3) {
    this.#orbitOf(this.#main).target = target;
  }

  /** True if the event was used. */
  handle(event: InputEvent, views: readonly View[], size: WindowSize): boolean {
    // A finger that lifts while the controls are off must not count as down later.
    if (!("x" in event) || (!this.enabled && event.type !== "touchend")) return false;
    const under = views.findLast((view) => contains(viewAreaOf(view, size), event.x, event.y));
    const grabs = event.type === "mousedown" || event.type === "touchstart";
    if (grabs && this.#fingers.size === 0) this.#grabbed = under;
    if (event.type === "touchstart") this.#fingers.add(event.id);
    if (event.type === "touchend") this.#fingers.delete(event.id);
    const view = event.type === "wheel" ? under : this.#grabbed;
    return view !== undefined && this.#orbitOf(view.camera).handle(event, viewAreaOf(view, size));
  }

  /** The main camera looks from `side`, or takes a three-quarter view. The others keep their directions. */
  fit(
    subject: Bounds | Model,
    views: readonly View[],
    size: WindowSize,
    side?: Side,
    isTurning = false,
  ): void {
    const outline = outlineOf(subject, isTurning);
    const main = this.#main;
    if (!outline) return;
    if (side) turnToSide(main, side);
    else turnToThreeQuarterView(main, outline);
    const showsMain = views.some(({ camera }) => camera === main);
    for (const view of showsMain ? views : [{ camera: main }, ...views]) {
      const { width, height } = viewAreaOf(view, size);
      const target = frameCamera(view.camera, outline, width / height);
      this.#orbits.set(view.camera, new OrbitControls(view.camera, target));
    }
  }

  #orbitOf(camera: Camera): OrbitControls {
    if (!this.#orbits.has(camera)) this.#orbits.set(camera, new OrbitControls(camera, this.target));
    return this.#orbits.get(camera)!;
  }
}

/** In physical pixels, not rounded. */
function viewAreaOf({ area = WHOLE }: View, { width, height }: WindowSize): Rectangle {
  return {
    x: area.x * width,
    y: area.y * height,
    width: area.width * width,
    height: area.height * height,
  };
}
