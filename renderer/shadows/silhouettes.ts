/** What decides the shadow of each appearance, and whether any of that has changed. */

import { editClock, type EditLog } from "../../scene/edits.ts";
import { bufferEdits, GpuBuffer } from "../../scene/gpu_buffer.ts";
import { bindingsOf, type Material, materialEdits } from "../../scene/material/material.ts";
import type { Operation } from "../../scene/material/node.ts";
import { graphOf } from "../../scene/material/program.ts";
import { meshEdits } from "../../scene/mesh.ts";
import type { Appearance } from "../../scene/snapshot.ts";
import { imageEdits, imageOf, type Texture } from "../../scene/texture.ts";
import { length } from "../../scene/vector.ts";
import { onceFor } from "../gpu/once_for.ts";
import { dependencies, lower } from "../shading/ir.ts";
import { unionOf } from "./boxes.ts";

/** What has no bounds is taken to stay within this many times its mesh's radius, for fitting maps. */
const GUESSED_INSTANCE_REACH = 256;
const GUESSED_OFFSET_REACH = 4;
const BOX_INDICES = 36;

const EDIT_LOGS: readonly Pick<EditLog<object>, "editedAmong">[] = [
  meshEdits,
  materialEdits,
  imageEdits,
  bufferEdits,
];

/** What can change a shadow without any edit. */
export interface Triggers {
  readonly time: boolean;
  readonly camera: boolean;
  /** What the GPU may have written: the buffers of users' passes, and render textures' images. */
  readonly written: ReadonlySet<object>;
}

/** What a material's vertex offset and its holes depend on. */
interface Influences {
  /** The material itself, images and buffers. */
  readonly resources: readonly object[];
  readonly time: boolean;
  readonly camera: boolean;
}

const influencesOf = onceFor((material: Material): Influences => {
  const ir = lower(material.program);
  const roots = [
    ir.outputs.get("vertexOffset"),
    material.alphaMode === "opaque" ? undefined : ir.outputs.get("baseColor"),
    ...ir.layers.has("transmission")
      ? [ir.outputs.get("transmission"), ir.outputs.get("metallic")]
      : [],
    ...ir.discards ? ir.outputs.values() : [],
  ].filter((root) => root !== undefined);
  const instructions = dependencies(ir, roots).map((index) => ir.instructions[index]);
  const uses = (name: Operation): boolean =>
    instructions.some(({ operation }) => operation === name);
  const inputs: (Texture | GpuBuffer)[] = [
    ...instructions.filter(({ operation }) => operation === "sample")
      .map(({ immediates: [slot] }) => material.textures[slot]),
    ...uses("wgsl") ? bindingsOf(material).map(({ resource }) => resource) : [],
  ];
  return {
    resources: [
      ...uses("parameter") || material.alphaMode === "mask" ? [material] : [],
      ...inputs.map((it) => it instanceof GpuBuffer ? it : imageOf(it)),
    ],
    time: uses("time"),
    camera: uses("viewDirection"),
  };
});

/** An appearance, as far as shadows go. */
export class Silhouette {
  /** A box in its object's space around all that it draws. */
  readonly center: [number, number, number] = [0, 0, 0];
  readonly extent: [number, number, number] = [0, 0, 0];
  /** Whether that box is a guess. */
  isUnbounded = false;
  /** Whether it is as plain as a plane or a box, which cannot shadow itself. */
  isPlain = false;
  /** Whether its shadow differs from the last frame's. */
  hasChanged = false;
  users = 0;
  readonly canCast: boolean;
  readonly canReceive: boolean;
  readonly influences: readonly Influences[];
  /** Those whose edits change it. */
  readonly resources: readonly object[];
  /** The count of its instances, or the version of its pose. */
  #state: number | undefined;
  /** How far its materials may move a vertex. */
  readonly #offset: number;

  constructor(readonly appearance: Appearance) {
    const { mesh, materials, instances } = appearance;
    const programs = materials.map(({ program }) => lower(program));
    const casting = materials.filter((_, index) => !programs[index].catchesShadow);
    this.canCast = mesh.topology === "triangles" && casting.length > 0;
    this.canReceive = programs.some((ir) => ir.isLit || ir.catchesShadow);
    this.influences = casting.map(influencesOf);
    this.resources = [
      mesh,
      ...instances ? [instances.buffer] : [],
      ...this.influences.flatMap(({ resources }) => resources),
    ];
    this.#offset = Math.max(...materials.map(({ program }) => graphOf(program).maxVertexOffset));
    this.#state = stateOf(appearance);
    this.measure();
  }

