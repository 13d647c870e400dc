import { shortcutOf } from "../../platform/window/shortcut.ts";
import { boundsCenter } from "../../scene/bounds.ts";
import { type Camera, type Projection, SceneError, type Vec3 } from "../../scene/mod.ts";
import { add, length, rotationBasis, scale, subtract } from "../../scene/vector.ts";
import { printable } from "../../select/text.ts";
import type { App } from "../app/types.ts";
import { NEAR } from "../framing.ts";
import { pause } from "../loop/frame_clock.ts";
import type { Content } from "./content.ts";
import type { Look } from "./look.ts";
import { play } from "./playing.ts";
import { Subject } from "./subject.ts";
import { tileViews } from "./tiling.ts";

/** Frames of an empty window are this far apart, which leaves the processor to the load. */
const LOADING_FRAME_MS = 100;

/** Shows one subject at a time in an app, and answers the keys and dropped files. */
export class Viewer {
  #content: Content | undefined;
  #loading: Subject | undefined;
  /** Which of the content's cameras is in use; -1 for none. */
  #cameraIndex = -1;
  /** A built-in scene, or a model's own camera, steers the camera until the user does. */
  #followsContent = true;
  /** That of the first subject, which dropped files take on. */
  #look: Look = {};
  readonly #ownProjection: Projection;

  constructor(private readonly app: App, private readonly viewCount: number) {
    this.#ownProjection = app.camera.projection;
  }

