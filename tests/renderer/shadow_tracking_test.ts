/** What is followed from frame to frame must equal what is worked out afresh. */

import { Casters } from "../../renderer/shadows/casters.ts";
import { Frustum } from "../../renderer/world/frustum.ts";
import { boxMesh, planeMesh, Scene, type SceneObject, unlitMaterial } from "../../scene/mod.ts";
import { contentsOf } from "../../scene/snapshot.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";
import { MATTE, overhead } from "./shadow_scenes.ts";

const STILL = { time: false, camera: false, written: new Set<never>() };
const MESHES = [boxMesh(), planeMesh(), boxMesh(2, 1, 3)];
const MATERIALS = [MATTE, unlitMaterial()];

const EDITS: ((object: SceneObject, value: number) => void)[] = [
  (object, value) => object.setPosition(value, 0, 0),
  (object, value) => object.setPosition(0, value / 7, -value),
  // No two objects are as large, so there is one right choice of the floor.
  (object, value) => object.setScale(Math.abs(value) + 1 + Number(object.name) / 1000),
  (object) => object.visible = !object.visible,
  (object) => object.castsShadow = !object.castsShadow,
  (object) => object.receivesShadow = !object.receivesShadow,
  (object, value) => object.setMesh(MESHES.at(value % 3)!, MATERIALS.at(value % 2)!),
];

Deno.test("the extent of a scene's shadows and their changes survive any edits", () => {
  const edit = fc.tuple(fc.nat(EDITS.length - 1), fc.nat(39), fc.integer({ min: -30, max: 30 }));
  const frames = fc.array(fc.array(edit, { maxLength: 60, size: "medium" }), { maxLength: 12 });
  const everywhere = new Frustum();
  everywhere.update(overhead(1e4, 1e3), 1, true);
  const property = fc.property(fc.integer({ min: 2, max: 40 }), frames, (count, frames) => {
    const scene = new Scene();
    const objects = Array.from(
      { length: count },
      (_, index) =>
        scene.add(MESHES[index % 3], MATTE, {
          name: `${index}`,
          scale: 1 + index / 1000,
          position: [index, 0, 0],
        }),
    );
    const casting = () =>
      JSON.stringify(
        objects.filter((it) => it.visible && it.castsShadow)
          .map((it) => [it.name, it.matrix, MESHES.indexOf(it.mesh)]),
      );
    const followed = new Casters();
    followed.update(contentsOf(scene.snapshot()), STILL);
    for (const edits of frames) {
      const before = casting();
      for (const [kind, index, value] of edits) EDITS[kind](objects[index % count], value);
      const contents = contentsOf(scene.snapshot());
      const fresh = new Casters();
      for (const casters of [followed, fresh]) casters.update(contents, STILL);
      assert.deepEqual(followed.extent, fresh.extent);
      if (casting() !== before) assert.ok(followed.haveChangedIn(everywhere));
      if (edits.length === 0) assert.ok(!followed.haveChangedIn(everywhere));
    }
  });
  fc.assert(property, { numRuns: 150 });
});
