import { Scene } from "../../scene/mod.ts";
import { contentsOf } from "../../scene/snapshot.ts";
import { parse, type Source } from "../gltf/helpers.ts";

/** A new scene with one placement of a file. */
export async function placed(source: Source) {
  const model = await parse(source);
  const scene = new Scene();
  return { model, scene, figure: scene.addModel(model) };
}

/** The vertices of the object in a slot, in the world, as a renderer is told of them. */
export function verticesOf(scene: Scene, slot = 0) {
  const { appearances, pages: [{ positions, bases }] } = contentsOf(scene.snapshot());
  const { mesh, deformation } = appearances[slot]!;
  const local = deformation?.positions ?? mesh.positions;
  return Array.from(local, (_, at) => {
    const axis = at % 3;
    const along = (i: number) => bases[9 * slot + 3 * i + axis] * local[at - axis + i];
    return along(0) + along(1) + along(2) + positions[3 * slot + axis];
  });
}

/** The centre of the right square of a `pairFile`. */
export function rightOf(scene: Scene, slot = 0) {
  const vertices = verticesOf(scene, slot);
  return [0, 1, 2].map((axis) => (vertices[12 + axis] + vertices[18 + axis]) / 2);
}
