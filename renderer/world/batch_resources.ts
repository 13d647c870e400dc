import { BindGroup, type Binding, readable, uniform } from "../gpu/bind_group.ts";
import type { Scope } from "../gpu/scope.ts";
import { UniformBuffer } from "../gpu/uniform_buffer.ts";
import type { MeshBuffers, Meshes } from "../resources/meshes.ts";
import type { Resources } from "../resources/resources.ts";
import { MATERIAL_BINDINGS } from "../shading/shader.ts";
import { WIDE } from "../shading/structs.ts";
import { type Batch, isPooled, isWide, type MeshBatch, pixelSize } from "./batch.ts";
import type { DeformedMeshes } from "./deformed.ts";
import type { Materials } from "./materials.ts";

/** Group 1 of a batch that needs more in it than its material. */
interface OwnGroup {
  readonly scope: Scope;
  readonly group: BindGroup;
  readonly wideSettings: UniformBuffer | undefined;
}

/** Holds what batches draw with, and gives the buffers and the group 1 of each. */
export class BatchResources {
  readonly #ownGroups = new Map<Batch, OwnGroup>();

  constructor(
    private readonly scope: Scope,
    private readonly resources: Resources,
    private readonly materials: Materials,
    private readonly deformed: DeformedMeshes,
  ) {}

  acquire(batch: MeshBatch): void {
    this.#meshesFor(batch).acquire(batch.mesh);
    if (batch.instances) this.resources.buffers.acquire(batch.instances.buffer);
  }

  release(batch: MeshBatch): void {
    this.#meshesFor(batch).release(batch.mesh);
    if (batch.instances) this.resources.buffers.release(batch.instances.buffer);
    this.#ownGroups.get(batch)?.scope.dispose();
    this.#ownGroups.delete(batch);
  }

  buffersOf(batch: MeshBatch): MeshBuffers {
    return this.#meshesFor(batch).copyOf(batch.mesh);
  }

  groupOf(batch: Batch): BindGroup {
    const needsMore = batch.instances || batch.deformed || isWide(batch);
    if (isPooled(batch) || !needsMore) return batch.materialClass.group;
    if (!this.#ownGroups.has(batch)) {
      this.#ownGroups.set(batch, this.scope.attempt((scope) => this.#createGroup(batch, scope)));
    }
    return this.#ownGroups.get(batch)!.group;
  }

  /** Follows an edit to the batch's mesh. */
  refresh(batch: MeshBatch): void {
    const settings = this.#ownGroups.get(batch)?.wideSettings;
    if (settings) writeWideSettings(settings, batch);
  }

  #meshesFor(batch: MeshBatch): Meshes {
    return isWide(batch) ? this.resources.wideMeshes : this.resources.meshes;
  }

  #createGroup(batch: MeshBatch, scope: Scope): OwnGroup {
    const label = batch.mesh.name;
    const wideSettings = isWide(batch) ? new UniformBuffer(scope, label, [WIDE]) : undefined;
    if (wideSettings) writeWideSettings(wideSettings, batch);
    const group = new BindGroup(scope, label, ["vertex", "fragment"], () => {
      const bindings = this.materials.bindings(batch.materialClass.example);
      const add = (number: number, binding: Binding): void => {
        bindings[number] = { ...binding, stages: ["vertex"] };
      };
      if (batch.instances) {
        const buffer = this.resources.buffers.copyOf(batch.instances.buffer);
        add(MATERIAL_BINDINGS.instances, readable({ buffer }));
      }
      if (batch.deformed) {
        add(MATERIAL_BINDINGS.deformedVertices, readable(batch.deformed.vertices.whole));
        add(MATERIAL_BINDINGS.deformedStarts, readable(this.deformed.starts.whole));
      }
      if (wideSettings) {
        const { vertices, indices } = this.buffersOf(batch);
        add(MATERIAL_BINDINGS.wideVertices, readable({ buffer: vertices }));
        add(MATERIAL_BINDINGS.wideIndices, readable({ buffer: indices }));
        add(MATERIAL_BINDINGS.wideSettings, uniform(wideSettings.parts[0].range));
      }
      return bindings;
    });
    return { scope, group, wideSettings };
  }
}

function writeWideSettings(settings: UniformBuffer, batch: MeshBatch): void {
  const { integers, floats } = settings.parts[0];
  integers[WIDE.at.first_index] = batch.mesh.submeshes[batch.submesh].start;
  floats[WIDE.at.pixels] = pixelSize(batch);
  settings.upload();
}
