import { areSafeSquares, requireVector, SceneError } from "./error.ts";
import type { SceneNode } from "./node.ts";
import { StoredObject } from "./object.ts";
import type { ObjectPage } from "./object_page.ts";
import { rotationArguments } from "./setter_arguments.ts";
import { checkMatrix } from "./transform.ts";
import { type Linkable, TREE_NODE } from "./tree_links.ts";

/** Neighbours in the list that are flat objects in neighbouring rows of a page. */
interface Run {
  readonly page: ObjectPage<unknown>;
  readonly row: number;
  /** Its place in the list. */
  readonly first: number;
  count: number;
}

/** How to reach the nodes. It holds while each page has the `layoutVersion` that is noted here. */
interface Plan {
  readonly runs: readonly Run[];
  /** The places of the nodes that are in no run. */
  readonly others: readonly number[];
  readonly versions: readonly (readonly [ObjectPage<unknown>, number])[];
}

/**
 * A fixed list of nodes that are placed together, from one array. Each setter does what the single
 * setters would do in turn, except that a refused call changes nothing. It is quickest for objects
 * that have no parent or children, listed in the order in which they were added.
 *
 * ```ts
 * import { boxMesh, NodeList, Scene, standardMaterial } from "@gantry/gantry/scene";
 *
 * const scene = new Scene();
 * const mesh = boxMesh();
 * const material = standardMaterial();
 * const boxes = new NodeList(Array.from({ length: 2 }, () => scene.add(mesh, material)));
 * boxes.setPositions(Float64Array.of(-1, 0, -3, 1, 0, -3));
 * ```
 */
export class NodeList<Node extends SceneNode = SceneNode> {
  /** The nodes, in the order that the arrays follow. */
  readonly nodes: readonly Node[];
  #plan: Plan;

  /** Takes objects, groups, lights, cameras or placed models, of any scenes. */
  constructor(nodes: Iterable<Node>) {
    this.nodes = Object.freeze([...nodes]);
    this.#plan = planFor(this.nodes);
  }

  /** Sets every position, from three numbers a node. */
  setPositions(values: Float32Array | Float64Array): void {
    const { runs, others } = this.#prepare("positions", values, 3);
    checkVectors("position", values);
    for (const { page, row, first, count } of runs) page.setPositions(row, count, values, first);
    for (const index of others) {
      this.nodes[index].setPosition(
        values[index * 3],
        values[index * 3 + 1],
        values[index * 3 + 2],
      );
    }
  }

  /** Sets every rotation, from a quaternion's x, y, z and w for each node. */
  setRotations(values: Float32Array | Float64Array): void {
    const { runs, others } = this.#prepare("rotations", values, 4);
    const unitAt = (at: number): Float64Array =>
      rotationArguments(values[at], values[at + 1], values[at + 2], values[at + 3]);
    checkEach(this.nodes.length, (index) => unitAt(index * 4));
    for (const { page, row, first, count } of runs) {
      for (let i = 0; i < count; i++) page.setRotation(row + i, unitAt((first + i) * 4));
    }
    for (const index of others) {
      const at = index * 4;
      this.nodes[index].setRotation(values[at], values[at + 1], values[at + 2], values[at + 3]);
    }
  }

  /** Sets every scale, from three numbers a node. */
  setScales(values: Float32Array | Float64Array): void {
    this.#prepare("scales", values, 3);
    checkVectors("scale", values);
    const { nodes } = this;
    for (let index = 0, at = 0; index < nodes.length; index++, at += 3) {
      nodes[index].setScale(values[at], values[at + 1], values[at + 2]);
    }
  }

  /** Sets every whole transform, from 16 numbers a node in column-major order. */
  setMatrices(values: Float32Array | Float64Array): void {
    this.#prepare("matrices", values, 16);
    const matrixOf = (index: number): ArrayLike<number> =>
      values.subarray(index * 16, index * 16 + 16);
    checkEach(this.nodes.length, (index) => checkMatrix(matrixOf(index)));
    this.nodes.forEach((node, index) => node.setMatrix(matrixOf(index)));
  }

  #prepare(what: string, values: Float32Array | Float64Array, width: number): Plan {
    const { nodes } = this;
    const isTyped = values instanceof Float32Array || values instanceof Float64Array;
    if (!isTyped || values.length !== nodes.length * width) {
      throw new SceneError(
        "invalid-value",
        `Cannot set the ${what} of ${nodes.length} nodes: give a Float32Array or Float64Array ` +
          `of ${nodes.length * width} numbers${isTyped ? `, not ${values.length}` : ""}`,
      );
    }
    const isStale = this.#plan.versions.some(([page, version]) => page.layoutVersion !== version);
    if (isStale) this.#plan = planFor(nodes);
    for (const index of this.#plan.others) {
      const node = nodes[index] as unknown as Linkable;
      if (node instanceof StoredObject) node.requirePresent();
      else node[TREE_NODE]().requirePresent();
    }
    return this.#plan;
  }
}

function planFor(nodes: readonly SceneNode[]): Plan {
  const runs: Run[] = [];
  const others: number[] = [];
  const pages = new Set<ObjectPage<unknown>>();
  checkEach(nodes.length, (index) => {
    const node = nodes[index];
    if (!(TREE_NODE in Object(node))) {
      throw new SceneError("invalid-value", `Cannot list ${node}: give a node of a scene`);
    }
    const place = node instanceof StoredObject ? node.flatPlace() : undefined;
    if (!place) {
      others.push(index);
      return;
    }
    const run = runs.at(-1);
    const follows = run?.page === place.page && run.row + run.count === place.row &&
      run.first + run.count === index;
    if (follows) run.count++;
    else runs.push({ page: place.page, row: place.row, first: index, count: 1 });
    pages.add(place.page);
  });
  return { runs, others, versions: [...pages].map((page) => [page, page.layoutVersion]) };
}

function checkVectors(what: string, values: Float32Array | Float64Array): void {
  // Three sums, so that no addition waits for the one before it.
  let x = 0;
  let y = 0;
  let z = 0;
  for (let at = 0; at < values.length; at += 3) {
    x += values[at] * values[at];
    y += values[at + 1] * values[at + 1];
    z += values[at + 2] * values[at + 2];
  }
  if (!areSafeSquares(x + y + z)) checkEachVector(what, values);
}

function checkEachVector(what: string, values: Float32Array | Float64Array): void {
  checkEach(values.length / 3, (index) => {
    requireVector(`a ${what}`, values[index * 3], values[index * 3 + 1], values[index * 3 + 2]);
  });
}

/** Runs a single node's check on each, and adds to its refusal which one failed. */
function checkEach(count: number, check: (index: number) => void): void {
  let index = 0;
  try {
    for (; index < count; index++) check(index);
  } catch (error) {
    if (!(error instanceof SceneError)) throw error;
    throw new SceneError(error.code, `${error.message} (node ${index} of the list)`);
  }
}
