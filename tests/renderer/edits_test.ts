import { Mesh, planeMesh, type SceneObject, unlitMaterial } from "../../scene/mod.ts";
import { assertPixel } from "../support/image.ts";
import { fc } from "../support/property.ts";
import { BACKGROUND, darkScene, flatCamera, level, pixelTest } from "./stage.ts";

// Each object has a cell of two by two pixels, and stands in its upper or lower row.
const CELLS = 32;
const EDGE = 2 * CELLS;
const KINDS = [
  "add",
  "remove",
  "move",
  "toggle",
  "mirror",
  "paint",
  "tint",
  "evict",
  "skip",
] as const;

const edit = fc.record({
  kind: fc.constantFrom("add", "add", ...KINDS),
  first: fc.nat(CELLS * CELLS - 1),
  count: fc.constantFrom(1, 3, 40, 700),
  choice: fc.nat(1000),
});

function halves() {
  const positions = [-1, 0, 1].flatMap((x) => [x, 0.5, 0, x, -0.5, 0]);
  return new Mesh({
    positions: new Float32Array(positions),
    indices: new Uint32Array([0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5]),
    submeshes: [{ start: 0, count: 6 }, { start: 6, count: 6 }],
  });
}

pixelTest("after any edits, every frame shows exactly the scene", async (stage) => {
  const meshes = [planeMesh(2, 1), planeMesh(2, 1), halves()];
  const frames = fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 8, maxLength: 14 });
  const property = fc.asyncProperty(frames, async (frames) => {
    const scene = darkScene();
    const materials = (["opaque", "opaque", "opaque", "mask", "blend"] as const)
      .map((alphaMode, index) => unlitMaterial({ alphaMode, baseColor: [1, index / 4, 0] }));
    const paint = (mesh: Mesh, choice: number) =>
      mesh.submeshes.map((_, submesh) => materials[(choice + submesh) % materials.length]);
    const objects = new Map<number, SceneObject>();
    const put = (cell: number, row: number) =>
      objects.get(cell)?.setPosition(
        cell % CELLS * 2 + 1 - CELLS,
        CELLS - Math.floor(cell / CELLS) * 2 - row - 0.5,
        0,
      );

    for (const edits of frames) {
      for (const { kind, first, count, choice } of edits) {
        if (kind === "tint") materials[choice % 5].set("baseColor", [choice / 1000, 1, 0.5]);
        if (kind === "evict") stage.renderer.evict(meshes[choice % 3]);
        if (kind === "skip") scene.snapshot();
        for (let nth = 0; nth < count; nth++) {
          const cell = (first + nth * 7) % CELLS ** 2;
          const object = objects.get(cell);
          if (kind === "add" || kind === "remove") object?.remove();
          if (kind === "remove") objects.delete(cell);
          if (kind === "add") {
            const mesh = meshes[(choice + nth % 2) % 3];
            objects.set(cell, scene.add(mesh, paint(mesh, choice + nth % 3)));
          }
          if (kind === "add" || kind === "move") put(cell, (choice + nth) % 2);
          if (kind === "toggle" && object) object.visible = !object.visible;
          if (kind === "mirror") object?.setScale(-object.scale[0], 1, 1);
          if (kind === "paint") object?.setMaterial(paint(object.mesh, choice));
        }
      }
      const expected = Array(EDGE * EDGE).fill(BACKGROUND);
      for (const { visible, position: [x, y], scale, materials } of objects.values()) {
        for (const side of visible ? [0, 1] : []) {
          const material = materials.at(side === (scale[0] > 0 ? 0 : 1) ? 0 : -1)!;
          const pixel = (CELLS - y - 0.5) * EDGE + x + CELLS - 1 + side;
          expected[pixel] = material.get("baseColor").slice(0, 3).map(level);
        }
      }
      const image = await stage.draw(scene, flatCamera(EDGE));
      expected.forEach((color, at) =>
        assertPixel(image, at % EDGE, Math.floor(at / EDGE), color, 1)
      );
    }
  });
  await fc.assert(property, { numRuns: 15 });
}, EDGE);

pixelTest("the last of a hundred thousand objects is drawn where it stands", async (stage) => {
  const scene = darkScene();
  const mesh = planeMesh();
  const material = unlitMaterial();
  const objects = Array.from(
    { length: 100_000 },
    () => scene.add(mesh, material, { position: [1000, 0, 0] }),
  );
  await stage.draw(scene, flatCamera(EDGE));
  const shown = [0, 255, 256, 65_535, 65_536, 99_999];
  shown.forEach((index, column) => objects[index].setPosition(column + 0.5, -0.5, 0));
  const image = await stage.draw(scene, flatCamera(EDGE));
  shown.forEach((_, column) => assertPixel(image, CELLS + column, CELLS, [255, 255, 255]));
  assertPixel(image, CELLS + shown.length, CELLS, BACKGROUND);

  // So few remain that their batch is laid out afresh, beside batches in a second bundle.
  objects.forEach((object, index) => shown.includes(index) || object.remove());
  for (let i = 0; i < 300; i++) scene.add(planeMesh(), material, { position: [i - 279.5, 0.5, 0] });
  const after = await stage.draw(scene, flatCamera(EDGE));
  shown.forEach((_, column) => assertPixel(after, CELLS + column, CELLS, [255, 255, 255]));
  for (let x = 0; x < EDGE; x++) {
    assertPixel(after, x, CELLS - 1, x < CELLS + 20 ? [255, 255, 255] : BACKGROUND);
  }
}, EDGE);
