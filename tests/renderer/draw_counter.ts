import type {
  BufferHandle,
  BundleHandle,
  Device,
  DrawRecorder,
  Encoder,
  RenderPass,
} from "../../rhi/mod.ts";

/** Both kinds of indirect draw begin with the count of vertices and the count of instances. */
const COUNTS_BYTES = 8;

type Draw = { vertices: number; instances: number } | { buffer: BufferHandle; offset: number };

/** `target` with some methods replaced. The rest stay bound to it, for its private fields. */
export function overriding<T extends object>(target: T, overrides: Partial<T>): T {
  return new Proxy(target, {
    get(_, key) {
      const value = Reflect.get(key in overrides ? overrides : target, key);
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

function noting(recorder: DrawRecorder, draws: Draw[]): Partial<DrawRecorder> {
  return {
    draw(vertices, instances = 1, ...rest) {
      recorder.draw(vertices, instances, ...rest);
      draws.push({ vertices, instances });
    },
    drawIndexed(vertices, instances = 1, ...rest) {
      recorder.drawIndexed(vertices, instances, ...rest);
      draws.push({ vertices, instances });
    },
    drawIndirect(buffer, offset) {
      recorder.drawIndirect(buffer, offset);
      draws.push({ buffer, offset });
    },
    drawIndexedIndirect(buffer, offset) {
      recorder.drawIndexedIndirect(buffer, offset);
      draws.push({ buffer, offset });
    },
  };
}

/**
 * Counts what the GPU is told to draw through `device`, in passes that have depth. It follows
 * bundles, and reads indirect arguments as they were at the end of their pass.
 */
export class DrawCounter {
  readonly device: Device;
  readonly #bundles = new Map<BundleHandle, Draw[]>();
  #draws: Draw[] = [];

  constructor(private readonly real: Device) {
    this.device = overriding(real, {
      createBuffer: (descriptor) => {
        const usage = new Set(descriptor.usage);
        if (usage.has("indirect")) usage.add("copy-src");
        return real.createBuffer({ ...descriptor, usage: [...usage] });
      },
      createBundle: (descriptor, record) => {
        const draws: Draw[] = [];
        const bundle = real.createBundle(
          descriptor,
          (recorder) => record(overriding(recorder, noting(recorder, draws))),
        );
        this.#bundles.set(bundle, draws);
        return bundle;
      },
      submit: (record) => real.submit((encoder) => record(this.#watch(encoder))),
    });
  }

  /** What was drawn since the last call. */
  async take() {
    const total = { instances: 0, triangles: 0 };
    // All at once, because each read waits some milliseconds for the runtime to poll the GPU.
    const reads = this.#draws.splice(0).map((it) => "buffer" in it ? this.#read(it.buffer) : it);
    for (const { vertices, instances } of await Promise.all(reads)) {
      total.instances += instances;
      total.triangles += instances * vertices / 3;
    }
    return total;
  }

  #watch(encoder: Encoder): Encoder {
    return overriding(encoder, {
      renderPass: (descriptor, record) => {
        const draws: Draw[] = [];
        encoder.renderPass(descriptor, (pass) =>
          record(overriding<RenderPass>(pass, {
            ...noting(pass, draws),
            drawBundle: (bundle) => {
              pass.drawBundle(bundle);
              draws.push(...this.#bundles.get(bundle)!);
            },
          })));
        if (descriptor.depth) this.#draws.push(...draws.map((draw) => this.#keep(encoder, draw)));
      },
    });
  }

  /** Copies indirect arguments aside, because the next view may overwrite them. */
  #keep(encoder: Encoder, draw: Draw): Draw {
    if (!("buffer" in draw)) return draw;
    const to = this.real.createBuffer({ usage: ["copy-dst"], size: COUNTS_BYTES });
    encoder.copyBuffer({ from: draw.buffer, fromOffset: draw.offset, to, size: COUNTS_BYTES });
    return { buffer: to, offset: 0 };
  }

  async #read(copy: BufferHandle) {
    const [vertices, instances] = new Uint32Array(
      (await this.real.readBuffer(copy)).slice().buffer,
    );
    this.real.release(copy);
    return { vertices, instances };
  }
}
