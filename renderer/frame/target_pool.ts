import type { TextureDescriptor, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import { KeyedMap } from "../gpu/keyed_map.ts";
import type { Scope } from "../gpu/scope.ts";

/** A texture that a frame draws to on the way to its output. */
export interface Scratch {
  readonly texture: TextureHandle;
  readonly view: TextureViewHandle;
}

interface Pooled extends Scratch {
  readonly descriptor: TextureDescriptor;
  readonly scope: Scope;
  users: number;
}

function partsOf({ label, width, height, format, samples, usage }: TextureDescriptor): unknown[] {
  return [label, format, samples, usage.join(), width, height];
}

/** Scratch textures. Nothing in one outlives a frame, so outputs of one shape share them. */
export class TargetPool<Output> {
  readonly #pooled = new KeyedMap<TextureDescriptor, Pooled>(partsOf);
  readonly #leases = new Map<Output, Pooled[]>();

  constructor(
    private readonly scope: Scope,
    private readonly isGone: (output: Output) => boolean,
  ) {}

  /** The textures that an output needs now. It gives up those that it had before. */
  lease<Name extends string>(
    output: Output,
    wanted: Readonly<Record<Name, TextureDescriptor | undefined>>,
  ): Partial<Record<Name, Scratch>> {
    const needs = Object.entries<TextureDescriptor | undefined>(wanted)
      .filter((need): need is [Name, TextureDescriptor] => need[1] !== undefined);
    const held = needs.flatMap(([, descriptor]) => this.#pooled.get(descriptor) ?? []);
    for (const pooled of held) pooled.users++;
    // The old ones go before new ones come, so that a resize does not need room for both.
    this.#end(output);
    this.dropOrphans();
    this.#leases.set(output, held);
    const leased: Partial<Record<Name, Scratch>> = {};
    for (const [name, descriptor] of needs) {
      leased[name] = this.#pooled.obtain(descriptor, () => {
        held.push(this.#create(descriptor));
        return held.at(-1)!;
      });
    }
    return leased;
  }

  dropOrphans(): void {
    for (const output of this.#leases.keys()) if (this.isGone(output)) this.#end(output);
  }

  #create(descriptor: TextureDescriptor): Pooled {
    return this.scope.attempt((scope) => {
      const texture = scope.createTexture(descriptor);
      return { texture, view: scope.createView(texture), descriptor, scope, users: 1 };
    });
  }

  #end(output: Output): void {
    for (const pooled of this.#leases.get(output) ?? []) {
      if (--pooled.users > 0) continue;
      this.#pooled.delete(pooled.descriptor);
      pooled.scope.dispose();
    }
    this.#leases.delete(output);
  }
}
