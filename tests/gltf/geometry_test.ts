import { assert } from "../support/assert.ts";
import { BOX, boxFile, boxGlb, dracoBoxGlb, GltfBuilder, meshoptBoxFile } from "../support/gltf.ts";
import { systemTest } from "../support/needs.ts";
import { assertClose, materialOf, parse } from "./helpers.ts";

const UNIT_BOX = { min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5] };
const QUARTER_TURN_Z = [0, 0, Math.SQRT1_2, Math.SQRT1_2];

Deno.test("a box is the same as .glb, as embedded .gltf and with an external buffer", async () => {
  const file = boxFile();
  const unaligned = Uint8Array.of(0, ...boxGlb()).subarray(1);
  for (const bytes of [boxGlb(), unaligned, file.gltf(), file.gltf("box.bin")]) {
    const model = await parse(bytes, { "box.bin": file.binary() });
    assert.deepEqual(model.parts[0].mesh.positions, BOX.positions);
    assert.deepEqual(model.parts[0].mesh.indices, BOX.indices);
    assert.deepEqual([model.bounds, model.warnings, model.parts[0].name], [UNIT_BOX, [], "box"]);
  }
});

systemTest("Draco gives the box back", async () => {
  const model = await parse(await dracoBoxGlb());
  assert.deepEqual([model.bounds, model.parts[0].mesh.indices.length], [UNIT_BOX, 36]);
});

Deno.test("both meshopt extensions give the box back", async () => {
  for (const name of ["EXT_meshopt_compression", "KHR_meshopt_compression"]) {
    const file = await meshoptBoxFile(name);
    for (const bytes of [file.glb(), file.gltf()]) {
      const { parts, warnings } = await parse(bytes);
      assert.deepEqual([parts[0].mesh.positions, warnings], [BOX.positions, []]);
    }
  }
});

Deno.test("every primitive mode becomes the list that the specification gives", async () => {
  const lists = [
    ["points", [0, 1, 2, 3, 4]],
    ["lines", [0, 1, 2, 3]],
    ["lines", [0, 1, 1, 2, 2, 3, 3, 4, 4, 0]],
    ["lines", [0, 1, 1, 2, 2, 3, 3, 4]],
    ["triangles", [0, 1, 2]],
    ["triangles", [0, 1, 2, 1, 3, 2, 2, 3, 4]],
    ["triangles", [1, 2, 0, 2, 3, 0, 3, 4, 0]],
  ] as const;
  for (const [mode, [topology, list]] of lists.entries()) {
    for (const order of [undefined, Uint8Array.of(4, 3, 2, 1, 0)]) {
      const file = new GltfBuilder();
      const POSITION = file.accessor([0, 1, 2, 3, 4].flatMap((x) => [x, 0, 0]), 3);
      file.show({ mode, attributes: { POSITION }, indices: order && file.accessor(order, 1) });
      const { mesh } = (await parse(file)).parts[0];
      assert.equal(mesh.topology, topology);
      const drawn = Array.from(mesh.indices, (vertex) => mesh.positions[vertex * 3]);
      assert.deepEqual(drawn, list.map((at) => order?.[at] ?? at));
    }
  }
});

Deno.test("interleaved, quantised attributes are unpacked", async () => {
  const file = new GltfBuilder();
  const rows = Int16Array.of(32767, -32768, 0, 0, 0, -1, 0, 32767, 0, 0, -1, 0);
  const view = { bufferView: file.view(rows, { byteStride: 12 }), count: 2, normalized: true };
  file.extension("KHR_mesh_quantization", {}, true);
  const attributes = {
    POSITION: file.add("accessors", { ...view, componentType: 5122, type: "VEC3" }),
    TEXCOORD_1: file.add("accessors", {
      ...view,
      componentType: 5123,
      type: "VEC2",
      byteOffset: 8,
    }),
    COLOR_0: file.accessor(Uint8Array.of(255, 0, 51, 255, 0, 0, 0, 0), 4, { normalized: true }),
  };
  file.show({ mode: 1, attributes });
  const { mesh } = (await parse(file)).parts[0];
  assertClose(mesh.positions, [1, -1, 0, 0, 1, 0]);
  assertClose(mesh.uvs[0], [0, 0, 0, 0]);
  assertClose(mesh.uvs[1], [0, 1, 1, 0]);
  assertClose(mesh.colors, [1, 0, 0.2, 1, 0, 0, 0, 0]);
});

