import type {
  AnyHandle,
  BufferDescriptor,
  BufferHandle,
  Device,
  TextureDescriptor,
  TextureHandle,
  TextureViewDescriptor,
  TextureViewHandle,
} from "../../rhi/mod.ts";

/** What must be released before a handle can be: another handle, or all of a scope. */
type Holder = AnyHandle | Scope;

/** What all the scopes of one renderer know. */
class Ledger {
  readonly owners = new Map<AnyHandle, Scope>();
  readonly holders = new Map<AnyHandle, Set<Holder>>();
  readonly holdings = new Map<Holder, AnyHandle[]>();

  hold(holder: Holder, held: AnyHandle): void {
    const holders = this.holders.get(held) ?? new Set();
    if (holders.has(holder)) return;
    this.holders.set(held, holders.add(holder));
    const holdings = this.holdings.get(holder);
    if (holdings) holdings.push(held);
    else this.holdings.set(holder, [held]);
  }

  letGo(holder: Holder): void {
    for (const held of this.holdings.get(holder) ?? []) {
      const holders = this.holders.get(held)!;
      holders.delete(holder);
      if (holders.size === 0) this.holders.delete(held);
    }
    this.holdings.delete(holder);
  }
}

/**
 * GPU objects that are released together. A scope knows what each of them holds, so releasing a
 * buffer also releases the bind groups and bundles that use it, and no others. Their owners notice,
 * and make them again.
 */
export class Scope {
  /** The scope that lasts as long as the renderer. */
  readonly root: Scope;
  readonly #ledger: Ledger;
  readonly #owned = new Set<AnyHandle>();
  #disposed = false;

  constructor(readonly device: Device, root?: Scope) {
    this.root = root ?? this;
    this.#ledger = root ? root.#ledger : new Ledger();
  }

  get disposed(): boolean {
    return this.#disposed;
  }

  /** Another scope of the same renderer. It lasts until it is disposed of, or the root is. */
  branch(): Scope {
    return new Scope(this.device, this.root);
  }

  /** Runs `create` in a new scope, and leaves nothing behind if it throws. */
  attempt<Result>(create: (scope: Scope) => Result): Result {
    const scope = this.branch();
    try {
      return create(scope);
    } catch (error) {
      scope.dispose();
      throw error;
    }
  }

  own<Handle extends AnyHandle>(handle: Handle, holds: Iterable<AnyHandle> = []): Handle {
    this.#owned.add(handle);
    this.#ledger.owners.set(handle, this);
    for (const held of holds) this.#ledger.hold(handle, held);
    return handle;
  }

  /** Disposes of this whole scope when `handle` is released. */
  dependOn(handle: AnyHandle): void {
    this.#ledger.hold(this, handle);
  }

  createBuffer(descriptor: BufferDescriptor): BufferHandle {
    return this.own(this.device.createBuffer(descriptor));
  }

  createTexture(descriptor: TextureDescriptor): TextureHandle {
    return this.own(this.device.createTexture(descriptor));
  }

  createView(texture: TextureHandle, descriptor?: TextureViewDescriptor): TextureViewHandle {
    return this.own(this.device.createTextureView(texture, descriptor), [texture]);
  }

  /** Whether a handle has been made, and has not been released since. */
  has<Handle extends AnyHandle>(handle: Handle | undefined): handle is Handle {
    return handle !== undefined && this.#ledger.owners.has(handle);
  }

  /** Releases a handle of any scope, after whatever holds it. Releasing twice is harmless. */
  release(handle: AnyHandle | undefined): void {
    if (!this.has(handle)) return;
    this.releaseHolders(handle);
    const ledger = this.#ledger;
    ledger.letGo(handle);
    ledger.owners.get(handle)!.#owned.delete(handle);
    ledger.owners.delete(handle);
    if (this.device.isLive(handle)) this.device.release(handle);
  }

  releaseHolders(handle: AnyHandle): void {
    for (const holder of this.#ledger.holders.get(handle) ?? []) {
      if (holder instanceof Scope) holder.dispose();
      else this.release(holder);
    }
  }

  dispose(): void {
    this.#disposed = true;
    this.#ledger.letGo(this);
    const handles = this.root === this ? this.#ledger.owners.keys() : this.#owned;
    // Newest first, since an object can hold only older ones.
    for (const handle of [...handles].reverse()) this.release(handle);
  }
}
