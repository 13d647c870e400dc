import type { Environment } from "../../scene/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { onceFor } from "../gpu/once_for.ts";
import type { Scope } from "../gpu/scope.ts";
import { prefilter, type Prefiltered } from "./prefilter.ts";
import { studio } from "./studio.ts";

/** The environments on one device. Undefined stands for the studio. */
class Environments {
  readonly #copies = new Map<Environment | undefined, Prefiltered & { scope: Scope }>();
  /** Those that this frame shows as a sky. */
  #skies: readonly (Environment | undefined)[] = [];

  constructor(private readonly root: Scope) {}

  copyOf(environment: Environment | undefined): Prefiltered {
    if (!this.#copies.has(environment)) {
      const copy = this.root.attempt((scope) => (
        { ...prefilter(scope, environment ?? studio()), scope }
      ));
      if (!this.#skies.includes(environment)) copy.dropPanorama();
      this.#copies.set(environment, copy);
    }
    return this.#copies.get(environment)!;
  }

  /** Frees what these scenes do not use, except the studio's light, which is small. */
  keepFor(scenes: readonly SceneContents[]): void {
    this.#skies = scenes.filter(({ sky }) => sky).map(({ environmentMap }) => environmentMap);
    for (const [environment, copy] of this.#copies) {
      if (!this.#skies.includes(environment)) copy.dropPanorama();
      const isUsed = scenes.some(({ environmentMap }) => environmentMap === environment);
      if (isUsed || environment === undefined) continue;
      copy.scope.dispose();
      this.#copies.delete(environment);
    }
  }
}

export const environmentsOf: (root: Scope) => Environments = onceFor((root: Scope) =>
  new Environments(root)
);
