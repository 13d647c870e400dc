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
  readonly shape: string;
  readonly owned: AnyHandle[];
  readonly depth: TextureViewHandle;
  readonly multisampled: TextureViewHandle | undefined;
}

/** Each target's depth and multisampled colour, which its views use in turn. */
export class Attachments {
  readonly #byTarget = new Map<Target, Companions>();

  constructor(private readonly device: Device) {}

  for(target: Target, shape: TargetShape): Companions {
    const key = `${shape.width}x${shape.height} ${shape.format} ${shape.samples}`;
    for (const [other, { shape: made }] of this.#byTarget) {
      const gone = typeof other === "number" ? !this.device.isLive(other) : other.closed;
      if (gone || (other === target && made !== key)) this.#drop(other);
    }
    if (!this.#byTarget.has(target)) this.#byTarget.set(target, this.#create(key, shape));
    return this.#byTarget.get(target)!;
  }

  dispose(): void {
    for (const target of this.#byTarget.keys()) this.#drop(target);
  }

  #create(key: string, { width, height, format, samples }: TargetShape): Companions {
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
      return { shape: key, owned, multisampled, depth: attachment("depth", DEPTH_FORMAT) };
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
