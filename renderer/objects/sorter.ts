import type { BufferHandle } from "../../rhi/mod.ts";
import { boundsCenter, boundsExtent } from "../../scene/bounds.ts";
import { POSITION_LENGTH, type SceneContents, SHAPE_LENGTH } from "../../scene/snapshot.ts";
import { length } from "../../scene/vector.ts";
import type { Frustum } from "../frustum.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { GrowingBuffer } from "../growing_buffer.ts";
import { type Batch, type Batches, ENTRY_WORDS, VACANT } from "./batches.ts";
import { INSTANCE_WORDS } from "./culler.ts";

const NOTHING = new Uint32Array(0);

/** Neighbouring instances of one batch. */
interface Run {
  readonly batch: Batch;
  readonly first: number;
  count: number;
}

/**
 * Culls and orders one view's instances on the CPU: opaque ones as they come, then blended ones
 * from far to near.
 */
export class Sorter {
  runs: Run[] = [];
  readonly #buffer: GrowingBuffer;
  /** Of visible entries: their place among all entries, and their depth. */
  #entries = new Uint32Array(0);
  #depths = new Float64Array(0);
  #order = new Uint32Array(0);
  #instances = new Uint32Array(0);
  /** Takes turns with `#instances`, so that what was uploaded can be compared with. */
  #spare = new Uint32Array(0);
  #uploaded = NOTHING;
  #count = 0;

  constructor(cache: GpuCache, private readonly batches: Batches) {
    this.#buffer = new GrowingBuffer(cache, "sorted instances", ["vertex"]);
  }

  get instances(): BufferHandle {
    return this.#buffer.handle;
  }

  update(scene: SceneContents, frustum: Frustum, opaque: Batch[], blended: Batch[]): void {
    this.runs = [];
    if (opaque.length + blended.length === 0) return;
    this.#reserve([...opaque, ...blended].reduce((sum, { used }) => sum + used, 0));
    this.#count = 0;
    for (const batch of opaque) this.#collect(batch, scene, frustum);
    const firstBlended = this.#count;
    for (const batch of blended) this.#collect(batch, scene, frustum);
    const depths = this.#depths;
    this.#order.subarray(firstBlended, this.#count).sort((a, b) => depths[b] - depths[a] || a - b);
    this.#emit(scene, frustum);
  }

  dispose(): void {
    this.#buffer.dispose();
  }

  #reserve(count: number): void {
    if (count <= this.#order.length) return;
    this.#entries = new Uint32Array(2 * count);
    this.#depths = new Float64Array(2 * count);
    this.#order = new Uint32Array(2 * count);
    this.#instances = new Uint32Array(2 * count * INSTANCE_WORDS);
    this.#spare = new Uint32Array(this.#instances.length);
  }

  /** Tests a sphere around each entry. Written in scalars, so that it makes no garbage. */
  #collect(batch: Batch, { positions, shapes }: SceneContents, frustum: Frustum): void {
    const { entries } = this.batches, { eye, forward } = frustum;
    const { bounds } = batch.mesh.submeshes[batch.submesh];
    const [cx, cy, cz] = boundsCenter(bounds), radius = length(boundsExtent(bounds));
    for (let entry = batch.start; entry < batch.start + batch.used; entry++) {
      const slot = entries[entry * ENTRY_WORDS];
      if (slot === VACANT) continue;
      const p = slot * POSITION_LENGTH, s = slot * SHAPE_LENGTH;
      const qx = shapes[s], qy = shapes[s + 1], qz = shapes[s + 2], qw = shapes[s + 3];
      const sx = shapes[s + 4], sy = shapes[s + 5], sz = shapes[s + 6];
      const xy = shapes[s + 7], xz = shapes[s + 8], yz = shapes[s + 9];
      const vx = sx * cx + xy * cy + xz * cz, vy = sy * cy + yz * cz, vz = sz * cz;
      const tx = 2 * (qy * vz - qz * vy),
        ty = 2 * (qz * vx - qx * vz),
        tz = 2 * (qx * vy - qy * vx);
      const x = positions[p] - eye[0] + (vx + qw * tx + qy * tz - qz * ty);
      const y = positions[p + 1] - eye[1] + (vy + qw * ty + qz * tx - qx * tz);
      const z = positions[p + 2] - eye[2] + (vz + qw * tz + qx * ty - qy * tx);
      const stretch = Math.max(Math.abs(sx), Math.abs(sy), Math.abs(sz)) +
        Math.sqrt(xy * xy + xz * xz + yz * yz);
      if (!frustum.touches(x, y, z, radius * stretch)) continue;
      const index = this.#count++;
      this.#entries[index] = entry;
      this.#depths[index] = forward[0] * x + forward[1] * y + forward[2] * z;
      this.#order[index] = index;
    }
  }

  #emit({ positions }: SceneContents, { eye }: Frustum): void {
    const { entries, byId } = this.batches;
    const words = this.#instances.subarray(0, this.#count * INSTANCE_WORDS);
    const floats = new Float32Array(words.buffer);
    let run: Run | undefined;
    for (let index = 0; index < this.#count; index++) {
      const from = this.#entries[this.#order[index]] * ENTRY_WORDS, to = index * INSTANCE_WORDS;
      const slot = entries[from], batch = byId[entries[from + 2]]!;
      for (let axis = 0; axis < 3; axis++) {
        floats[to + axis] = positions[slot * POSITION_LENGTH + axis] - eye[axis];
      }
      words[to + 3] = slot;
      words[to + 4] = entries[from + 1];
      if (run?.batch !== batch) this.runs.push(run = { batch, first: index, count: 0 });
      run.count++;
    }
    if (words.every((word, at) => word === this.#uploaded[at])) return;
    this.#uploaded = NOTHING;
    this.#buffer.reserve(words.byteLength);
    this.#buffer.write(words);
    this.#uploaded = words;
    [this.#instances, this.#spare] = [this.#spare, this.#instances];
  }
}
