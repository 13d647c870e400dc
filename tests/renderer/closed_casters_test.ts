import { boxMesh, Mesh, planeMesh } from "../../scene/mod.ts";
import { isClosed } from "../../renderer/world/closed_meshes.ts";
import { assert } from "../support/assert.ts";
import { addFloor, MATTE, measureShadow, overhead, SUN } from "./shadow_scenes.ts";
import { darkScene, pixelTest } from "./stage.ts";

Deno.test("only the outside of a solid counts as closed", () => {
  const { positions, indices } = boxMesh();
  assert.ok(isClosed(boxMesh(), 0));
  assert.ok(!isClosed(planeMesh(), 0));
  assert.ok(!isClosed(new Mesh({ positions, indices: indices.slice(3) }), 0), "with a hole");
  assert.ok(!isClosed(new Mesh({ positions, indices: indices.toReversed() }), 0), "inside out");
});

pixelTest("many solids cast the shadow of one, also once their mesh is opened", async (stage) => {
  const shadowsOf = async (count: number) => {
    const scene = darkScene();
    const sun = scene.addLight({ ...SUN, shadows: false });
    addFloor(scene, 10);
    const lit = await stage.draw(scene, overhead(4, 1));
    sun.set({ shadows: true });
    // They are above the camera, which sees only the floor.
    const mesh = boxMesh();
    for (let i = 0; i < count; i++) scene.add(mesh, MATTE, { position: [-3, 3, 0] });
    const closed = measureShadow(await stage.draw(scene, overhead(4, 1)), lit).area;
    const isBottom = (_: number, at: number) => mesh.normals![3 * mesh.indices[at] + 1] < 0;
    mesh.update({ indices: mesh.indices.filter(isBottom) });
    return [closed, measureShadow(await stage.draw(scene, overhead(4, 1)), lit).area];
  };
  const squareMetre = (stage.edge / 4) ** 2;
  const [closed, opened] = await shadowsOf(300);
  assert.ok(Math.abs(closed / squareMetre - 2) < 0.1, `a cube's shadow is ${closed / squareMetre}`);
  assert.ok(Math.abs(opened / squareMetre - 1) < 0.1, `its bottom's is ${opened / squareMetre}`);
});
