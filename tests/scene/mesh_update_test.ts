import { editClock } from "../../scene/edits.ts";
import {
  colorWidth,
  Mesh,
  meshEdits,
  type MeshOptions,
  type MeshRange,
  type MeshUpdate,
} from "../../scene/mesh.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

const floats = (...values: number[]) => Float32Array.from(values);

/** Vertex i is at (i, 2i, -i). */
const row = (count: number) =>
  Float32Array.from({ length: count * 3 }, (_, at) => Math.floor(at / 3) * [1, 2, -1][at % 3] || 0);

const sixVertices = (more: Partial<MeshOptions> = {}) =>
  new Mesh({ name: "sheet", positions: row(6), ...more });

const HALVES = [{ start: 0, count: 3 }, { start: 3, count: 3 }];

/** The edits that an update records. */
function edit(mesh: Mesh, data: MeshUpdate, range?: MeshRange) {
  const before = editClock();
  mesh.update(data, range);
  return meshEdits.since(mesh, before)!.map(({ array, start, end }) => `${array} ${start}-${end}`);
}

Deno.test("an array changed in place is kept, measured again and the only edit", () => {
  const positions = row(6);
  const mesh = sixVertices({ positions, normals: row(6) });
  const { indices } = mesh;
  positions.set([1, 1, 1], 15);
  assert.deepEqual(edit(mesh, { positions }), ["positions 0-6"]);
  assert.equal(mesh.positions, positions);
  assert.equal(mesh.indices, indices);
  assert.deepEqual(mesh.bounds, { min: [0, 0, -4], max: [4, 8, 1] });
});

Deno.test("the box leaves out vertices that the indices have stopped using", () => {
  const indices = Uint16Array.of(0, 1, 2, 3, 4, 0);
  const changes: [MeshUpdate, MeshRange?][] = [
    [{ indices }],
    [{ indices }, { firstIndex: 0 }],
    [{ submeshes: [HALVES[0]] }],
  ];
  for (const change of changes) {
    const mesh = sixVertices();
    mesh.update({ positions: row(6) });
    mesh.update(...change);
    mesh.update({ positions: row(6) });
    assert.deepEqual(mesh.bounds, new Mesh({ ...mesh }).bounds);
    assert.ok(mesh.bounds.max[0] < 5);
  }
});

Deno.test("each attribute is an edit of its own", () => {
  const uv = () => new Float32Array(12);
  const [first, second] = [uv(), uv()];
  const more = { normals: row(6), tangents: new Float32Array(24), colors: row(6) };
  const mesh = sixVertices({ ...more, uvs: [first, uv()] });
  assert.deepEqual(edit(mesh, { ...more, uvs: [undefined, second] }), [
    "normals 0-6",
    "tangents 0-6",
    "colors 0-6",
    "uv1 0-6",
  ]);
  assert.ok(mesh.uvs[0] === first && mesh.uvs[1] === second);
  assert.deepEqual(edit(mesh, {}), []);
});

Deno.test("a mesh without indices shrinks to nothing and grows past 16 bits", () => {
  const mesh = sixVertices({ colors: new Float32Array(24) });
  const resize = (count: number) =>
    edit(mesh, { positions: row(count), colors: new Float32Array(count * 4) }).slice(2);
  assert.deepEqual(resize(0), ["indices 0-0", "submeshes 0-1"]);
  assert.deepEqual([mesh.vertexCount, mesh.submeshes[0].count, colorWidth(mesh)], [0, 0, 4]);
  assert.deepEqual(mesh.bounds, { min: [0, 0, 0], max: [0, 0, 0] });
  resize(3);
  assert.deepEqual(resize(6), ["indices 3-6", "submeshes 0-1"]);
  assert.deepEqual(mesh.indices, Uint16Array.of(0, 1, 2, 3, 4, 5));
  assert.deepEqual(resize(66_000), ["indices 0-66000", "submeshes 0-1"]);
  assert.equal(mesh.indices.at(-1), 65_999);
  assert.equal(mesh.bounds.max[0], 65_999);
});

