/** Loads each feature when a frame first needs it, for a caller that can wait. */

import { contentsOf, type Snapshot } from "../../scene/snapshot.ts";
import type { Optimisations } from "../optimisations.ts";
import type { Features } from "./all.ts";
import { featureNeeds, type Shown } from "./needs.ts";

type Name = keyof Features;

const IMPORTS: { readonly [Each in Name]-?: () => Promise<Features[Each]> } = {
  ambientOcclusion: () => import("../passes/ambient_occlusion.ts"),
  debugViews: () => import("../shading/debug_view.ts"),
  deformation: () => import("./deformation.ts"),
  hdr: () => import("./hdr.ts"),
  largeWorlds: () => import("./large_worlds.ts"),
  lighting: () => import("./lighting.ts"),
  overlays: () => import("../passes/overlay.ts"),
  shadows: () => import("./shadows.ts"),
  userPasses: () => import("./user_passes.ts"),
};

const NAMES = Object.keys(IMPORTS) as Name[];

export class FeatureLoader {
  readonly loaded: Features = {};
  #loading: Promise<void> | undefined;

  constructor(private readonly allowed: Optimisations = {}) {}

  /** Undefined if the frame can be drawn now. Otherwise wait for it, and then ask again. */
  loadFor(snapshot: Snapshot, frame: Shown): Promise<void> | undefined {
    const absent = NAMES.filter((name) => !this.loaded[name]);
    if (absent.length === 0) return undefined;
    const needs = featureNeeds(contentsOf(snapshot), frame, this.allowed);
    const missing = absent.find((name) => needs === "all" || needs[name]);
    if (!missing) return undefined;
    // One import at a time, since Deno reads a file once for each import that waits for it.
    return this.#loading ??= (needs === "all" ? this.loadAll() : this.#load(missing))
      .finally(() => this.#loading = undefined);
  }

  async loadAll(): Promise<void> {
    Object.assign(this.loaded, (await import("./all.ts")).ALL_FEATURES);
  }

  async #load(name: Name): Promise<void> {
    Object.assign(this.loaded, { [name]: await IMPORTS[name]() });
  }
}
