import { RenderTexture } from "../../scene/render_texture.ts";
import { contentsOf, type SceneContents } from "../../scene/snapshot.ts";
import type { Resources } from "../resources/resources.ts";
import type { MaterialPipelines } from "../shading/pipelines.ts";
import { World } from "../world/world.ts";
import { ViewState } from "./view.ts";
import type { LightGroupFeatures } from "./view_lights.ts";

/** A view is kept for the nth view of the output, or for a render texture. */
type ViewOwner = number | RenderTexture;

/** The worlds that the last frame drew, and their views. Most frames have one world. */
export class Worlds {
  /** The frame's own scene comes first. */
  current: World[] = [];
  /** The render textures that the frame shows, each after those in its own picture. */
  readonly shown = new Map<RenderTexture, World>();
  readonly #byScene = new Map<object, World>();
  readonly #views = new Map<World, Map<ViewOwner, ViewState>>();

  constructor(
    private readonly resources: Resources,
    private readonly pipelines: MaterialPipelines,
    private readonly features: LightGroupFeatures,
  ) {}

  /** Follows a scene and those that its render textures show, and drops all others. */
  sync(scene: SceneContents, extraTextures: Iterable<unknown>): void {
    this.current = [];
    this.shown.clear();
    const main = this.#follow(scene);
    const entered = new Set<RenderTexture>();
    const visit = (texture: RenderTexture): void => {
      if (entered.has(texture)) return;
      entered.add(texture);
      const world = texture.scene ? this.#follow(contentsOf(texture.scene.snapshot())) : main;
      world.renderTextures.forEach(visit);
      this.shown.set(texture, world);
    };
    main.renderTextures.forEach(visit);
    for (const texture of extraTextures) if (texture instanceof RenderTexture) visit(texture);
    // Only now, so that a mesh which the old scene and the new one share stays on the GPU.
    this.#dropUnused();
  }

  viewOf(world: World, owner: ViewOwner): ViewState {
    const views = this.#views.get(world)!;
    if (!views.has(owner)) {
      const { pipelines, features } = this;
      views.set(
        owner,
        world.scope.attempt((scope) => new ViewState(scope, world, pipelines, features)),
      );
    }
    return views.get(owner)!;
  }

  /** The contents of the graphs that some object is drawn with. */
  graphsInUse(): Set<string> {
    const batches = this.current.flatMap((world) => world.batches.byId);
    return new Set(batches.flatMap((batch) => batch?.materialClass.ir.content ?? []));
  }

  dispose(): void {
    this.current = [];
    this.#dropUnused();
  }

  #follow(scene: SceneContents): World {
    let world = this.#byScene.get(scene.identity);
    if (!world) {
      world = new World(this.resources, scene);
      this.#byScene.set(scene.identity, world);
      this.#views.set(world, new Map());
    }
    if (this.current.includes(world)) return world;
    this.current.push(world);
    world.sync(scene);
    return world;
  }

  #dropUnused(): void {
    for (const [world, views] of this.#views) {
      const isDrawn = this.current.includes(world);
      for (const [owner, view] of views) {
        if (isDrawn && (typeof owner === "number" || this.shown.get(owner) === world)) continue;
        view.scope.dispose();
        views.delete(owner);
      }
      if (isDrawn) continue;
      world.dispose();
      this.#views.delete(world);
      this.#byScene.delete(world.scene.identity);
    }
  }
}
