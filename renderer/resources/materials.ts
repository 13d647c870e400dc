import type { AlphaMode, Material, MaterialProgram, Texture } from "../../scene/mod.ts";
import { Counted, idOf } from "../counted.ts";
import type { GpuCache, Group, Slot } from "../gpu_cache.ts";
import { lower } from "../material/ir.ts";
import type { Records } from "../records.ts";
import type { Textures } from "./textures.ts";

/** What materials must share to be drawn together: everything but their parameters. */
export interface Style {
  readonly key: string;
  readonly program: MaterialProgram;
  readonly textures: readonly Texture[];
  readonly alphaMode: AlphaMode;
  readonly doubleSided: boolean;
}

interface ResidentMaterial {
  /** Where its parameters are in the heap. */
  readonly record: number;
  readonly style: Style;
}

/** The record and the bind group of each material in use. */
export class Materials {
  readonly #resident = new Counted<Material, ResidentMaterial>();
  readonly #styles = new Counted<string, Style>();
  readonly #unwritten = new Set<Material>();

  constructor(
    private readonly cache: GpuCache,
    private readonly records: Records,
    private readonly textures: Textures,
  ) {}

  /** Takes all of the materials, or none if the heap cannot hold them. */
  acquire(materials: readonly Material[]): ResidentMaterial[] {
    const taken: ResidentMaterial[] = [];
    try {
      for (const material of materials) {
        taken.push(this.#resident.acquire(material, () => this.#place(material)));
      }
      return taken;
    } catch (error) {
      this.release(materials.slice(0, taken.length));
      throw error;
    }
  }

  /** The caller has dropped its bundles that draw with the materials. */
  release(materials: readonly Material[]): void {
    for (const material of materials) this.#resident.release(material, (it) => this.#free(it));
  }

  /** Writes the records of new materials and of `edited` ones, or else of all. */
  write(edited: Iterable<Material> = this.#resident.keys()): void {
    for (const material of edited) this.#unwritten.add(material);
    if (this.#unwritten.size === 0) return;
    const placed = [...this.#unwritten].flatMap((material) => {
      const record = this.#resident.get(material)?.record;
      return record === undefined ? [] : [{ material, record }];
    }).sort((a, b) => a.record - b.record);
    this.#unwritten.clear();
    // A write costs as much as copying kilobytes, so neighbours go together.
    let run: number[] = [];
    placed.forEach(({ material, record }, index) => {
      const values = recordOf(material), end = record + values.length / 4;
      run.push(...values);
      if (placed[index + 1]?.record === end) return;
      this.records.heap.write("materials", end - run.length / 4, new Float32Array(run));
      run = [];
    });
  }

  group(style: Style): Group {
    return this.cache.group(style, ["vertex", "fragment"], () => [
      this.records.slot("materials"),
      ...style.textures.flatMap((texture): Slot[] => [
        [{ kind: "texture" }, { view: this.textures.view(texture) }],
        [{ kind: "sampler" }, { sampler: this.textures.sampler(texture.sampling) }],
      ]),
    ]);
  }

  #place(material: Material): ResidentMaterial {
    const record = this.records.allocate("materials", lower(material.program).record.vectors);
    this.#unwritten.add(material);
    return { record, style: this.#acquireStyle(material) };
  }

  #free({ record, style }: ResidentMaterial): void {
    this.records.heap.free("materials", record);
    this.#styles.release(style.key, () => {
      this.cache.dropGroup(style);
      for (const texture of style.textures) this.textures.release(texture);
    });
  }

  #acquireStyle({ program, textures, alphaMode, doubleSided }: Material): Style {
    const key = `${idOf(program)} ${textures.map(idOf)} ${alphaMode} ${doubleSided}`;
    return this.#styles.acquire(key, () => {
      for (const texture of textures) this.textures.acquire(texture);
      return { key, program, textures, alphaMode, doubleSided };
    });
  }
}

function recordOf(material: Material): Float32Array {
  const { offsets, alphaCutoff, vectors } = lower(material.program).record;
  const values = new Float32Array(vectors * 4);
  for (const [name, offset] of offsets) values.set(material.get(name), offset);
  values[alphaCutoff] = material.alphaCutoff;
  return values;
}
