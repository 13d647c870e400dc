/** Places a viewer's cameras: framed, aimed, turning, or following one of the stage's own. */

import {
  type AnimationClip,
  type App,
  axisAngle,
  type Bounds,
  type Camera,
  type DebugView,
  type Model,
  type Projection,
  quat,
  type Side,
  sweptModel,
  type ToneMapping,
  type Vec3,
  vec3,
} from "../common_api.ts";
import { middleOf } from "./boxes.ts";
import type { Stage } from "./stage.ts";
import { type Area, camerasFor, tileViews, WHOLE_FRAME } from "./tiling.ts";

/** How a viewer looks at things. Angles are in radians. */
export interface CameraSettings {
  /** From 1, the default, to 4. The others look from the left, from above and from below. */
  readonly views?: number;
  /** The side to frame from; by default the front right and above. */
  readonly side?: Side;
  /** Where the camera stands. Nothing is framed then. */
  readonly eye?: Vec3;
  /** What it looks at; by default the middle of the model. */
  readonly target?: Vec3;
  /** The vertical field of view; by default that of the app's camera. */
  readonly fovY?: number;
  /** By default that of the app's camera. */
  readonly exposure?: number;
  /** By default that of the app's camera. */
  readonly toneMapping?: ToneMapping;
  /** What to show in place of light; none by default. */
  readonly debugView?: DebugView;
  /** By default a model has it, except in a window that the CPU draws. */
  readonly ambientOcclusion?: boolean;
  /** Turns the model, framed with room to turn: once in this many seconds, or in 12 for true. */
  readonly turntable?: boolean | number;
}

/** The near plane of an aimed camera, as a part of the distance to its target. */
const NEAR = 1e-3;
const USUAL_TURN_SECONDS = 12;

export class CameraRig {
  /** Which of the model's cameras is in use; -1 for none. */
  cameraIndex = -1;
  isTurning: boolean;
  #stage: Stage | undefined;
  /** The camera that steers the app's until the user does. */
  #followed: Camera | undefined;
  /** What the last framing left, to tell whether the user has zoomed or panned since. */
  #framed: { target: Vec3; readonly distance: number } | undefined;
  #swept: { readonly clip: AnimationClip; readonly model: Model } | undefined;
  #room = WHOLE_FRAME;
  #aspect = 1;
  readonly #ownProjection: Projection;
  readonly #turnSeconds: number;

