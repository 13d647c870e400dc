import { LevelBuilder } from "../detail/level_builder.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Optimisations } from "../optimisations.ts";
import { type Buffers, createBuffers } from "./buffers.ts";
import { createMeshes, type Meshes } from "./meshes.ts";
import { Textures, type TextureSettings } from "./textures.ts";

/** What is uploaded to one device, for all the scenes that are drawn on it. */
export class Resources {
  readonly meshes: Meshes;
  /** Meshes of wide lines and large points, whose shaders read the vertices themselves. */
  readonly wideMeshes: Meshes;
  readonly textures: Textures;
  readonly buffers: Buffers;
  readonly levels: LevelBuilder;
  readonly #kinds: readonly Pick<Meshes, "dropUnused" | "applyEdits">[];

  constructor(readonly scope: Scope, readonly settings: TextureSettings & Optimisations) {
    this.meshes = createMeshes(scope, "input");
    this.wideMeshes = createMeshes(scope, "storage");
    this.textures = new Textures(scope, settings);
    this.buffers = createBuffers(scope);
    this.levels = new LevelBuilder(settings.onWarning);
    this.#kinds = [this.meshes, this.wideMeshes, this.textures.images, this.buffers];
  }

  dropUnused(): void {
    for (const kind of this.#kinds) kind.dropUnused();
  }

  /** Frees what has lost its last user, and brings the rest up to date. */
  sync(): void {
    this.dropUnused();
    for (const kind of this.#kinds) kind.applyEdits();
  }
}