Deno.test("sparse values replace stored ones or zeros, whatever the accessor's offset", async () => {
  for (const stored of [true, false]) {
    const file = new GltfBuilder();
    const sparse = {
      count: 1,
      indices: { bufferView: file.view(Uint8Array.of(1)), componentType: 5121 },
      values: { bufferView: file.view(Float32Array.of(7, 8, 9)) },
    };
    const base = stored ? { byteOffset: 12 } : { bufferView: undefined };
    const POSITION = file.accessor([5, 5, 5, 1, 1, 1, 2, 2, 2], 3, { ...base, count: 2, sparse });
    file.show({ mode: 0, attributes: { POSITION } });
    const first = Number(stored);
    assertClose((await parse(file)).parts[0].mesh.positions, [first, first, first, 7, 8, 9]);
  }
});

Deno.test("primitives over one big vertex list take only their own vertices", async () => {
  const file = new GltfBuilder();
  const POSITION = file.accessor(Array.from({ length: 900 }, (_, i) => i), 3);
  for (let i = 0; i < 300; i += 3) {
    file.show({
      attributes: { POSITION },
      indices: file.accessor(Uint16Array.of(i + 2, i, i + 1), 1),
    });
  }
  const { parts } = await parse(file);
  assert.equal(parts.reduce((sum, { mesh }) => sum + mesh.vertexCount, 0), 300);
  const { indices, positions } = parts[10].mesh;
  assert.deepEqual(Array.from(indices, (vertex) => positions[vertex * 3]), [96, 90, 93]);
});

Deno.test("meshes and materials are shared wherever the file shares their data", async () => {
  const file = boxFile();
  const [primitive] = file.json.meshes[0].primitives;
  file.root({ mesh: 0 });
  file.show({ ...primitive, material: file.unlit() });
  const model = await parse(file);
  assert.equal(new Set(model.parts.map(({ mesh }) => mesh)).size, 1);
  assert.equal(materialOf(model, 0), materialOf(model, 1));
  assert.notEqual(materialOf(model, 0), materialOf(model, 2));
});

Deno.test("empty primitives are skipped, and unusable normals and UVs only warn", async () => {
  const file = new GltfBuilder();
  file.show({ attributes: {} });
  file.show({ attributes: { POSITION: file.accessor([], 3) } });
  file.show(file.quad({ indices: file.accessor(new Uint16Array(), 1) }));
  file.root({ mesh: file.add("meshes", { primitives: [] }) });
  const NORMAL = file.accessor(new Float32Array(12), 3);
  const TEXCOORD_0 = file.accessor([NaN, 1, 0, 0, 0, 0, 0, 0], 2);
  file.show(file.quad({ attributes: { NORMAL, TEXCOORD_0 } }));
  const { parts: [{ mesh }, ...rest], warnings } = await parse(file);
  assert.deepEqual([rest, mesh.normals, [...mesh.uvs[0].subarray(0, 2)]], [[], undefined, [0, 1]]);
  assert.match(warnings.join("\n"), /NORMAL of mesh 4.*\n.*TEXCOORD_0 of mesh 4/);
});

Deno.test("node transforms nest in double precision, shear and zero scale included", async () => {
  const file = boxFile();
  const shear = [1, 0, 0, 0, 2, 1, 0, 0, 0, 0, 0, 0, 0.25, 0, 0, 1];
  const child = file.add("nodes", { mesh: 0, matrix: shear });
  file.root({ translation: [0, 1e9, 0], rotation: QUARTER_TURN_Z, children: [child] });
  const { matrix } = (await parse(file)).parts[1];
  assertClose(matrix, [0, 1, 0, 0, -1, 2, 0, 0, 0, 0, 0, 0, 0, 1e9 + 0.25, 0, 1]);
});

Deno.test("a chain of 20,000 nodes overflows no stack", async () => {
  const file = boxFile();
  let top = 0;
  while (top < 20_000) top = file.add("nodes", { children: [top], translation: [1, 0, 0] });
  file.json.scenes[0].nodes = [top];
  assert.equal((await parse(file)).parts[0].matrix[12], 20_000);
});

Deno.test("the default scene is shown, or else the first, or else every root", async () => {
  const file = boxFile();
  file.json.scene = file.add("scenes", { nodes: [file.add("nodes", { mesh: 0, name: "other" })] });
  file.add("nodes", {
    mesh: 0,
    extensions: file.extension("KHR_node_visibility", { visible: false }),
  });
  const names = async () => (await parse(file)).parts.map(({ name }) => name);
  assert.deepEqual(await names(), ["other"]);
  delete file.json.scene;
  assert.deepEqual(await names(), ["box"]);
  delete file.json.scenes;
  assert.deepEqual(await names(), ["box", "other"]);
});

