import type { LightState } from "../../scene/mod.ts";
import type { ViewState } from "../frame/view.ts";
import { MAX_DIRECTIONAL, MAX_LOCAL } from "../shading/shadow_structs.ts";
import type { World } from "../world/world.ts";
import { Cascades } from "./cascades.ts";
import { Casters } from "./casters.ts";
import { assignHolders, mostImportant } from "./choose_lights.ts";
import { LocalMaps } from "./local_maps.ts";
import type { MapStore } from "./map_store.ts";
import type { LightMaps } from "./view_shadows.ts";

/** The maps of one world. Its views share those of spot and point lights. */
export class WorldShadows {
  readonly casters = new Casters();
  readonly #locals: LocalMaps[] = [];
  readonly #cascades = new Map<ViewState, Cascades[]>();
  /** All that the view directions of the last frame's cameras depend on. */
  #viewers: readonly number[] = [];
  #time = 0;

  constructor(private readonly world: World, private readonly store: MapStore) {}

  /** Fits the maps of the lights that ask, and notes which are out of date. */
  sync(
    lights: readonly LightState[],
    views: readonly ViewState[],
    written: ReadonlySet<object>,
    mostCascades: number,
  ): void {
    const { casters } = this;
    this.#followCasters(views, written);
    const suns = lights.filter(({ type }) => type === "directional");
    this.#fitLocals(lights.filter(({ type }) => type !== "directional"), views);
    this.#fitCascades(suns, views, mostCascades);
    for (const { maps } of this.#all()) {
      for (const map of maps) {
        if (map.drawnOn && casters.haveChangedIn(map.frustum)) map.drawnOn = undefined;
      }
    }
  }

  /** The lights whose shadows a view may show. */
  seenBy(view: ViewState): LightMaps[] {
    const locals = this.#locals.filter(({ light }) => view.frustum.isReachedBy(light!));
    return [...this.#cascades.get(view)!, ...locals];
  }

  dispose(): void {
    for (const maps of this.#all()) maps.dispose();
    this.store.dispose();
  }

  #all(): (LocalMaps | Cascades)[] {
    return [...this.#locals, ...[...this.#cascades.values()].flat()];
  }

  #followCasters(views: readonly ViewState[], written: ReadonlySet<object>): void {
    const { scene } = this.world;
    const viewers = views.flatMap(({ frustum: { orthographic, eye, forward } }) =>
      orthographic ? [...forward, 0] : [...eye, 1]
    );
    const camera = viewers.length !== this.#viewers.length ||
      viewers.some((value, at) => value !== this.#viewers[at]);
    this.casters.update(scene, { time: scene.time !== this.#time, camera, written });
    this.#viewers = viewers;
    this.#time = scene.time;
  }

  #fitLocals(asking: readonly LightState[], views: readonly ViewState[]): void {
    const { extent } = this.casters;
    const cameras = views.map(({ frustum }) => frustum);
    const lights = extent ? mostImportant(asking, MAX_LOCAL, cameras, this.#locals) : [];
    assignHolders(lights, this.#locals, () => new LocalMaps(this.store));
    lights.forEach((light, index) => this.#locals[index].fit(light, extent!));
  }

  #fitCascades(asking: readonly LightState[], views: readonly ViewState[], most: number): void {
    for (const [view, holders] of this.#cascades) {
      if (views.includes(view)) continue;
      for (const holder of holders) holder.dispose();
      this.#cascades.delete(view);
    }
    for (const view of views) {
      const holders = this.#cascades.get(view) ?? [];
      this.#cascades.set(view, holders);
      const lights = mostImportant(asking, MAX_DIRECTIONAL, [view.frustum], holders);
      assignHolders(lights, holders, () => new Cascades(this.store));
      lights.forEach((light, index) => holders[index].fit(light, view.frustum, this.casters, most));
    }
  }
}
