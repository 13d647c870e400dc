import type { MaterialPipelines } from "../shading/pipelines.ts";
import type { World } from "../world/world.ts";
import { type DepthLayers, depthLayersOf } from "./depth_layers.ts";
import { ShadowMap } from "./shadow_map.ts";

/** Lends a world's maps. One that comes back keeps its buffers and bundles for the next light. */
export class MapStore {
  readonly layers: DepthLayers;
  readonly #all: ShadowMap[] = [];
  readonly #spare: ShadowMap[] = [];

  constructor(
    private readonly world: World,
    private readonly pipelines: MaterialPipelines,
    /** Of a layer, in texels. */
    readonly edge: number,
  ) {
    this.layers = depthLayersOf(world.scope.root);
  }

  take(): ShadowMap {
    if (this.#spare.length > 0) return this.#spare.pop()!;
    const { world, pipelines } = this;
    const map = world.scope.attempt((scope) => new ShadowMap(scope, world, pipelines));
    this.#all.push(map);
    return map;
  }

  giveBack(map: ShadowMap): void {
    this.#spare.push(map);
  }

  dispose(): void {
    for (const map of this.#all) map.scope.dispose();
  }
}
