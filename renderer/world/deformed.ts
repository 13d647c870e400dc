import type { Deformation } from "../../scene/animation/deformation.ts";
import type { Rig } from "../../scene/animation/rig.ts";
import type { Mesh } from "../../scene/mod.ts";
import { enlarged } from "../../scene/typed_arrays.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import { RigData } from "../resources/rig_data.ts";
import { DeformedCopies, type DeformedCopy } from "./deformed_copies.ts";

/** A world's skinned and morphed meshes that have left their default pose. */
export class DeformedMeshes {
  readonly all: Set<DeformedCopies> = new Set();
  /** For each slot that shows a copy, the float at which that copy starts in its buffer. */
  readonly starts: GrowingBuffer;
  /** A mesh has a buffer of copies for each rig, and more if the device cannot bind them as one. */
  readonly #byMesh = new Map<Mesh, DeformedCopies[]>();
  readonly #rigs = new Map<Rig, { readonly data: RigData; users: number }>();
  #starts = new Uint32Array(0);
  /** The slots whose starts the GPU lacks lie from the first up to the second. */
  #staleFrom = Infinity;
  #staleTo = 0;
  #isCommitted = true;

  constructor(private readonly scope: Scope) {
    this.starts = new GrowingBuffer(scope, "deformed objects", ["storage"]);
  }

  acquire(deformation: Deformation): DeformedCopy {
    const siblings = this.#byMesh.get(deformation.mesh) ?? [];
    const hasRoom = ({ rig, isFull }: DeformedCopies): boolean =>
      rig === deformation.rig && !isFull;
    const copy = siblings.find((copies) => copies.find(deformation))?.find(deformation) ??
      (siblings.find(hasRoom) ?? this.#create(deformation)).add(deformation);
    copy.users++;
    return copy;
  }

  release(copy: DeformedCopy): void {
    if (--copy.users > 0) return;
    const { copies } = copy;
    copies.remove(copy);
    if (!copies.isEmpty) return;
    copies.scope.dispose();
    this.all.delete(copies);
    const siblings = this.#byMesh.get(copies.mesh)!;
    siblings.splice(siblings.indexOf(copies), 1);
    if (siblings.length === 0) this.#byMesh.delete(copies.mesh);
    const shared = this.#rigs.get(copies.rig)!;
    if (--shared.users > 0) return;
    shared.data.buffer.release();
    this.#rigs.delete(copies.rig);
  }

  /** Has the object in a slot draw a copy. */
  place(slot: number, { copies, index }: DeformedCopy): void {
    if (slot >= this.#starts.length) this.#starts = enlarged(this.#starts, 2 * (slot + 1));
    this.#starts[slot] = index * copies.copyFloats;
    this.#staleFrom = Math.min(this.#staleFrom, slot);
    this.#staleTo = Math.max(this.#staleTo, slot + 1);
  }

  /** Makes room for the copies, and uploads what the deform pass needs. */
  sync(): void {
    const wasLost = !this.#isCommitted;
    this.#isCommitted = false;
    if (this.#staleTo > 0) {
      const isBlank = this.starts.reserve(this.#starts.byteLength);
      const from = isBlank ? 0 : this.#staleFrom;
      this.starts.write(this.#starts.subarray(from, isBlank ? undefined : this.#staleTo), from * 4);
      this.#staleFrom = Infinity;
      this.#staleTo = 0;
    }
    for (const copies of this.all) copies.sync(wasLost);
  }

  /** Notes that the work for the last `sync` has reached the GPU. */
  commit(): void {
    this.#isCommitted = true;
  }

  #create({ mesh, rig, deformer }: Deformation): DeformedCopies {
    const shared = this.#rigs.get(rig) ?? { data: new RigData(this.scope, rig), users: 0 };
    this.#rigs.set(rig, shared);
    shared.users++;
    const copies = new DeformedCopies(this.scope.branch(), mesh, deformer, shared.data);
    this.#byMesh.set(mesh, [...this.#byMesh.get(mesh) ?? [], copies]);
    this.all.add(copies);
    return copies;
  }
}