  /** Whether its shadow can change without an edit, so that it must be checked in every frame. */
  get needsPolling(): boolean {
    return this.#state !== undefined ||
      this.influences.some(({ time, camera }) => time || camera);
  }

  isTriggered({ time, camera }: Triggers): boolean {
    const before = this.#state;
    this.#state = stateOf(this.appearance);
    if (before !== this.#state) return true;
    for (const it of this.influences) {
      if ((it.time && time) || (it.camera && camera)) return true;
    }
    return false;
  }

  /** For a deformation it makes no garbage, since a whole crowd changes in every frame. */
  measure(): void {
    const { center, extent } = this;
    const { mesh, instances, deformation } = this.appearance;
    const corners = deformation?.box ?? cornersOf(this.appearance);
    for (let axis = 0; axis < 3; axis++) {
      center[axis] = corners[axis] / 2 + corners[3 + axis] / 2;
      extent[axis] = corners[3 + axis] / 2 - corners[axis] / 2;
    }
    this.isPlain = !instances && !deformation && this.#offset === 0 &&
      (mesh.submeshes.reduce(addIndices, 0) <= BOX_INDICES || extent.includes(0));
    const isScattered = instances !== undefined && !instances.bounds;
    this.isUnbounded = isScattered || this.#offset === Infinity;
    const guessedReach = isScattered ? GUESSED_INSTANCE_REACH : GUESSED_OFFSET_REACH;
    const margin = this.isUnbounded ? length(extent) * guessedReach : this.#offset;
    for (let axis = 0; axis < 3; axis++) extent[axis] += margin;
  }
}

/** The least and then the greatest corner of what is not deformed. */
function cornersOf({ mesh, instances }: Appearance): Float64Array {
  const drawn = mesh.submeshes.filter(({ count }) => count > 0);
  const box = instances?.bounds ?? unionOf(drawn.map(({ bounds }) => bounds));
  return box ? Float64Array.of(...box.min, ...box.max) : new Float64Array(6);
}

function addIndices(sum: number, { count }: { readonly count: number }): number {
  return sum + count;
}

function stateOf({ instances, deformation }: Appearance): number | undefined {
  return instances?.count ?? deformation?.version;
}

/** The silhouettes of one scene. */
export class Silhouettes {
  readonly #byAppearance = new Map<Appearance, Silhouette>();
  readonly #dependants = new Map<object, Set<Silhouette>>();
  readonly #polled = new Set<Silhouette>();
  #changed: Silhouette[] = [];
  #editTime = editClock();

  acquire(appearance: Appearance): Silhouette {
    const silhouette = this.#byAppearance.get(appearance) ?? this.#create(appearance);
    silhouette.users++;
    return silhouette;
  }

  release(silhouette: Silhouette): void {
    if (--silhouette.users > 0) return;
    this.#byAppearance.delete(silhouette.appearance);
    this.#polled.delete(silhouette);
    for (const resource of silhouette.resources) {
      const dependants = this.#dependants.get(resource);
      dependants?.delete(silhouette);
      if (dependants?.size === 0) this.#dependants.delete(resource);
    }
  }

  /** Sets `hasChanged` of each, and says whether any has. */
  update(triggers: Triggers): boolean {
    for (const silhouette of this.#changed) silhouette.hasChanged = false;
    const edited = EDIT_LOGS.flatMap((log) => log.editedAmong(this.#dependants, this.#editTime));
    this.#editTime = editClock();
    this.#changed = [...edited, ...triggers.written]
      .flatMap((it) => [...this.#dependants.get(it) ?? []]);
    for (const it of this.#polled) if (it.isTriggered(triggers)) this.#changed.push(it);
    for (const silhouette of this.#changed) {
      silhouette.hasChanged = true;
      silhouette.measure();
    }
    return this.#changed.length > 0;
  }

  #create(appearance: Appearance): Silhouette {
    const silhouette = new Silhouette(appearance);
    this.#byAppearance.set(appearance, silhouette);
    if (silhouette.needsPolling) this.#polled.add(silhouette);
    for (const resource of silhouette.resources) {
      const dependants = this.#dependants.get(resource) ?? new Set();
      this.#dependants.set(resource, dependants.add(silhouette));
    }
    return silhouette;
  }
}
