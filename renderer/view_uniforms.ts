import type { BufferHandle } from "../rhi/mod.ts";
import type { Camera } from "../scene/mod.ts";
import type { Frustum } from "./frustum.ts";
import type { GpuCache, Slot } from "./gpu_cache.ts";

/** `View` of records.wgsl, padded to where a uniform binding may start. */
const VIEW_WORDS = 64;
/** `Lighting` of lights.wgsl. */
const LIGHTING_WORDS = 24;

/** A view's `View` and `Lighting` structs, in one buffer so that they cost one write. */
export class ViewUniforms {
  readonly viewSlot: Slot;
  readonly lightingSlot: Slot;
  readonly #words = new Uint32Array(VIEW_WORDS + LIGHTING_WORDS);
  readonly #floats = new Float32Array(this.#words.buffer);
  readonly #uploaded = new Uint32Array(this.#words.length);
  readonly #eye = new Float64Array(3);
  readonly #eyeWords = new Uint32Array(this.#eye.buffer);
  readonly #buffer: BufferHandle;
  readonly lighting = {
    words: this.#words.subarray(VIEW_WORDS),
    floats: this.#floats.subarray(VIEW_WORDS),
  };

  constructor(private readonly cache: GpuCache, label: string) {
    const size = this.#words.byteLength, offset = VIEW_WORDS * 4;
    const buffer = this.#buffer = cache.once(
      label,
      () => cache.device.createBuffer({ label, usage: ["uniform"], size }),
    );
    this.viewSlot = [{ kind: "uniform" }, { buffer, size: offset }];
    this.lightingSlot = [{ kind: "uniform" }, { buffer, offset, size: size - offset }];
  }

  setView(camera: Camera, frustum: Frustum): void {
    const floats = this.#floats;
    floats.set(frustum.matrix, 0);
    for (let axis = 0; axis < 3; axis++) {
      this.#eye[axis] = frustum.eye[axis];
      this.#words[16 + axis] = this.#eyeWords[2 * axis];
      this.#words[20 + axis] = this.#eyeWords[2 * axis + 1];
      floats[24 + axis] = frustum.forward[axis];
    }
    floats[19] = camera.exposure;
    floats[23] = Number(camera.toneMapping !== "none");
    floats[27] = Number(frustum.orthographic);
    floats.set(frustum.planes, 28);
  }

  /** Writes the buffer if anything differs, and says whether it did. */
  upload(): boolean {
    const words = this.#words;
    let same = 0;
    while (same < words.length && words[same] === this.#uploaded[same]) same++;
    if (same === words.length) return false;
    this.cache.device.writeBuffer(this.#buffer, 0, words);
    this.#uploaded.set(words);
    return true;
  }
}
