import { MeshoptSimplifier } from "npm:meshoptimizer@1.3.0/simplifier";
import { simplify } from "../../renderer/detail/simplify.ts";
import { assert } from "../support/assert.ts";
import { ballData, seeded } from "./random_scenes.ts";

await MeshoptSimplifier.ready;

function levelsOf(positions: Float32Array, ...submeshes: Uint32Array[]) {
  return simplify(MeshoptSimplifier, { positions, attributes: [], submeshes, maxLevels: 7 });
}

Deno.test("a tile keeps every vertex of its edges, and submeshes still meet", () => {
  for (const cells of [16, 64]) {
    const row = cells + 1;
    const positions = Float32Array.from({ length: 3 * row * row }, (_, at) => {
      const [x, z] = [Math.floor(at / 3) % row, Math.floor(at / 3 / row)];
      return [x, Math.sin(x / 5) * Math.sin(z / 7), z][at % 3];
    });
    const halves = Object.groupBy(
      Array(cells * cells).keys(),
      (cell) => Number(cell % cells > cell / cells),
    );
    const submeshes = [halves[0]!, halves[1]!].map((half) =>
      Uint32Array.from(half.flatMap((cell) => {
        const first = cell + Math.floor(cell / cells);
        return [0, row, 1, 1, row, row + 1].map((step) => first + step);
      }))
    );
    const isOnEdge = (vertex: number) =>
      vertex % row % cells === 0 || Math.floor(vertex / row) % cells === 0;
    levelsOf(positions, ...submeshes).forEach((levels, nth) => {
      const kept = new Set(levels.at(-1)!.indices);
      const needed = submeshes[nth].filter((it) => isOnEdge(it) || submeshes[1 - nth].includes(it));
      assert.deepEqual([...needed].filter((vertex) => !kept.has(vertex)), []);
      assert.ok(levels.at(-1)!.indices.length < submeshes[nth].length / 2);
    });
  }
});

Deno.test("a mesh without shared vertices is simplified like one with them", () => {
  const { positions, indices } = ballData(40, 0.1);
  const loose = Float32Array.from(
    [...indices].flatMap((at) => [...positions.slice(3 * at, 3 * at + 3)]),
  );
  const [levels] = levelsOf(loose, indices.map((_, at) => at));
  assert.ok(levels.at(-1)!.indices.length < indices.length / 20);
});

Deno.test("a tree keeps its leaves, though each is smaller than the error", () => {
  const random = seeded(1);
  const leaves = Array.from({ length: 1000 }, () => [10 * random(), 10 * random(), 10 * random()]);
  // Without it, dropping the leaves would leave nothing, and no level is empty.
  const trunk = [5, 0, 5, 6, 0, 5, 5, 9, 5];
  const positions = Float32Array.from([
    ...trunk,
    ...leaves.flatMap(([x, y, z]) => [x, y, z, x + 0.1, y, z, x, y + 0.1, z]),
  ]);
  const [levels] = levelsOf(positions, Uint32Array.from({ length: 3003 }, (_, at) => at));
  assert.deepEqual(levels, []);
});
