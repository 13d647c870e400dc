import type { TextureDescriptor, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import { KeyedMap } from "../gpu/keyed_map.ts";
import type { Scope } from "../gpu/scope.ts";

/** A texture that a frame draws to on the way to its output. */
export interface Scratch {
  readonly texture: TextureHandle;
  readonly view: TextureViewHandle;
  /** For what should go when the texture does. */
  readonly scope: Scope;
}

interface Pooled extends Scratch {
  readonly descriptor: TextureDescriptor;
  users: number;
}

function partsOf(descriptor: TextureDescriptor): unknown[] {
  const { label, width, height, format, samples, usage, mipLevels } = descriptor;
  return [label, format, samples, usage.join(), mipLevels, width, height];
}

/** Scratch textures. Nothing in one outlives a frame, so outputs of one shape share them. */
export class TargetPool<Output> {
  readonly #pooled = new KeyedMap<TextureDescriptor, Pooled>(partsOf);
  /** For each output: its own textures, and then those of each of its views. */
  readonly #leases = new Map<Output, Pooled[][]>();

  constructor(
    private readonly scope: Scope,
    private readonly isGone: (output: Output) => boolean,
  ) {}

  /** The textures that an output, or its nth view, needs now. It gives up those that it had. */
  lease<Name extends string>(
    output: Output,
    wanted: Readonly<Record<Name, TextureDescriptor | undefined>>,
    view?: number,
  ): Partial<Record<Name, Scratch>> {
    const needs = Object.entries<TextureDescriptor | undefined>(wanted)
      .filter((need): need is [Name, TextureDescriptor] => need[1] !== undefined);
    const held = needs.flatMap(([, descriptor]) => this.#pooled.get(descriptor) ?? []);
    for (const pooled of held) pooled.users++;
    // The old ones go before new ones come, so that a resize does not need room for both.
    const leases = this.#leases.get(output) ?? [];
    const part = view === undefined ? 0 : 1 + view;
    this.#giveUp(leases[part] ?? []);
    leases[part] = held;
    this.dropOrphans();
    this.#leases.set(output, leases);
    const leased: Partial<Record<Name, Scratch>> = {};
    for (const [name, descriptor] of needs) {
      leased[name] = this.#pooled.obtain(descriptor, () => {
        held.push(this.#create(descriptor));
        return held.at(-1)!;
      });
    }
    return leased;
  }

  /** Gives up the textures of an output's views beyond the first `count`. */
  keepViews(output: Output, count: number): void {
    this.#giveUp(this.#leases.get(output)?.splice(1 + count).flat() ?? []);
  }

  dropOrphans(): void {
    for (const [output, leases] of this.#leases) {
      if (!this.isGone(output)) continue;
      this.#giveUp(leases.flat());
      this.#leases.delete(output);
    }
  }

  #create(descriptor: TextureDescriptor): Pooled {
    return this.scope.attempt((scope) => {
      const texture = scope.createTexture(descriptor);
      return { texture, view: scope.createView(texture), descriptor, scope, users: 1 };
    });
  }

  #giveUp(held: readonly Pooled[]): void {
    for (const pooled of held) {
      if (--pooled.users > 0) continue;
      this.#pooled.delete(pooled.descriptor);
      pooled.scope.dispose();
    }
  }
}
