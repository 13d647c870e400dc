import {
  type App,
  type AppRunOptions,
  type ClickEvent,
  type Frame,
  type LoadOptions,
  type Model,
  type NoticeKind,
  printable,
  type RunReport,
  shortcutOf,
  type Side,
} from "../common_api.ts";
import { CameraRig } from "./camera_rig.ts";
import { chooseFiles, type Loaders } from "./files.ts";
import { KEYS, type KeyTarget } from "./keys.ts";
import { LoadSlot } from "./load_slot.ts";
import type { ViewerOptions } from "./options.ts";
import { infoPage, keysPage } from "./pages.ts";
import { describePart, listenToPointer } from "./pointing.ts";
import { Sheet } from "./sheet.ts";
import { type Stage, stageModel } from "./stage.ts";
import {
  type Background,
  lightStage,
  nextBackground,
  setBackground,
  type Surroundings,
} from "./surroundings.ts";
import { panelEdge, WHOLE_FRAME } from "./tiling.ts";
import { recordWarning, refuseWarnings, warningsOf } from "./warnings.ts";
import { counted, fileName, warningLines } from "./words.ts";

/**
 * Shows one model at a time in an app, and answers its keys, clicks and fingers. It takes over the
 * app's scene, views and camera.
 */
export class Viewer implements Disposable {
  readonly #app: App;
  readonly #options: ViewerOptions;
  readonly #rig: CameraRig;
  readonly #sheet: Sheet;
  readonly #modelLoad: LoadSlot;
  readonly #environmentLoad: LoadSlot;
  readonly #stopListening: readonly (() => void)[];
  #stage: Stage;
  #environment: Surroundings["environment"];
  #background: Background | undefined;
  /** The variant that the background was last chosen for. */
  #variant: string | undefined;

