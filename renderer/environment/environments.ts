import type { Environment } from "../../scene/mod.ts";
import { onceFor } from "../gpu/once_for.ts";
import type { Scope } from "../gpu/scope.ts";
import { prefilter, type Prefiltered } from "./prefilter.ts";
import { studio } from "./studio.ts";

/** The environments on one device. Undefined stands for the studio. */
class Environments {
  readonly #copies = new Map<Environment | undefined, Prefiltered & { scope: Scope }>();

  constructor(private readonly root: Scope) {}

  copyOf(environment: Environment | undefined): Prefiltered {
    if (!this.#copies.has(environment)) {
      const copy = this.root.attempt((scope) => (
        { ...prefilter(scope, environment ?? studio()), scope }
      ));
      this.#copies.set(environment, copy);
    }
    return this.#copies.get(environment)!;
  }

  /** Frees all others but the studio, which is small and likely to return. */
  keepOnly(wanted: readonly (Environment | undefined)[]): void {
    for (const [environment, { scope }] of this.#copies) {
      if (environment === undefined || wanted.includes(environment)) continue;
      scope.dispose();
      this.#copies.delete(environment);
    }
  }
}

export const environmentsOf: (root: Scope) => Environments = onceFor((root: Scope) =>
  new Environments(root)
);