Deno.test("indices that were given stay when the vertices grow", () => {
  for (const range of [undefined, { firstIndex: 0 }]) {
    const mesh = sixVertices();
    mesh.update({ indices: Uint32Array.of(5, 4, 3, 2, 1, 0) }, range);
    assert.deepEqual(edit(mesh, { positions: row(9) }), ["positions 0-9"]);
    assert.deepEqual([...mesh.indices], [5, 4, 3, 2, 1, 0]);
  }
});

Deno.test("submeshes choose what is drawn, and an empty one adds nothing to the box", () => {
  const mesh = sixVertices({ submeshes: HALVES });
  const submeshes = [{ start: 0, count: 0 }, HALVES[1]];
  assert.deepEqual(edit(mesh, { submeshes }), ["submeshes 0-2"]);
  assert.deepEqual(mesh.bounds, { min: [3, 6, -5], max: [5, 10, -3] });

  const part = sixVertices({ submeshes: [HALVES[0]] });
  part.update({ positions: row(9) });
  assert.equal(part.submeshes[0].count, 3);
});

Deno.test("a range is written to one copy, never to an array that others have", () => {
  const positions = row(6);
  const indices = Uint16Array.of(0, 1, 2, 3, 4, 5);
  const mesh = sixVertices({ positions, indices });
  const data = { positions: floats(9, 9, 9), indices: Uint16Array.of(0) };
  assert.deepEqual(edit(mesh, data, { firstVertex: 4, firstIndex: 5 }), [
    "positions 4-5",
    "indices 5-6",
  ]);
  assert.deepEqual([positions, indices[5]], [row(6), 5]);
  assert.deepEqual([mesh.positions[12], mesh.indices[5], mesh.bounds.max[2]], [9, 0, 9]);

  const copy = mesh.positions;
  mesh.update({ positions: floats(7, 7, 7) }, { firstVertex: 0 });
  assert.equal(mesh.positions, copy);

  const twin = new Mesh({ ...mesh });
  mesh.update({ positions: floats(8, 8, 8) }, { firstVertex: 0 });
  assert.deepEqual([twin.positions[0], mesh.positions[0]], [7, 8]);

  twin.update({ positions: mesh.positions });
  mesh.update({ positions: floats(6, 6, 6) }, { firstVertex: 0 });
  assert.deepEqual([twin.positions[0], mesh.positions[0]], [8, 6]);
});

Deno.test("a part of the mesh's own array, changed in place, is not copied", () => {
  const positions = row(6);
  const mesh = sixVertices({ positions });
  positions[7] = 50;
  const edits = edit(mesh, { positions: positions.subarray(6, 12) }, { firstVertex: 2 });
  assert.deepEqual([edits, mesh.bounds.max[1]], [["positions 2-4"], 50]);
  assert.equal(mesh.positions, positions);
});

Deno.test("a range of indices that needs 32 bits widens them all", () => {
  const mesh = new Mesh({ positions: row(70_000), indices: Uint16Array.of(0, 1, 2) });
  const edits = edit(mesh, { indices: Uint32Array.of(69_999) }, { firstIndex: 1 });
  assert.deepEqual([edits, mesh.indices], [["indices 0-3"], Uint32Array.of(0, 69_999, 2)]);
});

