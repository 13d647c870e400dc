import type { ComputePass } from "../../rhi/mod.ts";
import { slotTransform } from "../../scene/object_store.ts";
import { POSITION_LENGTH, type SceneContents, SHAPE_LENGTH } from "../../scene/snapshot.ts";
import { vectorAt } from "../../scene/typed_arrays.ts";
import type { GpuCache } from "../gpu_cache.ts";
import { GrowingBuffer } from "../growing_buffer.ts";
import { OBJECT_WORDS, type Records } from "../records.ts";
import code from "../shaders/scatter.wgsl" with { type: "text" };

/** An array of which the GPU has a copy, and what that copy lacks. */
export interface Outdated {
  readonly array: Float64Array | Float32Array | Uint32Array;
  /** Of one item. */
  readonly words: number;
  readonly count: number;
  /** The items that changed, or undefined for all. */
  readonly changed: Uint32Array | undefined;
}

export type ComputeStep = (pass: ComputePass) => void;

const WORKGROUP_SIZE = 256;
const DENSE = 0xffffffff;
const SECTION_WORDS = 3;
/** Up to this many changes, writing each record costs less than a dispatch. */
const FEW_CHANGES = 8;

/** Brings the GPU's object records and batch entries up to date, in proportion to what changed. */
export class Scatter {
  readonly #upload: GrowingBuffer;
  #staging = new Uint32Array(1024);

  constructor(
    private readonly cache: GpuCache,
    private readonly records: Records,
    private readonly entries: GrowingBuffer,
  ) {
    this.#upload = new GrowingBuffer(cache, "changed objects", ["storage"]);
  }

  /** Uploads the changes, and says how many invocations {@link step} must run to place them. */
  upload(
    scene: SceneContents,
    changes: { moved?: Uint32Array; reshaped?: Uint32Array },
    entries: Outdated,
  ): number {
    const count = scene.slotCount;
    const objects: Outdated[] = [
      { array: scene.positions, words: 2 * POSITION_LENGTH, count, changed: changes.moved },
      { array: scene.shapes, words: SHAPE_LENGTH, count, changed: changes.reshaped },
    ];
    if (staleCount(entries) > 0 || objects.some((array) => staleCount(array) > FEW_CHANGES)) {
      return this.#pack([...objects, entries]);
    }
    const slots = objects.flatMap(({ changed }) => [...changed ?? Array(count).keys()]);
    for (const slot of new Set(slots)) this.#writeRecord(scene, slot);
    return 0;
  }

  step(invocations: number): ComputeStep {
    const group = this.cache.group("scatter", ["compute"], () => [
      [{ kind: "read-only-storage" }, { buffer: this.#upload.handle }],
      this.records.slot("objects", "storage"),
      [{ kind: "storage" }, { buffer: this.entries.handle }],
    ]);
    const pipeline = this.cache.computePipeline("scatter", code, [group]);
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group.handle);
      pass.dispatch(Math.ceil(invocations / WORKGROUP_SIZE), 3);
    };
  }

  dispose(): void {
    this.#upload.dispose();
  }

  /** Scattered items are gathered into one write; a mostly stale array goes as it is, uncopied. */
  #pack(sections: Outdated[]): number {
    const headerWords = sections.length * SECTION_WORDS;
    let stagedWords = headerWords, denseWords = 0, invocations = 0;
    for (const section of sections) {
      if (!section.changed) denseWords += section.count * section.words;
      else stagedWords += staleCount(section) * (section.words + 1);
    }
    if (stagedWords > this.#staging.length) this.#staging = new Uint32Array(2 * stagedWords);
    this.#upload.reserve((stagedWords + denseWords) * 4);

    const staging = this.#staging, body = staging.subarray(headerWords);
    let staged = 0, dense = stagedWords - headerWords;
    sections.forEach((section, index) => {
      const { array, words, count, changed } = section;
      const source = new Uint32Array(array.buffer, array.byteOffset, count * words);
      if (!changed) {
        staging.set([count, DENSE, dense], index * SECTION_WORDS);
        this.#upload.write(source, (headerWords + dense) * 4);
        dense += source.length;
      } else {
        staging.set([changed.length, staged, staged + changed.length], index * SECTION_WORDS);
        staged = gather(source, words, changed, body, staged);
      }
      invocations = Math.max(invocations, staging[index * SECTION_WORDS]);
    });
    this.#upload.write(staging.subarray(0, stagedWords));
    return invocations;
  }

  #writeRecord(scene: SceneContents, slot: number): void {
    const { basis, position } = slotTransform(scene, slot);
    const record = new Uint32Array(OBJECT_WORDS), floats = new Float32Array(record.buffer);
    const halves = new Uint32Array(Float64Array.from(position).buffer);
    basis.forEach((column, axis) => {
      floats.set(column, 4 * axis);
      record[4 * axis + 3] = halves[2 * axis];
      record[12 + axis] = halves[2 * axis + 1];
    });
    const [x, y, z] = vectorAt(scene.shapes, slot * SHAPE_LENGTH + 4);
    floats[15] = (x * y * z < 0 ? -1 : 1) / Math.max(x * x + y * y + z * z, 1e-36);
    this.records.heap.write("objects", slot, record);
  }
}

function staleCount({ changed, count }: Outdated): number {
  return changed?.length ?? count;
}

/** Writes the list of items and then their words to `out`, and returns where they end. */
function gather(
  source: Uint32Array,
  words: number,
  items: Uint32Array,
  out: Uint32Array,
  start: number,
): number {
  out.set(items, start);
  let to = start + items.length;
  for (let i = 0; i < items.length; i++) {
    const from = items[i] * words;
    for (let word = 0; word < words; word++) out[to++] = source[from + word];
  }
  return to;
}
