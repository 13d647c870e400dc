import { axisAngle, type Camera, type SceneNode, type Vec3 } from "../scene/mod.ts";
import { applyAffine, IDENTITY, matrixAffine, relativeAffine } from "../scene/transform.ts";
import {
  add,
  applyBasis,
  basisRotation,
  cross,
  direction,
  length,
  rotationBasis,
  scale,
  subtract,
} from "../scene/vector.ts";
import { NEAR } from "./framing.ts";
import type { InputEvent, TouchPoint } from "./input/types.ts";

const UP: Vec3 = [0, 1, 0];
/** Just short of the pole, where turning left and right would lose its meaning. */
const MAX_ELEVATION = Math.PI / 2 - 0.01;
const ZOOM_PER_NOTCH = 1.15;
/** How far zooming may go from the framed view, either way. */
const MAX_ZOOM = 1e4;
/** Fingers closer than this many pixels say nothing reliable about a pinch. */
const MIN_SPREAD = 4;

/** A view's place in the frame, in pixels. */
interface Area {
  readonly x?: number;
  readonly y?: number;
  readonly width: number;
  readonly height: number;
}

/**
 * Moves a camera around a target. A left drag or one finger orbits; a right, middle or Shift drag
 * pans; the wheel zooms; two fingers pan and pinch. Each step starts from where the camera is, so
 * other code may move it too.
 */
export class OrbitControls {
  #target: Vec3 = [0, 0, 0];
  /** The camera's parent, and the target in its space. */
  #anchor: { readonly parent: SceneNode; readonly offset: Vec3 } | undefined;
  /** From the camera to the target, when the controls last moved either. */
  #distance = 0;
  readonly #camera: Camera;
  readonly #framedSpan: number;
  #dragging = false;
  readonly #fingers = new Map<number, TouchPoint>();

  /** Leaves the camera where it is. The target is by default two metres before it. */
  constructor(camera: Camera, target?: Vec3) {
    this.#camera = camera;
    this.target = target ??
      add(camera.worldPosition, scale(rotationBasis(camera.worldRotation)[2], -2));
    this.#framedSpan = this.#span();
  }

