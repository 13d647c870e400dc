import { editClock } from "../../scene/edits.ts";
import { GpuBuffer } from "../../scene/gpu_buffer.ts";
import {
  bindingsOf,
  materialEdits,
  materialWarnings,
  type SuppliedBinding,
} from "../../scene/material/material.ts";
import { graphOf } from "../../scene/material/program.ts";
import type { Material, Texture } from "../../scene/mod.ts";
import { BindGroup, type Binding, readable, sampler, texture } from "../gpu/bind_group.ts";
import { KeyedMap } from "../gpu/keyed_map.ts";
import type { Scope } from "../gpu/scope.ts";
import type { Resources } from "../resources/resources.ts";
import { lower, type MaterialIr } from "../shading/ir.ts";
import { mayBeSolid, opacitySamples } from "../shading/opacity.ts";
import type { Records } from "./records.ts";

const STAGES = ["vertex", "fragment"] as const;

/** Materials that differ only in their parameters, and so can be drawn together. */
export interface MaterialClass {
  /** One of them, for the settings that they share. */
  readonly example: Material;
  readonly ir: MaterialIr;
  readonly maxVertexOffset: number;
  /** Its textures, with those of its own WGSL. */
  readonly textures: readonly Texture[];
  readonly buffers: readonly GpuBuffer[];
  /** Group 1. */
  readonly group: BindGroup;
  /** Group 3, if its own WGSL binds anything. */
  readonly userGroup: BindGroup | undefined;
  /** Those of its materials that are blended, but may have parts that nothing shows through. */
  readonly partlySolid: Set<Material>;
  users: number;
}

interface ResidentMaterial {
  /** Where its parameters are in the heap. */
  readonly record: number;
  readonly materialClass: MaterialClass;
  users: number;
}

/** The record and the class of each material that a world uses. */
export class Materials {
  readonly #residents = new Map<Material, ResidentMaterial>();
  readonly #classes = new KeyedMap<Material, MaterialClass>((material) => [
    material.alphaMode,
    material.doubleSided,
    material.lineWidth,
    material.pointSize,
    material.program,
    ...material.textures,
    ...bindingsOf(material).map(({ resource }) => resource),
  ]);
  readonly #unwritten = new Set<Material>();
  #version = editClock();

  constructor(
    private readonly scope: Scope,
    private readonly resources: Resources,
    private readonly records: Records,
  ) {}

  /** Takes all of the materials, or none if the heap cannot hold them. */
  acquire(materials: readonly Material[]): ResidentMaterial[] {
    const taken: ResidentMaterial[] = [];
    try {
      for (const material of materials) {
        const resident = this.#residents.get(material) ?? this.#place(material);
        resident.users++;
        taken.push(resident);
      }
      return taken;
    } catch (error) {
      this.release(materials.slice(0, taken.length));
      throw error;
    }
  }

  release(materials: readonly Material[]): void {
    for (const material of materials) {
      const resident = this.#residents.get(material)!;
      if (--resident.users > 0) continue;
      this.#residents.delete(material);
      this.#unwritten.delete(material);
      resident.materialClass.partlySolid.delete(material);
      this.records.heap.free("materials", resident.record);
      if (--resident.materialClass.users === 0) this.#dropClass(resident.materialClass);
    }
  }

  /** Writes the records of new and edited materials. */
  upload(): void {
    for (const material of materialEdits.editedAmong(this.#residents, this.#version)) {
      this.#unwritten.add(material);
    }
    this.#version = editClock();
    if (this.#unwritten.size === 0) return;
    const placed = [...this.#unwritten]
      .map((material) => ({ material, record: this.#residents.get(material)!.record }))
      .sort((a, b) => a.record - b.record);
    // A write costs as much as copying kilobytes, so neighbours go together.
    let run: number[] = [];
    placed.forEach(({ material, record }, index) => {
      const values = recordOf(material);
      if (material.alphaMode === "blend") this.#noteSolidity(material, values);
      const end = record + values.length / 4;
      run.push(...values);
      if (placed[index + 1]?.record === end) return;
      this.records.heap.write("materials", end - run.length / 4, new Float32Array(run));
      run = [];
    });
    this.#unwritten.clear();
  }

  /** What group 1 binds for every draw of a material's class. */
  bindings({ textures: sampled }: Material): Binding[] {
    const { textures } = this.resources;
    const pairOf = (
      it: Texture,
    ): Binding[] => [texture(textures.copyOf(it).view), sampler(textures.sampler(it))];
    return [readable(this.records.binding("materials")), ...sampled.flatMap(pairOf)];
  }

  #noteSolidity(material: Material, record: Float32Array): void {
    const { ir, partlySolid } = this.#residents.get(material)!.materialClass;
    if (mayBeSolid(ir, record)) partlySolid.add(material);
    else partlySolid.delete(material);
  }

  #place(material: Material): ResidentMaterial {
    const record = this.records.allocate("materials", lower(material.program).record.vectors);
    const materialClass = this.#classes.obtain(material, () => this.#createClass(material));
    materialClass.users++;
    const resident = { record, materialClass, users: 0 };
    this.#residents.set(material, resident);
    this.#unwritten.add(material);
    const warning = materialWarnings.get(material);
    materialWarnings.delete(material);
    if (warning) this.resources.settings.onWarning(warning);
    return resident;
  }

  #createClass(example: Material): MaterialClass {
    const { scope, resources } = this;
    const supplied = bindingsOf(example);
    const textures = [...example.textures];
    const buffers: GpuBuffer[] = [];
    for (const { resource } of supplied) {
      if (resource instanceof GpuBuffer) buffers.push(resource);
      else textures.push(resource);
    }
    const samples = example.alphaMode === "opaque" ? [] : opacitySamples(lower(example.program));
    textures.forEach((it, slot) => {
      resources.textures.acquire(it, samples.some(({ immediates }) => immediates[0] === slot));
    });
    for (const it of buffers) resources.buffers.acquire(it);
    const userBindings = (): Binding[] => this.#userBindings(supplied);
    return {
      example,
      ir: lower(example.program),
      maxVertexOffset: graphOf(example.program).maxVertexOffset,
      textures,
      buffers,
      group: new BindGroup(scope, "material", STAGES, () => this.bindings(example)),
      userGroup: supplied.length > 0
        ? new BindGroup(scope, example.name, STAGES, userBindings)
        : undefined,
      partlySolid: new Set(),
      users: 0,
    };
  }

  #dropClass({ example, group, userGroup, textures, buffers }: MaterialClass): void {
    this.#classes.delete(example);
    group.release();
    userGroup?.release();
    for (const it of textures) this.resources.textures.release(it);
    for (const it of buffers) this.resources.buffers.release(it);
  }

  #userBindings(supplied: readonly SuppliedBinding[]): Binding[] {
    const { buffers, textures } = this.resources;
    const bindings: Binding[] = [];
    for (const { number, kind, resource } of supplied) {
      if (resource instanceof GpuBuffer) {
        bindings[number] = { kind, resource: { buffer: buffers.copyOf(resource) } };
      } else if (kind === "sampler") bindings[number] = sampler(textures.sampler(resource));
      else bindings[number] = texture(textures.copyOf(resource).view);
    }
    return bindings;
  }
}

function recordOf(material: Material): Float32Array {
  const { offsets, alphaCutoff, vectors } = lower(material.program).record;
  const values = new Float32Array(vectors * 4);
  for (const [name, offset] of offsets) values.set(material.get(name), offset);
  values[alphaCutoff] = material.alphaCutoff;
  return values;
}
