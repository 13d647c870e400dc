import { bobHeights, heightAt, type Shape, type Stage } from "../stages/stage.ts";

/** A vertex is a position and a normal. */
export const VERTEX_LENGTH = 6;

/** Hears that `length` numbers of a mesh's vertices changed, from `start`. */
type OnChange = (mesh: number, start: number, length: number) => void;

interface MergedMesh {
  readonly surface: number;
  readonly vertices: Float32Array<ArrayBuffer>;
  readonly indices: Uint32Array<ArrayBuffer>;
}

/** A stage rewritten as one mesh for each surface, with the objects' places in the vertices. */
export class Merged {
  readonly meshes: MergedMesh[] = [];
  readonly #stage: Stage;
  /** For each object: its mesh, and where its vertices start there. */
  readonly #meshOf: Uint32Array;
  readonly #startOf: Uint32Array;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#meshOf = new Uint32Array(stage.count);
    this.#startOf = new Uint32Array(stage.count);
    const groups = Map.groupBy(stage.surfaceOf.keys(), (object) => stage.surfaceOf[object]);
    for (const [surface, objects] of groups) this.#merge(surface, objects);
  }

  /** Makes a frame's edits. A new mesh has as many vertices as the old, so it takes their place. */
  edit(seconds: number, onChange: OnChange): void {
    const stage = this.#stage;
    if (!stage.nextEdits) return;
    const { moved, replaced } = stage.nextEdits();
    const heights = bobHeights(seconds);
    const rewrite = (object: number, y: number): void =>
      onChange(this.#meshOf[object], this.#startOf[object], this.#write(object, y));
    for (const object of replaced) rewrite(object, stage.positions[object * 3 + 1]);
    for (const object of moved) rewrite(object, heightAt(stage, object, heights));
  }

  #merge(surface: number, objects: number[]): void {
    const total = (array: "positions" | "indices"): number =>
      objects.reduce((sum, object) => sum + this.#shape(object)[array].length, 0);
    const vertices = new Float32Array(total("positions") / 3 * VERTEX_LENGTH);
    const indices = new Uint32Array(total("indices"));
    const mesh = this.meshes.push({ surface, vertices, indices }) - 1;
    let start = 0;
    let nextIndex = 0;
    for (const object of objects) {
      this.#meshOf[object] = mesh;
      this.#startOf[object] = start;
      const own = this.#shape(object).indices;
      const firstVertex = start / VERTEX_LENGTH;
      for (let at = 0; at < own.length; at++) indices[nextIndex++] = firstVertex + own[at];
      start += this.#write(object, this.#stage.positions[object * 3 + 1]);
    }
  }

  /** Writes an object's vertices at a height, and returns how many numbers they are. */
  #write(object: number, y: number): number {
    const { positions, normals } = this.#shape(object);
    const { vertices } = this.meshes[this.#meshOf[object]];
    const x = this.#stage.positions[object * 3];
    const z = this.#stage.positions[object * 3 + 2];
    for (let from = 0, to = this.#startOf[object]; from < positions.length; from += 3) {
      vertices[to++] = positions[from] + x;
      vertices[to++] = positions[from + 1] + y;
      vertices[to++] = positions[from + 2] + z;
      vertices[to++] = normals[from];
      vertices[to++] = normals[from + 1];
      vertices[to++] = normals[from + 2];
    }
    return positions.length / 3 * VERTEX_LENGTH;
  }

  #shape(object: number): Shape {
    return this.#stage.shapes[this.#stage.shapeOf[object]];
  }
}
