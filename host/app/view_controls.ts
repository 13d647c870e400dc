import type { WindowEvent, WindowSize } from "../../platform/window/mod.ts";
import type { View } from "../../renderer/mod.ts";
import type { Rectangle } from "../../rhi/mod.ts";
import type { Bounds, Camera, Vec3 } from "../../scene/mod.ts";
import { OrbitControls } from "../orbit.ts";
import type { Controls } from "./types.ts";

const WHOLE: Rectangle = { x: 0, y: 0, width: 1, height: 1 };

/** Orbit controls for each view's camera. The mouse moves the one that it is over. */
export class ViewControls implements Controls {
  enabled = true;
  readonly #main: Camera;
  readonly #others = new WeakMap<Camera, OrbitControls>();
  readonly #orbit: OrbitControls;
  /** A drag stays with the view in which it began. */
  #grabbed: View | undefined;

  constructor(main: Camera) {
    this.#main = main;
    this.#orbit = new OrbitControls(main);
  }

  get target(): Vec3 {
    return this.#orbit.target;
  }

  set target(target: Vec3) {
    this.#orbit.target = target;
  }

  handle(event: WindowEvent, views: readonly View[], size: WindowSize): void {
    if (!this.enabled || !("buttons" in event)) return;
    const under = views.findLast((view) => {
      const { x, y, width, height } = pixelsOf(view, size);
      return event.x >= x && event.x < x + width && event.y >= y && event.y < y + height;
    });
    if (event.type === "mousedown") this.#grabbed = under;
    const view = event.type === "wheel" ? under : this.#grabbed;
    if (view) this.#orbitOf(view.camera).handle(event, pixelsOf(view, size));
  }

  /** The main camera takes a three-quarter view; the others keep their directions. */
  fit(bounds: Bounds, views: readonly View[], size: WindowSize): void {
    const aspectOf = (view: View): number => {
      const { width, height } = pixelsOf(view, size);
      return width / height || 1;
    };
    const main = views.find(({ camera }) => camera === this.#main) ?? { camera: this.#main };
    this.#orbit.frame(bounds, aspectOf(main));
    for (const view of views.filter(({ camera }) => camera !== this.#main)) {
      view.camera.frame(bounds, aspectOf(view));
      this.#others.delete(view.camera);
    }
  }

  #orbitOf(camera: Camera): OrbitControls {
    if (camera === this.#main) return this.#orbit;
    if (!this.#others.has(camera)) this.#others.set(camera, new OrbitControls(camera, this.target));
    return this.#others.get(camera)!;
  }
}

function pixelsOf({ area = WHOLE }: View, { width, height }: WindowSize): Rectangle {
  return {
    x: area.x * width,
    y: area.y * height,
    width: area.width * width,
    height: area.height * height,
  };
}