  /** Shows the first subject, with the window alive while it loads. False if the user left first. */
  async begin(subject: Subject): Promise<boolean> {
    const { app } = this;
    const { exposure = 1, toneMapping = "neutral" } = this.#look = subject.look;
    Object.assign(app.camera, { exposure, toneMapping });
    this.#loading = subject;
    if (app.gpu.window && subject.isLoading && !await this.#showProgress(subject)) return false;
    const content = await subject.loaded;
    this.#loading = undefined;
    app.scene = content.scene;
    this.#playFirstClip(content, subject.look);
    this.#arrange(content);
    app.on("drop", ({ path }) => this.#open(Subject.model(path, lookOfDropped(this.#look))));
    app.on("mousedown", () => this.#followsContent = false);
    app.on("wheel", () => this.#followsContent = false);
    app.on("keydown", ({ key, code, repeat, modifiers }) => {
      if (repeat || modifiers.control || modifiers.alt || modifiers.meta) return;
      const shortcut = shortcutOf({ key, code });
      if (shortcut === "f") this.#frame();
      if (shortcut === "a") this.#nextClip();
      if (shortcut === "c") this.#nextCamera();
      if (shortcut === "v") this.#nextVariant();
    });
    return true;
  }

  update(seconds: number): void {
    const content = this.#content;
    this.app.progress = this.#loading?.progress;
    content?.update(seconds);
    const camera = this.#cameraIndex < 0
      ? content?.camera
      : content?.placed?.cameras[this.#cameraIndex];
    if (camera && this.#followsContent) this.#copyCamera(camera);
  }

  /** Gives up a load that is under way. */
  close(): void {
    this.#loading?.cancel();
    this.#loading = undefined;
  }

  /** Draws an empty window until a load ends. False if the user left first. */
  async #showProgress(subject: Subject): Promise<boolean> {
    const settled = new AbortController();
    const done = subject.loaded.then(() => settled.abort(), () => settled.abort());
    await pause(LOADING_FRAME_MS, done);
    const update = (): Promise<void> => pause(LOADING_FRAME_MS, done).then(() => this.update(0));
    await this.app.run(update, { signal: settled.signal });
    return settled.signal.aborted;
  }

  /** Replaces the content, unless the file fails or a later one overtakes it. */
  async #open(subject: Subject): Promise<void> {
    this.#loading?.cancel();
    this.#loading = subject;
    try {
      const content = await subject.loaded;
      if (this.#loading !== subject) return;
      this.#playFirstClip(content, subject.look);
      await this.app.replaceScene(content.scene);
      this.#arrange(content);
      this.app.notify(`Opened ${subject.name}`);
    } catch (error) {
      if (this.#loading !== subject) return;
      const { message } = error as Error;
      const namesFile = error instanceof SceneError;
      this.app.notify(namesFile ? message : `Cannot show ${subject.name}. ${message}`, "error");
    } finally {
      if (this.#loading === subject) this.#loading = undefined;
    }
  }

  #arrange(content: Content): void {
    this.#content = content;
    this.app.samples = content.samples;
    // On a CPU it would slow down a window that someone is watching.
    const { window, selection } = this.app.gpu;
    this.app.camera.ambientOcclusion = content.model !== undefined &&
      !(window && selection.software);
    this.#frame();
    const { eye, target, side } = this.#look;
    this.#followsContent = !(eye ?? target ?? side);
    if (content.camera && this.#followsContent) this.#lookThrough(content.camera);
    else if (eye ?? target) this.#aim(eye, target);
  }

  #aim(eye = this.app.camera.position, target?: Vec3): void {
    const { camera, controls } = this.app;
    const bounds = this.#content?.bounds;
    target ??= bounds ? boundsCenter(bounds) : [0, 0, 0];
    camera.position = eye;
    // From the very middle of a model there is no way to it, so the camera looks along -Z.
    if (length(subtract(target, eye)) === 0) target = add(eye, [0, 0, -1]);
    camera.lookAt(target);
    camera.projection = { ...camera.projection, near: NEAR * length(subtract(target, eye)) };
    controls.target = target;
  }

  #frame(): void {
    const { app } = this;
    this.#followsContent = false;
    this.#cameraIndex = -1;
    app.camera.projection = this.#withLens(this.#ownProjection);
    app.views = tileViews(app.camera, this.viewCount);
    app.fit(this.#content?.reach ?? this.#content?.model ?? this.#content?.bounds, this.#look.side);
  }

  /** After the last of the model's cameras comes the framed view again. */
  #nextCamera(): void {
    const cameras = this.#content?.placed?.cameras ?? [];
    const index = this.#cameraIndex + 1;
    if (cameras.length === 0) return this.app.notify("This scene has no cameras of its own.");
    if (index === cameras.length) return this.#frame();
    this.#lookThrough(cameras[this.#cameraIndex = index]);
    this.#followsContent = true;
    this.app.notify(`Camera ${index + 1} of ${cameras.length}`);
  }

  #playFirstClip(content: Content, { playsFirstClip, time }: Look): void {
    const clip = content.placed?.animations[0];
    if (clip && playsFirstClip && this.app.gpu.window) play(content, clip, time);
  }

  /** After the last of the model's clips comes its default pose again. */
  #nextClip(): void {
    const content = this.#content;
    if (!content?.placed?.animations.length) return this.app.notify("This scene has no clips.");
    const { animations, playbacks } = content.placed;
    const index = animations.indexOf(playbacks[0]?.clip) + 1;
    const clip = animations.at(index);
    play(content, clip);
    this.app.notify(clip ? `Clip ${printable(clip.name) || index}` : "Default pose");
  }

  /** After the last of the model's variants come its default materials again. */
  #nextVariant(): void {
    const placed = this.#content?.placed;
    if (!placed?.variants.length) return this.app.notify("This scene has no material variants.");
    const { variants, variant } = placed;
    placed.variant = variants[variant === undefined ? 0 : variants.indexOf(variant) + 1];
    this.app.notify(placed.variant ? `Variant ${printable(placed.variant)}` : "Default materials");
  }

  /** The controls then turn around a point straight ahead, as far off as the content is. */
  #lookThrough(camera: Camera): void {
    const { worldPosition: position, worldRotation: rotation } = camera;
    const bounds = this.#content?.bounds;
    this.#copyCamera(camera);
    const distance = (bounds && length(subtract(boundsCenter(bounds), position))) || 1;
    this.app.controls.target = add(position, scale(rotationBasis(rotation)[2], -distance));
  }

  #copyCamera({ worldPosition: position, worldRotation: rotation, projection }: Camera): void {
    Object.assign(this.app.camera, { position, rotation, projection: this.#withLens(projection) });
  }

  #withLens(projection: Projection): Projection {
    const { fovY } = this.#look;
    return fovY && projection.type === "perspective" ? { ...projection, fovY } : projection;
  }
}

/** A dropped file takes on the flags, except those that name a part of the first model. */
function lookOfDropped(look: Look): Look {
  const playsFirstClip = look.animation?.toLowerCase() !== "none";
  return { ...look, variant: undefined, animation: undefined, time: undefined, playsFirstClip };
}
