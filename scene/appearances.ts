import { SceneError } from "./error.ts";
import { Material } from "./material/material.ts";
import { Mesh } from "./mesh.ts";
import type { Appearance } from "./snapshot.ts";

/** An appearance, counted by the objects that have it. */
export interface SharedAppearance extends Appearance {
  readonly key: number | string;
  users: number;
}

/** Interns appearances, so that a renderer works out how to draw each only once. */
export class Appearances {
  readonly #byMesh = new Map<Mesh, Map<number | string, SharedAppearance>>();
  readonly #materials = new Map<Material, { id: number; users: number }>();
  #nextMaterialId = 0;

  acquire(mesh: Mesh, materials: Material | readonly Material[]): SharedAppearance {
    const appearance = this.#byMesh.get(mesh)?.get(this.#key(materials)) ??
      this.#create(mesh, materials);
    appearance.users++;
    return appearance;
  }

  release(appearance: SharedAppearance): void {
    if (--appearance.users > 0) return;
    const siblings = this.#byMesh.get(appearance.mesh)!;
    siblings.delete(appearance.key);
    if (siblings.size === 0) this.#byMesh.delete(appearance.mesh);
    for (const material of appearance.materials) {
      if (--this.#materials.get(material)!.users === 0) this.#materials.delete(material);
    }
  }

  #key(materials: Material | readonly Material[]): number | string {
    if (!Array.isArray(materials)) return this.#materials.get(materials as Material)?.id ?? -1;
    return materials.map((material) => this.#key(material)).join();
  }

  #create(mesh: Mesh, given: Material | readonly Material[]): SharedAppearance {
    const materials = materialsFor(mesh, given);
    for (const material of materials) {
      const use = this.#materials.get(material) ?? { id: this.#nextMaterialId++, users: 0 };
      use.users++;
      this.#materials.set(material, use);
    }
    const appearance = { mesh, materials, key: this.#key(given), users: 0 };
    const siblings = this.#byMesh.get(mesh) ?? new Map();
    this.#byMesh.set(mesh, siblings.set(appearance.key, appearance));
    return appearance;
  }
}

/** One material for each submesh. */
export function materialsFor(mesh: Mesh, given: Material | readonly Material[]): Material[] {
  if (!(mesh instanceof Mesh)) {
    throw new SceneError("invalid-mesh", `Cannot draw ${mesh}: give a Mesh`);
  }
  const count = mesh.submeshes.length;
  const materials: Material[] = Array.isArray(given) ? [...given] : Array(count).fill(given);
  if (materials.length === count && materials.every((m) => m instanceof Material)) return materials;
  throw new SceneError(
    "invalid-material",
    `Cannot draw mesh "${mesh.name}": give one Material, or one for each of its ${count} submeshes`,
  );
}
