import {
  type Material,
  Mesh,
  NodeList,
  Scene,
  type SceneObject,
  standardMaterial,
  Texture,
} from "../../../scene/mod.ts";
import {
  bobHeights,
  copyOf,
  type Edits,
  heightAt,
  phaseOf,
  type Shape,
  type Stage,
  SUN,
  type Surface,
} from "../stages/stage.ts";

function meshOf({ positions, normals, uvs, indices }: Shape): Mesh {
  return new Mesh({ positions, normals, uvs: uvs && [uvs], indices });
}

function materialOf({ baseColor, metallic, roughness, opacity, image }: Surface): Material {
  return standardMaterial({
    baseColor: [...baseColor, opacity ?? 1],
    alphaMode: opacity === undefined ? "opaque" : "blend",
    metallic,
    roughness,
    baseColorTexture: image &&
      new Texture({ width: image.edge, height: image.edge, pixels: image.pixels }),
  });
}

/** A stage as a Gantry scene. */
export class GantryScene {
  readonly scene: Scene = new Scene();
  readonly #stage: Stage;
  readonly #meshes: Mesh[];
  readonly #materials: Material[];
  readonly #objects: SceneObject[];
  readonly #bulk: { list: NodeList; positions: Float64Array } | undefined;

  constructor(stage: Stage) {
    const { scene } = this;
    this.#stage = stage;
    this.#meshes = stage.shapes.map(meshOf);
    this.#materials = stage.surfaces.map(materialOf);
    this.#objects = Array.from({ length: stage.count }, (_, index) => this.#add(index));
    if (stage.inBulk) {
      const positions = new Float64Array(stage.positions);
      this.#bulk = { list: new NodeList(this.#objects), positions };
    }
    scene.environment = 0;
    scene.addLight({ type: "directional", ...SUN, shadows: stage.shadows !== undefined });
    for (const light of stage.pointLights ?? []) scene.addLight({ type: "point", ...light });
  }

  update(seconds: number): void {
    const stage = this.#stage;
    if (stage.inBulk) this.#bobInBulk(bobHeights(seconds));
    else if (stage.allMove) this.#bobAll(bobHeights(seconds));
    if (stage.nextEdits) this.#edit(stage.nextEdits(), bobHeights(seconds));
  }

  #add(index: number): SceneObject {
    const { shapeOf, surfaceOf, positions, headings } = this.#stage;
    const object = this.scene.add(this.#meshes[shapeOf[index]], this.#materials[surfaceOf[index]]);
    object.setPosition(positions[index * 3], positions[index * 3 + 1], positions[index * 3 + 2]);
    if (headings) {
      object.setRotation(0, Math.sin(headings[index] / 2), 0, Math.cos(headings[index] / 2));
    }
    return object;
  }

  #bobAll(heights: Float64Array): void {
    const objects = this.#objects;
    const { positions } = this.#stage;
    for (let index = 0, at = 0; index < objects.length; index++, at += 3) {
      const y = positions[at + 1] + heights[phaseOf(index)];
      objects[index].setPosition(positions[at], y, positions[at + 2]);
    }
  }

  #bobInBulk(heights: Float64Array): void {
    const { list, positions } = this.#bulk!;
    const { count, positions: atRest } = this.#stage;
    for (let index = 0, at = 1; index < count; index++, at += 3) {
      positions[at] = atRest[at] + heights[phaseOf(index)];
    }
    list.setPositions(positions);
  }

  #edit({ moved, replaced, withNewMeshes }: Edits, heights: Float64Array): void {
    const stage = this.#stage;
    const objects = this.#objects;
    const { positions, shapes, shapeOf } = stage;
    // All are removed before any is added. Otherwise each replacement would reuse its original's
    // slot, which is nearly free.
    for (const index of replaced) objects[index].remove();
    for (const index of replaced) {
      if (withNewMeshes) this.#meshes[shapeOf[index]] = meshOf(copyOf(shapes[shapeOf[index]]));
      objects[index] = this.#add(index);
    }
    for (const index of moved) {
      const y = heightAt(stage, index, heights);
      objects[index].setPosition(positions[index * 3], y, positions[index * 3 + 2]);
    }
  }
}
