/** Finds what a ray hits first: through the tree of objects, and then each one's triangles. */

import { requireKnown, requireNumbers, requireRange, SceneError } from "../error.ts";
import type { SceneObject } from "../object.ts";
import type { ObjectStore } from "../object_store.ts";
import { MIRRORED, PAGE_MASK, type SceneContents } from "../snapshot.ts";
import { unitDirection } from "../transform.ts";
import { vectorAt } from "../typed_arrays.ts";
import {
  add,
  applyBasis,
  type Basis,
  cross,
  direction,
  dot,
  scale,
  subtract,
  type Vec3,
} from "../vector.ts";
import type { Ray } from "../view_space.ts";
import type { Interval } from "./boxes.ts";
import { type Crossing, ObjectRay } from "./object_ray.ts";
import { ObjectTree } from "./object_tree.ts";
import { triangleTreesOf } from "./triangle_trees.ts";

/** What a ray may hit. */
export interface RaycastOptions {
  /** The least distance in metres; 0 by default. */
  readonly near?: number;
  /** The greatest distance in metres; there is none by default. */
  readonly far?: number;
  /** Whether it also hits the backs of single-sided faces, which are not drawn. Default false. */
  readonly backFaces?: boolean;
  /** Called for objects near the ray. The ray passes through those for which it returns false. */
  readonly filter?: (object: SceneObject) => boolean;
}

/** Where a ray first meets a surface. */
export interface Hit {
  /** What was hit. Of a placed model, it is the part: one of the model's `objects`. */
  readonly object: SceneObject;
  /** Where, in the world. */
  readonly point: Vec3;
  /** The triangle's unit normal in the world, on the side that the ray came from. */
  readonly normal: Vec3;
  /** Metres from the ray's origin. */
  readonly distance: number;
  /** Which of the mesh's triangles: the position of its first index, divided by 3. */
  readonly triangle: number;
  /** Which submesh, and so which of the object's materials. */
  readonly submesh: number;
  /** The triangle's three vertices. */
  readonly vertices: readonly [number, number, number];
  /** How much of each vertex the point is, for mixing their UVs or colours. They add up to 1. */
  readonly weights: readonly [number, number, number];
}

const OPTIONS = ["near", "far", "backFaces", "filter"];

/** Casts rays into one scene. The scene makes it at its first ray. */
export class Raycaster {
  readonly #store: ObjectStore;
  readonly #objects: ObjectTree;

  constructor(store: ObjectStore, scene: SceneContents) {
    this.#store = store;
    this.#objects = new ObjectTree(scene);
  }

  cast(scene: SceneContents, given: Ray, options: RaycastOptions): Hit | undefined {
    const ray = checkedRay(given);
    checkRaycastOptions(options);
    const { near = 0, far = Infinity, backFaces = false, filter } = options;
    const interval = { near, far };
    let nearest: Hit | undefined;
    this.#objects.sync(scene);
    this.#objects.trace(ray, interval, (slot) => {
      if (filter && !filter(this.#store.handles[slot] as SceneObject)) return;
      nearest = this.#hitObject(slot, ray, interval, backFaces) ?? nearest;
    });
    return nearest;
  }

  /** Also shortens the interval to the hit. */
  #hitObject(slot: number, ray: Ray, interval: Interval, backFaces: boolean): Hit | undefined {
    const appearance = this.#store.appearances[slot];
    // A filter may have removed it.
    if (!appearance) return undefined;
    const page = this.#store.pageOf(slot);
    const row = slot & PAGE_MASK;
    const transform = page.transform(row);
    const objectRay = new ObjectRay(ray, transform, (page.flags[row] & MIRRORED) !== 0);
    const { mesh, positions, trees } = triangleTreesOf(appearance);
    const { indices, submeshes } = mesh;

    let nearest: Crossing & { submesh: number; at: number } | undefined;
    trees.forEach((tree, submesh) => {
      const hitsBack = backFaces || appearance.materials[submesh].doubleSided;
      tree.trace(objectRay.local, interval, (triangle) => {
        const at = submeshes[submesh].start + 3 * triangle;
        const crossing = objectRay.cross(positions, indices, at, interval, hitsBack);
        if (!crossing) return;
        nearest = { ...crossing, submesh, at };
        interval.far = crossing.distance;
      });
    });
    if (!nearest) return undefined;

    const { distance, weights, submesh, at } = nearest;
    const vertices = [indices[at], indices[at + 1], indices[at + 2]] as const;
    const corners = vertices.map((vertex) => vectorAt(positions, 3 * vertex));
    return {
      object: this.#store.handles[slot] as SceneObject,
      point: add(ray.origin, scale(ray.direction, distance)),
      normal: normalAgainst(ray, corners, transform.basis),
      distance,
      triangle: Math.floor(at / 3),
      submesh,
      vertices,
      weights,
    };
  }
}

function normalAgainst(ray: Ray, [a, b, c]: readonly Vec3[], basis: Basis): Vec3 {
  const normal = cross(applyBasis(basis, subtract(b, a)), applyBasis(basis, subtract(c, a)));
  const facing = direction(scale(normal, dot(normal, ray.direction) > 0 ? -1 : 1));
  // Adding zeros turns -0 into 0.
  return add(facing ?? scale(ray.direction, -1), [0, 0, 0]);
}

function checkedRay(ray: Ray): Ray {
  if (ray?.origin === undefined) {
    throw new SceneError("invalid-value", "Cannot cast that ray: give { origin, direction }");
  }
  requireNumbers("a ray's origin", ray.origin, 3);
  return { origin: ray.origin, direction: unitDirection("a ray's direction", ray.direction) };
}

export function checkRaycastOptions(options: RaycastOptions): void {
  requireKnown("a ray", options, OPTIONS);
  const { near = 0, far = Infinity, filter } = options;
  requireRange("a ray's near distance", near, 0, Infinity);
  requireRange("a ray's far distance", far, 0, Infinity);
  if (filter === undefined || typeof filter === "function") return;
  throw new SceneError("invalid-value", "Cannot filter a ray's objects: give a function");
}
