import type { Rectangle, Surface, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import type { Texture } from "../../scene/mod.ts";
import { RenderTexture } from "../../scene/render_texture.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import type { Features } from "../features/all.ts";
import type { Resources } from "../resources/resources.ts";
import type { ImageCopy } from "../resources/textures.ts";
import { MaterialPipelines } from "../shading/pipelines.ts";
import type { Shadows, ShadowSettings } from "../shadows/shadows.ts";
import type { World } from "../world/world.ts";
import { Commands } from "./commands.ts";
import { type FrameInputs, inputsOf } from "./frame_inputs.ts";
import { type FrameOptions, overlaysOf } from "./options.ts";
import type { DrawnTexture, Frame } from "./state.ts";
import { TargetPool } from "./target_pool.ts";
import { type OutputShape, outputTargets, textureTarget } from "./targets.ts";
import type { UserSetups } from "./user_setups.ts";
import type { ViewSettings, ViewState } from "./view.ts";
import { needsOf, objectTarget, viewTextures } from "./view_targets.ts";
import { Worlds } from "./worlds.ts";

/** What a picture ends up in. */
type Output = Surface | TextureHandle | RenderTexture;

type Place = Pick<ViewSettings, "camera" | "viewport" | "output">;

/** Where this frame goes. */
interface Destination {
  readonly view: TextureViewHandle;
  readonly shape: OutputShape;
  /** For each of the options' views. */
  readonly viewports: readonly Rectangle[];
}

/**
 * Brings the GPU's state up to date with a scene, before any pass is planned. A buffer that grows is
 * replaced, so all growing happens here, while no pass has bound anything.
 */
export class FrameSync {
  readonly #pipelines: MaterialPipelines;
  readonly #worlds: Worlds;
  readonly #targetPool: TargetPool<Output>;
  #userSetups: UserSetups | undefined;
  #shadows: Shadows | undefined;
  /** The copies of render textures that have a picture. */
  readonly #drawn = new WeakSet<ImageCopy>();
  #atlases: ReadonlySet<Texture> = new Set();

  constructor(
    private readonly resources: Resources,
    private readonly features: Features,
    private readonly shadowSettings: ShadowSettings,
  ) {
    this.#pipelines = new MaterialPipelines(resources.scope, features);
    this.#worlds = new Worlds(resources, this.#pipelines, features);
    this.#targetPool = new TargetPool(resources.scope, (output) => this.#isGone(output));
  }

  begin(scene: SceneContents, options: FrameOptions, destination: Destination): Frame {
    const { resources } = this;
    this.#adoptFeatures();
    const { culling = true } = options;
    const mayLag = (options.mayLag ?? false) && !options.onlyIfChanged;
    const shown = options.views
      .map((view, index) => ({ view, index, viewport: destination.viewports[index] }))
      .filter(({ viewport }) => viewport.width > 0 && viewport.height > 0);
    // Without a view no pass can run. They stay set up, so that their buffers keep their contents.
    const passes = shown.length > 0 ? options.passes ?? [] : [];
    const postCount = passes.filter(({ at }) => at === "post").length;

    const overlays = overlaysOf(options);
    const atlases = new Set(overlays.map(({ atlas }) => atlas));
    this.#worlds.sync(scene, atlases);
    if (atlases.size > 0) this.#holdAtlases(atlases);
    const { view, shape } = destination;
    const worlds = this.#worlds.current;
    // A wireframe is there to show the mesh's own triangles.
    const showsEdges = [...shown.map(({ view }) => view), ...this.#worlds.shown.keys()]
      .some(({ camera }) => camera.debugView === "wireframe");
    for (const { pool } of worlds) pool.usesLevels = !options.fullDetail && !showsEdges;
    const readsDepth = worlds[0].skipsHidden;
    const targets = outputTargets(
      this.#targetPool,
      options.target,
      view,
      shape,
      postCount,
      readsDepth,
    );
    const userPasses = shown.length > 0 ? this.#userSetups?.sync(passes, targets) ?? [] : [];
    resources.sync();
    this.#pipelines.sweep(() => this.#worlds.graphsInUse());

    this.features.lighting?.environmentsOf(resources.scope).keepFor(
      worlds.map(({ scene }) => scene),
    );
    const textures = [...this.#worlds.shown].flatMap(([texture, world]) =>
      this.#syncTexture(texture, world, culling, mayLag)
    );
    const views = shown.map(({ view: { camera, background }, index, viewport }, order) => {
      const state = this.#worlds.viewOf(worlds[0], index);
      const isFirst = order === 0;
      const isOverlaid = shown.slice(0, order).some((under) => overlap(under.viewport, viewport));
      const place = { camera, viewport, output: targets.scene };
      const placed = this.#withTextures(state, place, options.target, order, mayLag);
      state.sync({ ...placed, background, isFirst, isOverlaid, culling, mayLag });
      return state;
    });
    this.#targetPool.keepViews(options.target, views.length);
    const shadowMaps = this.#shadows?.sync(views, textures, userPasses) ?? new Map();
    const { scope } = resources;
    const commands = new Commands();
    return {
      scope,
      resources,
      commands,
      worlds,
      textures,
      views,
      shadowMaps,
      targets,
      userPasses,
      overlays,
    };
  }

  inputsOf(scene: SceneContents, options: FrameOptions): FrameInputs {
    return inputsOf(scene, options, this.#worlds);
  }

  /** Notes that the frame has reached the GPU. */
  commit({ worlds, textures, shadowMaps }: Frame): void {
    this.#shadows?.commit(shadowMaps);
    for (const world of worlds) world.commit();
    for (const { copy } of textures) this.#drawn.add(copy);
  }

  dispose(): void {
    this.#worlds.dispose();
  }

  #adoptFeatures(): void {
    const { resources, features: { shadows, userPasses }, shadowSettings } = this;
    if (shadows) {
      this.#shadows ??= new shadows.Shadows(resources.scope, this.#pipelines, shadowSettings);
    }
    if (userPasses) this.#userSetups ??= new userPasses.UserSetups(resources);
  }

  #syncTexture(
    texture: RenderTexture,
    world: World,
    culling: boolean,
    mayLag: boolean,
  ): DrawnTexture[] {
    const copy = this.resources.textures.copyOf(texture);
    if (!texture.live && this.#drawn.has(copy)) return [];
    const { camera, background, clip, samples } = texture;
    const { width, height, format } = copy;
    const shape = { width, height, format, samples };
    const { target, picture } = textureTarget(this.#targetPool, texture, shape, world.skipsHidden);
    const view = this.#worlds.viewOf(world, texture);
    const viewport = { x: 0, y: 0, width, height };
    const placed = this.#withTextures(
      view,
      { camera, viewport, output: target },
      texture,
      0,
      mayLag,
    );
    view.sync({ ...placed, background, clip, isFirst: true, culling, mayLag });
    return [{ texture, view, picture, copy }];
  }

  /** Leases what the nth view of an output needs beside it. */
  #withTextures(
    view: ViewState,
    place: Place,
    owner: Output,
    nth: number,
    mayLag: boolean,
  ): Place & Pick<ViewSettings, "target" | "textures"> {
    const needs = needsOf(view.world, place.camera);
    // With glass the view is on the HDR target in any case.
    const bloom = view.bloomSwitch.choose(needs.bloom, mayLag && !needs.behind);
    const wanted = viewTextures({ ...needs, bloom }, place.output, place.viewport);
    const textures = this.#targetPool.lease(owner, wanted, nth);
    return { ...place, textures, target: objectTarget(place.output, textures) };
  }

  /** The last atlases are kept while there is no overlay, since one is likely to come back. */
  #holdAtlases(atlases: ReadonlySet<Texture>): void {
    const { textures } = this.resources;
    for (const atlas of atlases) if (!this.#atlases.has(atlas)) textures.acquire(atlas, true);
    for (const atlas of this.#atlases) if (!atlases.has(atlas)) textures.release(atlas);
    this.#atlases = atlases;
  }

  #isGone(output: Output): boolean {
    if (output instanceof RenderTexture) return !this.#worlds.shown.has(output);
    return typeof output === "number" ? !this.resources.scope.device.isLive(output) : output.closed;
  }
}

function overlap(a: Rectangle, b: Rectangle): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}
