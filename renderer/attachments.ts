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

/** Each target's depth and multisampled colour, which its views use in turn. */
export class Attachments {
  readonly #byTarget = new Map<Target, Companions>();

  constructor(private readonly device: Device) {}

  for(target: Target, shape: TargetShape): Companions {
    const made = this.#byTarget.get(target)?.shape;
    const fits = made?.width === shape.width && made.height === shape.height &&
      made.format === shape.format && made.samples === shape.samples;
    if (!fits || this.#byTarget.size > 1) this.#dropOrphans();
    if (made && !fits) this.#drop(target);
    if (!fits) this.#byTarget.set(target, this.#create(shape));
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
    for (const handle of this.#byTarget.get(target)!.owned) this.device.release(handle);
    this.#byTarget.delete(target);
  }
}