  constructor(private readonly app: App, private readonly settings: CameraSettings) {
    const { camera } = app;
    const { turntable = false } = settings;
    this.#turnSeconds = typeof turntable === "number" ? turntable : USUAL_TURN_SECONDS;
    if (!(this.#turnSeconds > 0)) {
      throw new RangeError(`Cannot turn once in ${turntable} seconds: give more than 0`);
    }
    this.isTurning = turntable !== false;
    this.#ownProjection = camera.projection;
    camera.exposure = settings.exposure ?? camera.exposure;
    camera.toneMapping = settings.toneMapping ?? camera.toneMapping;
    camera.debugView = settings.debugView ?? camera.debugView;
  }

  show(stage: Stage): void {
    const { app } = this;
    const { eye, target, side, ambientOcclusion } = this.settings;
    this.#stage = stage;
    this.#swept = undefined;
    // On a CPU it would slow down a picture that someone is watching.
    const isSlow = app.gpu.selection.software && app.gpu.window !== undefined;
    app.camera.ambientOcclusion = ambientOcclusion ?? (stage.model !== undefined && !isSlow);
    this.frame();
    if (target && !eye && this.isTurning) this.#aim(this.#eyeToTurnAbout(target), target);
    else if (eye ?? target) this.#aim(eye, target);
    else if (stage.camera && !side && !this.isTurning) this.#lookThrough(stage.camera);
  }

  /** Goes on with the same model, which has been placed again. The camera stays where it is. */
  replaceStage(stage: Stage): void {
    this.#stage = stage;
    if (this.#followed) this.#followed = stage.placed?.cameras[this.cameraIndex] ?? stage.camera;
  }

  frame(side = this.settings.side): void {
    const { app } = this;
    this.cameraIndex = -1;
    this.#followed = undefined;
    app.camera.projection = this.#withLens(this.#ownProjection);
    app.views = tileViews(camerasFor(app.camera, this.settings.views ?? 1), this.#room);
    this.#fit(side);
  }

  /** Frames again from where the camera is, unless the user has chosen what to see. */
  refit(): void {
    const { camera, controls } = this.app;
    if (!this.#framed) return;
    const { target, distance } = this.#framed;
    const zoomed = Math.abs(vec3.distance(camera.position, target) - distance);
    if (zoomed + vec3.distance(controls.target, target) < distance / 1000) {
      this.#fit(sideOf(camera));
    }
  }

  /** After the last of the model's cameras comes the framed view again. */
  nextCamera(): void {
    const camera = this.#stage?.placed?.cameras[this.cameraIndex + 1];
    if (!camera) return this.frame();
    this.cameraIndex++;
    this.isTurning = false;
    this.#lookThrough(camera);
  }

  /** Leaves the camera to the user. */
  letGo(): void {
    this.#followed = undefined;
  }

  /** Call it for each frame, with the part of the frame that the views may have. */
  update(seconds: number, room: Area): void {
    const { app } = this;
    if (JSON.stringify(room) !== JSON.stringify(this.#room)) {
      app.views = tileViews(app.views.map(({ camera }) => camera), this.#room = room);
    }
    if (this.#aspectNow() !== this.#aspect) this.#keepInView();
    if (this.#followed) this.#copyCamera(this.#followed);
    if (this.isTurning) this.#turn(2 * Math.PI * seconds / this.#turnSeconds);
  }

  #fit(side: Side | undefined): void {
    const { app } = this;
    app.fit(this.#subject(), side, { turning: this.isTurning });
    const { target } = app.controls;
    this.#framed = { target, distance: vec3.distance(app.camera.position, target) };
    this.#aspect = this.#aspectNow();
  }

  /** What to frame. While a model plays a clip, that is all the space that it moves through. */
  #subject(): Model | Bounds | undefined {
    const { model, placed, bounds, scene } = this.#stage ?? {};
    const clip = placed?.playbacks[0]?.clip;
    if (!model || !clip) return model ?? bounds ?? scene?.bounds();
    if (this.#swept?.clip !== clip) this.#swept = { clip, model: sweptModel(model, clip) };
    return this.#swept.model;
  }

  #bounds(): Bounds | undefined {
    const subject = this.#subject();
    return subject && "parts" in subject ? subject.bounds : subject;
  }

  #middle(): Vec3 {
    const bounds = this.#bounds();
    return bounds ? middleOf(bounds) : [0, 0, 0];
  }

  /** On the side that the camera is on, and far enough to see the ball that the subject sweeps. */
  #eyeToTurnAbout(target: Vec3): Vec3 | undefined {
    const { projection, rotation } = this.app.camera;
    const bounds = this.#bounds();
    if (!bounds || projection.type !== "perspective") return undefined;
    const radius = Math.hypot(
      ...target.map((at, axis) => Math.max(at - bounds.min[axis], bounds.max[axis] - at)),
    );
    const halfAngle = Math.atan(Math.tan(projection.fovY / 2) * Math.min(1, this.#aspect));
    return vec3.add(target, vec3.rotate([0, 0, radius / Math.sin(halfAngle)], rotation));
  }

  #aspectNow(): number {
    const { width, height } = this.app.layer.size;
    return width * this.#room.width / (height * this.#room.height) || this.#aspect;
  }

  /** A view keeps its height when its shape changes, so one that narrows would lose its sides. */
  #keepInView(): void {
    const { camera, controls } = this.app;
    const before = this.#aspect;
    this.refit();
    if (this.#aspect !== before) return;
    this.#aspect = this.#aspectNow();
    if (!this.#framed) return;
    const farther = Math.min(1, before) / Math.min(1, this.#aspect);
    camera.position = vec3.lerp(controls.target, camera.position, farther);
  }

  /** The cameras and the environment go round together, which looks as if the model turned. */
  #turn(angle: number): void {
    const { views, controls, scene } = this.app;
    const turn = axisAngle([0, 1, 0], angle);
    const middle = this.#framed ? this.#middle() : controls.target;
    const turned = (point: Vec3): Vec3 =>
      vec3.add(middle, vec3.rotate(vec3.subtract(point, middle), turn));
    for (const { camera } of views) {
      camera.position = turned(camera.position);
      camera.rotation = quat.multiply(turn, camera.rotation);
    }
    controls.target = turned(controls.target);
    if (this.#framed) this.#framed.target = turned(this.#framed.target);
    scene.environmentRotation = quat.multiply(turn, scene.environmentRotation);
  }

  #aim(eye = this.app.camera.position, target = this.#middle()): void {
    const { camera, controls } = this.app;
    this.#framed = undefined;
    camera.position = eye;
    // A camera at its own target has no direction to it, so it looks along -Z.
    if (vec3.distance(target, eye) === 0) target = vec3.add(eye, [0, 0, -1]);
    camera.lookAt(target);
    camera.projection = { ...camera.projection, near: NEAR * vec3.distance(target, eye) };
    controls.target = target;
  }

  /** The controls then turn around a point straight ahead, as far off as the subject is. */
  #lookThrough(camera: Camera): void {
    const { worldPosition: position, worldRotation: rotation } = camera;
    this.#framed = undefined;
    this.#followed = camera;
    this.#copyCamera(camera);
    const distance = vec3.distance(this.#middle(), position) || 1;
    this.app.controls.target = vec3.add(position, vec3.rotate([0, 0, -distance], rotation));
  }

  #copyCamera({ worldPosition: position, worldRotation: rotation, projection }: Camera): void {
    Object.assign(this.app.camera, { position, rotation, projection: this.#withLens(projection) });
  }

  #withLens(projection: Projection): Projection {
    const { fovY } = this.settings;
    return fovY && projection.type === "perspective" ? { ...projection, fovY } : projection;
  }
}

function sideOf({ rotation }: Camera): Side {
  const [x, , z] = vec3.rotate([1, 0, 0], rotation);
  const back = vec3.rotate([0, 0, 1], rotation);
  return { azimuth: Math.atan2(-z, x), elevation: Math.PI / 2 - vec3.angle(back, [0, 1, 0]) };
}
