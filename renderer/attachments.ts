import type {
  AnyHandle,
  Device,
  Surface,
  TextureFormat,
  TextureHandle,
  TextureViewHandle,
} from "../rhi/mod.ts";

export const DEPTH_FORMAT = "depth32float";

export type Target = Surface | TextureHandle;

/** What a pipeline must know of the pass that it draws in. */
export interface PassFormat {
  readonly format: TextureFormat;
  readonly samples: 1 | 4;
}

export interface TargetShape extends PassFormat {
  readonly width: number;
  readonly height: number;
}

interface Companions {
  readonly shape: TargetShape;
  readonly owned: AnyHandle[];
  readonly depth: TextureViewHandle;
  readonly multisampled: TextureViewHandle | undefined;
}

/** Depth and multisampled colour. Nothing in them outlives a frame, so like targets share them. */
export class Attachments {
  readonly #byTarget = new Map<Target, Companions>();

  constructor(private readonly device: Device) {}

  for(target: Target, shape: TargetShape): Companions {
    const fits = (made?: Companions): made is Companions =>
      made?.shape.width === shape.width && made.shape.height === shape.height &&
      made.shape.format === shape.format && made.shape.samples === shape.samples;
    const own = this.#byTarget.get(target);
    if (fits(own) && this.#byTarget.size === 1) return own;
    const shared = [...this.#byTarget.values()].find(fits);
    if (own && own !== shared) this.#drop(target);
    this.#byTarget.set(target, shared ?? this.#create(shape));
    this.#dropOrphans();
    return this.#byTarget.get(target)!;
  }

  dispose(): void {
    for (const target of this.#byTarget.keys()) this.#drop(target);
  }

  #dropOrphans(): void {
    for (const target of this.#byTarget.keys()) {
      const gone = typeof target === "number" ? !this.device.isLive(target) : target.closed;
      if (gone) this.#drop(target);
    }
  }

  #create(shape: TargetShape): Companions {
    const { width, height, format, samples } = shape;
    const owned: AnyHandle[] = [];
    const attachment = (label: string, format: TextureFormat): TextureViewHandle => {
      const descriptor = { label, width, height, format, samples, usage: ["attachment"] } as const;
      const texture = this.device.createTexture(descriptor);
      owned.unshift(texture);
      const view = this.device.createTextureView(texture);
      owned.unshift(view);
      return view;
    };
    try {
      const multisampled = samples > 1 ? attachment("multisampled colour", format) : undefined;
      return { shape, owned, multisampled, depth: attachment("depth", DEPTH_FORMAT) };
    } catch (error) {
      for (const handle of owned) this.device.release(handle);
      throw error;
    }
  }

  #drop(target: Target): void {
    const companions = this.#byTarget.get(target)!;
    this.#byTarget.delete(target);
    if ([...this.#byTarget.values()].includes(companions)) return;
    for (const handle of companions.owned) this.device.release(handle);
  }
}