  /** The point of the world that the camera turns around. It moves with the camera's parent. */
  get target(): Vec3 {
    const anchor = this.#anchor;
    const { parent } = this.#camera;
    if (anchor && anchor.parent === parent) {
      this.#target = applyAffine(matrixAffine(parent.worldMatrix), anchor.offset);
    } else if (anchor || parent) {
      // With another parent the camera has jumped, so the target is as far ahead as it was.
      const [, , back] = rotationBasis(this.#camera.worldRotation);
      this.target = add(this.#camera.worldPosition, scale(back, -this.#distance));
    }
    return this.#target;
  }

  set target(target: Vec3) {
    const { parent, worldPosition } = this.#camera;
    const placed = { basis: IDENTITY.basis, position: target };
    const local = parent && relativeAffine(matrixAffine(parent.worldMatrix), placed);
    this.#target = target;
    this.#anchor = parent && { parent, offset: local?.position ?? [0, 0, 0] };
    this.#distance = length(subtract(worldPosition, target));
  }

  /** Applies an event that happened over a view of this size in pixels. True if it was used. */
  handle(event: InputEvent, view: Area): boolean {
    // A finger that acts as the mouse is also reported as a finger, and must not count twice.
    if ("buttons" in event && event.touchId !== undefined) return false;
    switch (event.type) {
      case "touchstart":
        this.#fingers.set(event.id, event);
        return true;
      case "touchmove":
        return this.#moveFinger(event, view);
      case "touchend":
        return this.#fingers.delete(event.id);
      case "mousedown":
        return this.#dragging = event.button !== "back" && event.button !== "forward";
      case "mouseup": {
        const wasDragging = this.#dragging;
        this.#dragging &&= event.buttons !== 0;
        return wasDragging;
      }
      case "mousemove": {
        // A drag that began elsewhere, such as on a panel, is not ours.
        this.#dragging &&= event.buttons !== 0;
        if (!this.#dragging || !(view.height > 0)) return false;
        const across = event.deltaX / view.height;
        const down = event.deltaY / view.height;
        if (event.buttons === 1 && !event.modifiers.shift) this.#orbit(across, down);
        else this.#pan(across, down);
        return true;
      }
      case "wheel":
        this.#zoom(ZOOM_PER_NOTCH ** event.deltaY);
        return true;
      case "minimize":
        this.#dragging = false;
        return false;
      default:
        return false;
    }
  }

  #moveFinger(finger: TouchPoint, { x = 0, y = 0, width, height }: Area): boolean {
    if (!this.#fingers.has(finger.id) || !(height > 0)) return false;
    const from = gripOf([...this.#fingers.values()]);
    const to = gripOf([...this.#fingers.set(finger.id, finger).values()]);
    if (this.#fingers.size === 1) {
      this.#orbit((to.x - from.x) / height, (to.y - from.y) / height);
      return true;
    }
    // Zooming keeps the view's centre in place. So pan the fingers' point to the centre, zoom, and
    // pan back.
    const centerX = x + width / 2;
    const centerY = y + height / 2;
    this.#pan((centerX - from.x) / height, (centerY - from.y) / height);
    this.#zoom(Math.max(from.spread, MIN_SPREAD) / Math.max(to.spread, MIN_SPREAD));
    this.#pan((to.x - centerX) / height, (to.y - centerY) / height);
    return true;
  }

  /** How many metres the view shows from bottom to top, at the target. */
  #span(): number {
    const { projection, worldPosition } = this.#camera;
    return projection.type === "orthographic"
      ? projection.height
      : 2 * Math.tan(projection.fovY / 2) * length(subtract(worldPosition, this.target));
  }

  /** A drag of the view's height is half a turn. */
  #orbit(across: number, down: number): void {
    const camera = this.#camera;
    const [right, up, back] = rotationBasis(camera.worldRotation);
    const elevation = Math.atan2(back[1], Math.hypot(back[0], back[2]));
    const wanted = Math.max(-MAX_ELEVATION, Math.min(MAX_ELEVATION, elevation + down * Math.PI));
    const level = direction(cross(UP, back), 1e-6) ?? right;
    const pitch = rotationBasis(axisAngle(level, elevation - wanted));
    const yaw = rotationBasis(axisAngle(UP, -across * Math.PI));
    const turn = (vector: Vec3): Vec3 => applyBasis(yaw, applyBasis(pitch, vector));
    camera.worldPosition = add(this.target, turn(subtract(camera.worldPosition, this.target)));
    camera.worldRotation = basisRotation([turn(right), turn(up), turn(back)]);
  }

  /** What is at the target's depth stays under the pointer. */
  #pan(across: number, down: number): void {
    const camera = this.#camera;
    const shift = applyBasis(
      rotationBasis(camera.worldRotation),
      scale([-across, down, 0], this.#span()),
    );
    camera.worldPosition = add(camera.worldPosition, shift);
    this.target = add(this.target, shift);
  }

  #zoom(wanted: number): void {
    const camera = this.#camera;
    const { projection } = camera;
    const span = this.#span();
    if (span === 0) return;
    const least = Math.min(1, this.#framedSpan / MAX_ZOOM / span);
    const most = Math.max(1, this.#framedSpan * MAX_ZOOM / span);
    const factor = Math.max(least, Math.min(most, wanted));
    if (projection.type === "orthographic") {
      camera.projection = { ...projection, height: projection.height * factor };
      return;
    }
    const offset = scale(subtract(camera.worldPosition, this.target), factor);
    camera.worldPosition = add(this.target, offset);
    this.#distance = length(offset);
    camera.projection = { ...projection, near: Math.min(projection.near, length(offset) * NEAR) };
  }
}

/** The middle of some fingers, and their mean distance from it. */
function gripOf(fingers: readonly TouchPoint[]): { x: number; y: number; spread: number } {
  const mean = (value: (finger: TouchPoint) => number): number =>
    fingers.reduce((sum, finger) => sum + value(finger), 0) / fingers.length;
  const x = mean((finger) => finger.x);
  const y = mean((finger) => finger.y);
  return { x, y, spread: mean((finger) => Math.hypot(finger.x - x, finger.y - y)) };
}
