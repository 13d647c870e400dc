import { groupBy } from "../../scene/group_by.ts";
import { imageOf } from "../../scene/texture.ts";
import { isReadyFor } from "../frame/lighting_change.ts";
import type { DrawnTexture, Frame } from "../frame/state.ts";
import type { ReadyPass } from "../frame/user_setups.ts";
import type { ViewState } from "../frame/view.ts";
import type { Scope } from "../gpu/scope.ts";
import type { MaterialPipelines } from "../shading/pipelines.ts";
import { MAX_DIRECTIONAL, MAX_LOCAL, MAX_MAPS_OF_A_LIGHT } from "../shading/shadow_structs.ts";
import type { World } from "../world/world.ts";
import { lightsAsking } from "./choose_lights.ts";
import { depthLayersOf } from "./depth_layers.ts";
import { MapStore } from "./map_store.ts";
import type { ShadowMap } from "./shadow_map.ts";
import { describeShadows } from "./view_shadows.ts";
import { WorldShadows } from "./world_shadows.ts";

/** The views and their directional lights share this many layers, but each gets at least two. */
const CASCADE_LAYERS = 16;

const NO_MAPS: Frame["shadowMaps"] = new Map();

export interface ShadowSettings {
  readonly shadowMapSize: number;
  readonly onWarning: (message: string) => void;
}

/** A renderer's shadows. A world has its own only while one of its lights asks for them. */
export class Shadows {
  readonly #byWorld = new Map<World, WorldShadows>();
  /** The buffers and images that the last frame may have written after its maps were drawn. */
  #written: readonly object[] = [];
  #hasWarned = false;

  constructor(
    private readonly scope: Scope,
    private readonly pipelines: MaterialPipelines,
    private readonly settings: ShadowSettings,
  ) {}

  /** Brings the views' shadows up to date, and gives the maps that must be drawn for that. */
  sync(
    outputViews: readonly ViewState[],
    textures: readonly DrawnTexture[],
    passes: readonly ReadyPass[],
  ): Frame["shadowMaps"] {
    const textureViews = textures.map(({ view }) => view);
    const views = [...outputViews, ...textureViews].filter((it) => it.context.lighting.shadows);
    if (views.length === 0 && this.#byWorld.size === 0) return NO_MAPS;
    const images = textures.map(({ texture }) => imageOf(texture));
    this.#fit(views, [...images, ...passes.flatMap(({ buffers }) => buffers)]);
    const layers = depthLayersOf(this.scope);
    if (this.#byWorld.size === 0) layers.trim();
    const { shadowMapSize } = this.settings;
    layers.reserve(shadowMapSize);

    /** Each map that is out of date, with the first view to be drawn that reads it. */
    const readers = new Map<ShadowMap, ViewState>();
    for (const view of views) {
      const shadows = this.#byWorld.get(view.world);
      const wanted = shadows?.seenBy(view) ?? [];
      view.awaitsShadows &&= !wanted.every(({ maps }) => maps.every(isReadyToDraw));
      const seen = view.awaitsShadows ? [] : wanted;
      const largestSize = shadows?.casters.extent?.largestSize ?? 0;
      const { scope, lights, frustum } = view;
      describeShadows(scope, lights.list, frustum.eye, seen, largestSize, shadowMapSize);
      for (const map of seen.flatMap(({ maps }) => maps)) {
        const target = layers.targetOf(map.layer);
        if (map.isCurrentOn(target)) continue;
        const reader = readers.get(map);
        if (!reader) map.prepare(target, view.frustum);
        const isEarlier = !reader || (textureViews.includes(view) && outputViews.includes(reader));
        if (isEarlier) readers.set(map, view);
      }
    }
    return groupBy([...readers.keys()], (map) => readers.get(map)!);
  }

  /** Notes that maps have been drawn. */
  commit(mapsByView: Frame["shadowMaps"]): void {
    for (const maps of mapsByView.values()) {
      for (const map of maps) map.drawnOn = map.settings.target;
    }
  }

  #fit(views: readonly ViewState[], writtenNow: readonly object[]): void {
    const shadowed = views.filter(({ world }) => lightsAsking(world.scene.lights).length > 0);
    const viewsByWorld = groupBy(shadowed, ({ world }) => world);
    for (const [world, shadows] of this.#byWorld) {
      if (viewsByWorld.has(world)) continue;
      shadows.dispose();
      this.#byWorld.delete(world);
    }
    const written = new Set([...this.#written, ...writtenNow]);
    this.#written = writtenNow;
    for (const [world, own] of viewsByWorld) {
      const lights = lightsAsking(world.scene.lights);
      const sunCount = lights.filter(({ type }) => type === "directional").length;
      this.#warnOfExcess(sunCount, lights.length - sunCount);
      const share = CASCADE_LAYERS / shadowed.length / Math.min(sunCount, MAX_DIRECTIONAL);
      const mostCascades = Math.max(2, Math.min(Math.floor(share), MAX_MAPS_OF_A_LIGHT));
      this.#shadowsOf(world).sync(lights, own, written, mostCascades);
    }
  }

  #shadowsOf(world: World): WorldShadows {
    if (!this.#byWorld.has(world)) {
      const store = new MapStore(world, this.pipelines, this.settings.shadowMapSize);
      this.#byWorld.set(world, new WorldShadows(world, store));
    }
    return this.#byWorld.get(world)!;
  }

  #warnOfExcess(directional: number, local: number): void {
    if (this.#hasWarned || (directional <= MAX_DIRECTIONAL && local <= MAX_LOCAL)) return;
    this.#hasWarned = true;
    const [count, kind, most] = local > MAX_LOCAL
      ? [local, "spot and point", MAX_LOCAL]
      : [directional, "directional", MAX_DIRECTIONAL];
    this.settings.onWarning(
      `${count} ${kind} lights ask for shadows, and ${most} can have them. Those that look ` +
        "brightest from the camera keep theirs; turn shadows off on the others to choose yourself.",
    );
  }
}

/** If it is not, this compiles one of the pipelines that it lacks. */
function isReadyToDraw({ list, context }: ShadowMap): boolean {
  return isReadyFor(list, context);
}