Deno.test("a node's morph weights override its mesh's, and leave other nodes alone", async () => {
  const file = new GltfBuilder();
  const shift = (by: number[]) => ({ POSITION: file.accessor([...by, ...by, ...by, ...by], 3) });
  const primitive = file.quad({ targets: [shift([4, 0, 0]), shift([0, 8, 0])] });
  const mesh = file.add("meshes", { primitives: [primitive], weights: [0.5, 0] });
  for (const weights of [undefined, [1, 0.25], [0, 0]]) file.root({ mesh, weights });
  const corners = (await parse(file)).parts.map(({ mesh }) => [...mesh.positions.subarray(0, 2)]);
  assert.deepEqual(corners, [[1, 1], [3, 3], [-1, 1]]);
});

Deno.test("a skin blends its joints, normalises weights and ignores its node's transform", async () => {
  const file = new GltfBuilder();
  const joints = [
    file.root({ translation: [1e9, 0, 0] }),
    file.root({ translation: [1e9, 2, 0], rotation: QUARTER_TURN_Z, scale: [2, 1, 1] }),
  ];
  const bind = (y: number) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, y, 0, 1];
  const inverseBindMatrices = file.accessor([...bind(0), ...bind(-2)], 16);
  const attributes = {
    POSITION: file.accessor([0.25, 0, 0, 1, 2, 0, 1, 2, 0], 3),
    NORMAL: file.accessor([1, 0, 0, Math.SQRT1_2, Math.SQRT1_2, 0, 0, 0, 1], 3),
    JOINTS_0: file.accessor(Uint8Array.of(0, 9, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0), 4),
    WEIGHTS_0: file.accessor([1, 0, 0, 0, 1, 0, 0, 0, 3, 3, 0, 0], 4),
  };
  const skin = file.add("skins", { joints, inverseBindMatrices });
  file.show({ attributes }, { skin, translation: [50, 50, 50] });
  const { mesh, matrix } = (await parse(file)).parts[0];
  assertClose(Array.from(matrix).slice(12), [1e9, 0, 0, 1]);
  assertClose(mesh.positions, [0.25, 0, 0, 0, 4, 0, 0.5, 3, 0]);
  // Stretching X by two turns the normal (1, 1) to (1, 2), before the quarter turn.
  assertClose(mesh.normals, [1, 0, 0, -2 / Math.sqrt(5), 1 / Math.sqrt(5), 0, 0, 0, 1]);
});

Deno.test("lights and cameras take their node's place and direction, but not its scale", async () => {
  const file = boxFile();
  const spot = { innerConeAngle: 0.1, outerConeAngle: 0.2 };
  const lights = [{ type: "spot", color: [1, 0.5, 0], intensity: 7, range: 3, spot }];
  file.json.extensions = file.extension("KHR_lights_punctual", { lights });
  const down = { translation: [1, 2, 3], rotation: [-Math.SQRT1_2, 0, 0, Math.SQRT1_2] };
  const orthographic = { xmag: 3, ymag: 2, znear: 0, zfar: 9 };
  file.root({ ...down, scale: [5, 5, 5], extensions: { KHR_lights_punctual: { light: 0 } } });
  file.root({
    ...down,
    scale: [-5, 5, 5],
    camera: file.add("cameras", { type: "orthographic", orthographic }),
  });
  file.root({
    camera: file.add("cameras", { type: "perspective", perspective: { yfov: 0, znear: 1 } }),
  });
  const { lights: [light], cameras, warnings } = await parse(file);
  assertClose(light.direction, [0, -1, 0]);
  assert.deepEqual(
    [light.position, light.color, light.intensity, light.range, light.innerCone, light.outerCone],
    [[1, 2, 3], [1, 0.5, 0], 7, 3, 0.1, 0.2],
  );
  assert.deepEqual(cameras.map(({ projection }) => projection), [{
    type: "orthographic",
    height: 4,
    near: 0,
    far: 9,
  }]);
  assertClose(cameras[0].rotation, down.rotation);
  assert.match(warnings.join(), /camera .* is left out.*field of view/);
});

Deno.test("of a node's light and camera, only the impossible one is left out", async () => {
  for (const [faulty, intensity, yfov] of [["light", -1, 1], ["camera", 1, 9]] as const) {
    const file = new GltfBuilder();
    const lights = [{ type: "point", intensity }];
    file.json.extensions = file.extension("KHR_lights_punctual", { lights });
    const camera = file.add("cameras", { type: "perspective", perspective: { yfov, znear: 1 } });
    file.root({ camera, extensions: { KHR_lights_punctual: { light: 0 } } });
    const model = await parse(file);
    const kept = faulty === "light" ? [0, 1] : [1, 0];
    assert.deepEqual([model.lights.length, model.cameras.length], kept);
    assert.match(model.warnings.join(), new RegExp(`the ${faulty} of node .* is left out`));
  }
});