  /** Starts to listen. The app's scene stays until something is shown. */
  constructor(app: App, options: ViewerOptions = {}) {
    this.#app = app;
    this.#options = options;
    this.#stage = { scene: app.scene };
    this.#environment = options.environment;
    this.#background = options.background;
    this.#rig = new CameraRig(app, options);
    this.#sheet = new Sheet(app);
    const onError = (message: string): void => this.#say(message, "error");
    this.#modelLoad = new LoadSlot(app, onError);
    this.#environmentLoad = new LoadSlot(app, onError);
    this.#stopListening = [
      this.#listenToKeys(),
      ...listenToPointer(app, this.#sheet, {
        onClick: (click) => this.#namePart(click),
        onSteer: () => this.#rig.letGo(),
      }),
      // A new device may come with a new window, or a title of its own.
      app.on("device", () => this.#showTitle()),
      app.on("warning", ({ scene, message }) => {
        recordWarning(scene, message);
        this.#showTitle();
      }),
    ];
  }

  /** What is shown. */
  get stage(): Stage {
    return this.#stage;
  }

  /** What is wrong with what is shown: the model's warnings, and then the renderer's so far. */
  get warnings(): readonly string[] {
    return warningsOf(this.#stage);
  }

  /** The light around this model and later ones. */
  get environment(): Surroundings["environment"] {
    return this.#environment;
  }
  /** Lights this model and later ones anew. */
  set ["environment"](environment: Surroundings["environment"]) {
    this.#stage = lightStage(this.#stage, environment);
    this.#rig.replaceStage(this.#stage);
    this.#environment = environment;
  }

  /** What is behind this model and later ones. */
  get background(): Background | undefined {
    return this.#background;
  }
  /** Changes it for this model and later ones. */
  set ["background"](background: Background | undefined) {
    setBackground(this.#stage, background);
    this.#background = background;
  }

  /** Shows and frames a model, or a stage that you have made, from the next frame on. */
  show(subject: Model | Stage): void {
    const stage = this.#prepare(subject);
    this.#app.scene = stage.scene;
    this.#adopt(stage);
  }

  /**
   * Uploads it first, and shows it then. The renderer's warnings go to {@link warnings} and not to the
   * log. If it does not fit on the GPU, or has a warning under `strict`, this rejects and what was
   * shown stays.
   */
  async replace(subject: Model | Stage): Promise<void> {
    const stage = this.#prepare(subject);
    const stopClaiming = this.#app.on("warning", (event) => {
      if (event.scene === stage.scene) event.claim();
    });
    try {
      await this.#app.replaceScene(stage.scene);
      if (this.#options.strict) refuseWarnings(stage.model?.name ?? "scene", warningsOf(stage));
    } catch (error) {
      this.#app.scene = this.#stage.scene;
      throw error;
    } finally {
      stopClaiming();
    }
    // An environment may have come meanwhile.
    this.#adopt(lightStage(stage, this.#environment));
  }

  /**
   * Opens what a user dropped or chose: the last model among the paths, and an environment image. It
   * shows progress, and then says what came of it. If a file fails, or a later call overtakes this
   * one, what was shown stays. It never rejects.
   */
  async open(paths: readonly string[], loaders: Loaders): Promise<void> {
    const { model, environment } = chooseFiles(paths);
    if (paths.length === 0) return this.#say("There is no file to open there.", "error");
    await Promise.all([
      environment && this.#environmentLoad.run(environment, async ({ signal }) => {
        const loaded = await loaders.loadEnvironment(environment, { signal });
        signal?.throwIfAborted();
        this.environment = loaded;
        this.#say(`Lit by ${printable(fileName(environment))}. G changes the background.`);
      }),
      model && this.#modelLoad.run(model, (options) => this.#openModel(model, loaders, options)),
    ]);
  }

  /** Frames what is shown: from `side`, or as it was at first. */
  frame(side?: Side): void {
    this.#rig.frame(side);
  }

  /** Does the viewer's work for one frame. Call it from your own `app.run`, or use {@link run}. */
  update({ time, delta }: Pick<Frame, "time" | "delta">): void {
    const { buttons = "warnings" } = this.#options;
    const warnings = this.warnings.length;
    this.#stage.update?.(time);
    this.#followVariant();
    const room = this.#sheet.update(
      (page) => (page === "info" ? infoPage : keysPage)(this.#keyTarget()),
      this.#panelEdge(),
      warnings,
      buttons === "always" || (buttons === "warnings" && warnings > 0),
    );
    this.#rig.update(delta, room);
  }

  /** Runs the app. Unless it counts `frames`, it draws only when the picture would change. */
  run(options: AppRunOptions = {}): Promise<RunReport> {
    const onDemand = options.frames === undefined;
    return this.#app.run((frame) => this.update(frame), { onDemand, ...options });
  }

  /**
   * Stops listening and loading, and takes the sheet and its buttons away. The picture stays, in the
   * middle of the frame unless the GPU panel reaches that far.
   */
  close(): void {
    this.#stopListening.forEach((stop) => stop());
    this.#modelLoad.cancel();
    this.#environmentLoad.cancel();
    this.#sheet.remove();
    const { width } = this.#app.layer.size;
    const edge = this.#panelEdge();
    const x = edge > 0 && edge >= Math.floor(width / 2) ? edge / width : 0;
    this.#rig.update(0, { ...WHOLE_FRAME, x, width: 1 - x });
  }

  /** Calls {@link close}. */
  [Symbol.dispose](): void {
    this.close();
  }

  async #openModel(path: string, loaders: Loaders, options: LoadOptions): Promise<void> {
    const model = await loaders.loadModel(path, { ...options, approximate: true });
    options.signal?.throwIfAborted();
    await this.replace(model);
    const { warnings } = this;
    const opened = `Opened ${printable(model.name)}`;
    if (warnings.length === 0) return this.#say(opened);
    const head = `${opened} with ${counted(warnings.length, "warning")}`;
    this.#say([head, ...warningLines(warnings)].join("\n"), "warning");
  }

  /** Only a model makes way for the GPU panel. */
  #panelEdge(): number {
    return this.#stage.model ? panelEdge(this.#app) : 0;
  }

  #prepare(subject: Model | Stage): Stage {
    const stage = "scene" in subject ? subject : this.#stageOf(subject);
    setBackground(stage, this.#background);
    return lightStage(stage, this.#environment);
  }

  #stageOf(model: Model): Stage {
    const { ground, strict, dimLights, autoplay = true } = this.#options;
    const animation = autoplay && model.animations?.length ? 0 : undefined;
    return stageModel(model, { ground, strict, dimLights, animation });
  }

  #adopt(stage: Stage): void {
    this.#stage = stage;
    this.#variant = stage.placed?.variant;
    this.#app.samples = stage.samples ?? 4;
    this.#rig.show(stage);
    this.#showTitle();
  }

  /** One variant of a model may be dark and another light. */
  #followVariant(): void {
    const variant = this.#stage.placed?.variant;
    if (variant === this.#variant) return;
    this.#variant = variant;
    if (this.#background === "auto") setBackground(this.#stage, "auto");
  }

  #showTitle(): void {
    const { model } = this.#stage;
    if (!model) return;
    const { window, selection: { adapters, selected } } = this.#app.gpu;
    const warnings = this.warnings.length;
    const name = warnings > 0 ? `${model.name} (${counted(warnings, "warning")})` : model.name;
    const adapter = adapters.find(({ index }) => index === selected);
    const title = printable([name, "Gantry", ...adapter ? [adapter.name] : []].join(" - "));
    if (this.#options.onTitle) this.#options.onTitle(title);
    else window?.setTitle(`${title} - H lists the keys`);
  }

  #listenToKeys(): () => void {
    return this.#app.input.on("keydown", (event) => {
      const { control, alt, meta, shift } = event.modifiers;
      const key = KEYS.find(({ keys }) => keys.includes(shortcutOf(event)));
      if (!key || control || alt || meta) return;
      event.claim();
      if (event.repeat && !key.repeats) return;
      const outcome = key.act(this.#keyTarget(), shift ? -1 : 1);
      if (outcome) this.#say(outcome);
    });
  }

  #keyTarget(): KeyTarget {
    return {
      app: this.#app,
      rig: this.#rig,
      stage: this.#stage,
      togglePage: (page) => this.#sheet.toggle(page),
      changeBackground: () => {
        const [name, background] = nextBackground(this.#stage);
        this.background = background;
        return name;
      },
    };
  }

  #namePart(click: ClickEvent): void {
    const { placed } = this.#stage;
    if (!placed) return;
    // The floor is no part of the model.
    const parts = new Set(placed.objects);
    const hit = this.#app.pick(click, { filter: (object) => parts.has(object) });
    if (hit) this.#say(describePart(hit));
  }

  #say(message: string, kind: NoticeKind = "info"): void {
    if (this.#options.onMessage) this.#options.onMessage(message, kind);
    else this.#app.notify(message, kind);
  }
}
