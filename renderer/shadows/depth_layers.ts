import type { TextureViewHandle } from "../../rhi/mod.ts";
import { DEPTH_FORMAT, type Target } from "../frame/targets.ts";
import { onceFor } from "../gpu/once_for.ts";
import type { TargetFormat } from "../gpu/pipelines.ts";
import type { Scope } from "../gpu/scope.ts";

export const MAP_FORMAT: TargetFormat = {
  colorFormat: undefined,
  depthFormat: DEPTH_FORMAT,
  samples: 1,
};

interface Layers {
  readonly scope: Scope;
  readonly view: TextureViewHandle;
  readonly targets: readonly Target[];
}

/** The one texture that holds all of a renderer's shadow maps. */
export class DepthLayers {
  readonly #taken = new Set<number>();
  #layers: Layers | undefined;

  constructor(private readonly scope: Scope) {}

  /** All layers, for a bind group. While there is no map it is a single texel. */
  get view(): TextureViewHandle {
    return (this.#layers ??= this.#create(1, 1)).view;
  }

  take(): number {
    let layer = 0;
    while (this.#taken.has(layer)) layer++;
    this.#taken.add(layer);
    return layer;
  }

  giveBack(layer: number): void {
    this.#taken.delete(layer);
  }

  /** Makes room for the layers that are taken. A larger texture is empty, and has new targets. */
  reserve(edge: number): void {
    const count = Math.max(-1, ...this.#taken) + 1;
    const old = this.#layers;
    if (count === 0 || (old?.targets[0].width === edge && old.targets.length >= count)) return;
    this.#layers = this.#create(edge, count);
    old?.scope.dispose();
  }

  /** Frees the maps' memory, if no layer is taken. */
  trim(): void {
    if (this.#taken.size > 0 || this.#layers?.targets[0].width === 1) return;
    this.#layers?.scope.dispose();
    this.#layers = undefined;
  }

  targetOf(layer: number): Target {
    return this.#layers!.targets[layer];
  }

  #create(edge: number, count: number): Layers {
    return this.scope.attempt((scope) => {
      const size = { width: edge, height: edge };
      const texture = scope.createTexture({
        ...size,
        label: "shadow maps",
        kind: "2d-array",
        layers: count,
        format: DEPTH_FORMAT,
        usage: ["attachment", "sampled"],
      });
      const targets = Array.from({ length: count }, (_, baseLayer): Target => {
        const depth = scope.createView(texture, { kind: "2d", baseLayer });
        return { ...size, format: MAP_FORMAT, color: undefined, depth, keepsDepth: true };
      });
      return { scope, view: scope.createView(texture), targets };
    });
  }
}

export const depthLayersOf: (root: Scope) => DepthLayers = onceFor((root) => new DepthLayers(root));
