import {
  type Bounds,
  boxMesh,
  Camera,
  Scene,
  type SceneObject,
  standardMaterial,
} from "../../scene/mod.ts";
import {
  bobHeights,
  BOX_SIZES,
  CubeGrid,
  FINISHES,
  FOV_Y,
  materialOf,
  meshOf,
  phaseOf,
  SUN,
} from "./cubes_layout.ts";
import type { Demo } from "./demo.ts";

/** The options of {@link cubesScene}. */
interface CubesOptions {
  /** How many objects there are. */
  readonly count: number;
  /** Whether every object bobs before a still camera, or the camera orbits still objects. */
  readonly moving: boolean;
}

/** Many separate boxes, from 16 meshes and 16 materials in every pairing. */
export function cubesScene({ count, moving }: CubesOptions): Demo {
  return new Cubes(new CubeGrid(count), moving);
}

/** The `cubes` scene, with its objects open to the benchmark. */
export class Cubes implements Demo {
  readonly scene: Scene = new Scene();
  readonly camera: Camera = new Camera({
    projection: { type: "perspective", fovY: FOV_Y, near: 0.1 },
  });
  readonly bounds: Bounds;
  readonly samples = 1;
  /** One for each place in the grid. */
  readonly objects: SceneObject[];
  readonly #grid: CubeGrid;
  readonly #moving: boolean;
  readonly #meshes = BOX_SIZES.map((size) => boxMesh(...size));
  readonly #materials = FINISHES.map((finish) => standardMaterial(finish));

  /** Fills the grid. */
  constructor(grid: CubeGrid, moving: boolean) {
    this.#grid = grid;
    this.#moving = moving;
    this.bounds = grid.bounds;
    this.scene.environment = 0;
    this.scene.addLight({ type: "directional", ...SUN });
    this.objects = Array.from({ length: grid.count }, (_, index) => this.add(index));
    this.#orbit(0);
  }

  /** Adds the object that belongs at a place in the grid. */
  add(index: number): SceneObject {
    const { positions } = this.#grid;
    const at = index * 3;
    const object = this.scene.add(this.#meshes[meshOf(index)], this.#materials[materialOf(index)]);
    object.setPosition(positions[at], positions[at + 1], positions[at + 2]);
    return object;
  }

  update(seconds: number): void {
    if (this.#moving) this.#bobAll(seconds);
    else this.#orbit(seconds);
  }

  #orbit(seconds: number): void {
    this.camera.position = this.#grid.eye(seconds);
    this.camera.lookAt([0, 0, 0]);
  }

  #bobAll(seconds: number): void {
    const { objects } = this;
    const { positions } = this.#grid;
    const heights = bobHeights(seconds);
    for (let index = 0, at = 0; index < objects.length; index++, at += 3) {
      const y = positions[at + 1] + heights[phaseOf(index)];
      objects[index].setPosition(positions[at], y, positions[at + 2]);
    }
  }
}