Deno.test("a refused update names the cause and changes nothing", () => {
  const normals = row(6).fill(1);
  const refusals: [data: unknown, range: unknown, message: RegExp][] = [
    [row(6), undefined, /as in update\(\{ positions \}\)/],
    [{ position: row(6) }, undefined, /"position" is no option/],
    [{ positions: [1, 2, 3] }, undefined, /positions must be a Float32Array/],
    [{ positions: floats(1, 2) }, undefined, /positions has 2 numbers/],
    [{ positions: row(9) }, undefined, /9 vertices, so give normals/],
    [{ positions: row(3), normals: row(3), colors: row(3) }, undefined, /index 3 is 3.*only 3/],
    [{ normals, colors: new Float32Array(24) }, undefined, /colors has 24 numbers, not 3 for/],
    [{ tangents: new Float32Array(24) }, undefined, /made without tangents/],
    [{ uvs: [new Float32Array(12)] }, undefined, /made without uvs\[0\]/],
    [{ uvs: new Float32Array(12) }, undefined, /write uvs: \[array\]/],
    [{ indices: [0, 1, 2] }, undefined, /Uint16Array or a Uint32Array/],
    [{ indices: Uint16Array.of(0, 1, 2) }, undefined, /takes 3 indices from 3, of 3/],
    [{ submeshes: [HALVES[0]] }, undefined, /give a list of 2/],
    [{ submeshes: [HALVES[0], { start: 3, count: 2 }] }, undefined, /whole triangles/],
    [{ normals }, 2, /write its range as/],
    [{ normals }, { start: 0 }, /"start" is no option/],
    [{ normals }, { firstIndex: 0 }, /firstVertex is undefined/],
    [{ normals }, { firstVertex: -1 }, /firstVertex is -1/],
    [{ normals }, { firstVertex: 1 }, /6 vertices from 1 go past the 6/],
    [
      { normals: floats(1, 1, 1), colors: floats(0, NaN, 0) },
      { firstVertex: 4 },
      /NaN at vertex 4/,
    ],
    [{ normals, indices: Uint16Array.of(6) }, { firstVertex: 0, firstIndex: 2 }, /index 2 is 6/],
    [{ submeshes: HALVES }, { firstIndex: 0 }, /submeshes have no range/],
  ];
  const indices = Uint16Array.of(0, 1, 2, 3, 4, 5);
  const mesh = sixVertices({ normals: row(6), colors: row(6), indices, submeshes: HALVES });
  // From here on its normals are a copy that a range is written straight to.
  mesh.update({ normals: floats(0, 0, 1) }, { firstVertex: 0 });
  const before = structuredClone({ ...mesh, time: editClock() });
  for (const [data, range, message] of refusals) {
    assert.throws(() => mesh.update(data as MeshUpdate, range as MeshRange), {
      name: "SceneError",
      message,
    });
    assert.deepEqual({ ...mesh, time: editClock() }, before);
  }
});

Deno.test("after any updates, the edits rebuild the mesh and its boxes hold what it draws", () => {
  const step = fc.record({
    kind: fc.constantFrom("resize", "vertices", "indices"),
    at: fc.nat(11),
    values: fc.array(fc.integer({ min: -99, max: 99 }), { maxLength: 12 }),
  });
  fc.assert(fc.property(fc.array(step), (steps) => {
    const mesh = sixVertices({ topology: "points", submeshes: HALVES });
    const uploaded = { positions: [...mesh.positions], indices: [...mesh.indices] };
    for (const { kind, at, values } of steps) {
      const time = editClock();
      const first = Math.min(at, mesh.vertexCount);
      const fitting = values.slice(0, mesh.vertexCount - first);
      const points = (list: number[]) => floats(...list.flatMap((x) => [x, x % 7, 50 - x]));
      if (kind === "resize") {
        const half = values.length >> 1;
        mesh.update({
          positions: points(values),
          indices: Uint16Array.from(values.keys()).reverse(),
          submeshes: [{ start: 0, count: half }, { start: half, count: values.length - half }],
        });
      } else if (kind === "vertices") {
        mesh.update({ positions: points(fitting) }, { firstVertex: first });
      } else {
        const indices = Uint32Array.from(fitting, (value) => Math.abs(value) % mesh.vertexCount);
        mesh.update({ indices }, { firstIndex: first });
      }

      for (const { array, start, end } of meshEdits.since(mesh, time)!) {
        if (array !== "positions" && array !== "indices") continue;
        const width = array === "positions" ? 3 : 1;
        uploaded[array].length = mesh[array].length;
        for (let i = start * width; i < end * width; i++) uploaded[array][i] = mesh[array][i];
      }
      assert.deepEqual(uploaded, { positions: [...mesh.positions], indices: [...mesh.indices] });
      for (const { start, count, bounds } of mesh.submeshes) {
        for (const vertex of mesh.indices.subarray(start, start + count)) {
          const point = mesh.positions.subarray(vertex * 3, vertex * 3 + 3);
          for (const { min, max } of [bounds, mesh.bounds]) {
            assert.ok(point.every((value, axis) => value >= min[axis] && value <= max[axis]));
          }
        }
      }
    }
  }));
});
