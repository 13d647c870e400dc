import {
  axisAngle,
  boxMesh,
  Camera,
  GpuBuffer,
  type Hit,
  Mesh,
  parseModel,
  planeMesh,
  type Ray,
  Scene,
  sphereMesh,
  unlitMaterial,
  vec3,
} from "../../scene/mod.ts";
import { BACKGROUND, EDGE, level, pixelTest } from "../renderer/stage.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { isNear, pixelAt } from "../support/image.ts";

const material = unlitMaterial();
const ahead = (x = 0, y = 0): Ray => ({ origin: [x, y, 5], direction: [0, 0, -1] });

Deno.test("a hit gives the object, point, normal, distance and triangle", () => {
  const scene = new Scene();
  assert.equal(scene.raycast(ahead()), undefined);
  const plane = scene.add(planeMesh(2), material, { position: [0, 0, 1] });
  // Its direction need not be a unit vector.
  const { object, ...rest } = scene.raycast({ origin: [0.5, -0.75, 5], direction: [0, 0, -8] })!;
  assert.ok(object === plane);
  assert.deepEqual(rest, {
    point: [0.5, -0.75, 1],
    normal: [0, 0, 1],
    distance: 4,
    triangle: 1,
    submesh: 0,
    vertices: [1, 2, 3],
    weights: [0.125, 0.25, 0.625],
  });
});

Deno.test("near, far, backFaces and filter choose among the surfaces on a ray", () => {
  const scene = new Scene();
  const first = scene.add(boxMesh(), material);
  scene.add(boxMesh(), material, { position: [0, 0, -3] });
  const distances = [
    {},
    { far: 4.4 },
    { near: 5 },
    { near: 5, backFaces: true },
    { filter: (object: Hit["object"]) => object !== first },
    { filter: () => scene.raycast(ahead(9)) === undefined },
  ].map((options) => scene.raycast(ahead(), options)?.distance);
  assert.deepEqual(distances, [4.5, undefined, 7.5, 5.5, 7.5, 4.5]);
});

Deno.test("a millimetre counts a billion metres out, and from a billion metres away", () => {
  const scene = new Scene();
  const parent = scene.addGroup({ position: [1e9, 0, -1e9] });
  scene.add(boxMesh(0.002), material, { parent, position: [0.01, 0, 0] });
  const from = (x: number, z: number) =>
    scene.raycast({ origin: [1e9 + x, 0, z], direction: [0, 0, -1] })?.distance;
  assert.ok(Math.abs(from(0.0109, 1 - 1e9)! - 0.999) < 1e-9);
  assert.ok(Math.abs(from(0.0109, 0)! - (1e9 - 0.001)) < 3e-7);
  assert.deepEqual([from(0.01101, 1 - 1e9), from(0.01101, 0)], [undefined, undefined]);
});

Deno.test("an object that is scaled flat is hit, and one scaled to nothing is not", () => {
  const scene = new Scene();
  const rotation = axisAngle([0, 1, 0], Math.PI / 4);
  const ball = scene.add(sphereMesh(1), material, { rotation, scale: [1, 1, 0] });
  const hit = scene.raycast(ahead(0.5))!;
  assert.ok(vec3.distance(hit.point, [0.5, 0, -0.5]) < 1e-6);
  assert.ok(vec3.distance(hit.normal, [Math.SQRT1_2, 0, Math.SQRT1_2]) < 1e-6);
  ball.setScale(0);
  assert.equal(scene.raycast(ahead()), undefined);
});

Deno.test("rays pass through lines, points, GPU instances and a mesh that was emptied", () => {
  const scene = new Scene();
  const positions = Float32Array.of(-1, -1, 0, 1, -1, 0, 0, 1, 0, -1, -1, 0, 1, -1, 0, 0, 1, 0);
  for (const topology of ["lines", "points"] as const) {
    scene.add(new Mesh({ positions, topology }), material);
  }
  scene.addInstances(boxMesh(), material, { buffer: new GpuBuffer({ size: 48 }) });
  const mesh = new Mesh({ positions });
  scene.add(mesh, material, { position: [0, 0, -1] });
  for (const count of [6, 0, 3]) {
    mesh.update({ positions: positions.slice(0, 3 * count) });
    assert.equal(scene.raycast(ahead())?.distance, count > 0 ? 6 : undefined);
  }
});

Deno.test("a ray that only touches a mesh's box still hits its border", () => {
  const scene = new Scene();
  scene.add(planeMesh(2), material);
  for (const [x, y] of [[1, 1], [-1, 0], [0, -1]]) assert.ok(scene.raycast(ahead(x, y)));
});

Deno.test("a ray finds one object of many wherever a change has put it", () => {
  const scene = new Scene();
  const tile = planeMesh(0.5);
  const objects = Array.from({ length: 400 }, (_, x) => {
    return scene.add(tile, material, { position: [x, 0, 0] });
  });
  const lift = (mesh: Mesh, y: number) =>
    mesh.update({ positions: mesh.positions.map((it, at) => at % 3 === 1 ? it + y : it) });
  const [first, second] = [planeMesh(0.5), planeMesh(0.5)];
  const changes: [index: number, y: number, change: (object: Hit["object"]) => void][] = [
    [20, 9, (object) => object.setPosition(20, 9, 0)],
    [60, 9, (object) => object.setScale(1, 40, 1)],
    [100, 9, (object) => object.setMesh(planeMesh(0.5, 20), material)],
    [140, 0, (object) => object.setMesh(first, material)],
    [140, 9, () => lift(first, 9)],
    [180, 0, (object) => object.setMesh(second, material)],
    [180, 9, () => lift(second, 9)],
  ];
  for (const [index, y, change] of changes) {
    assert.equal(scene.raycast(ahead(index, 9)), undefined);
    change(objects[index]);
    assert.ok(scene.raycast(ahead(index, y))?.object === objects[index], `${change}`);
  }
});

Deno.test("a ray follows a mesh through more edits than are remembered", () => {
  const scene = new Scene();
  const mesh = planeMesh();
  scene.add(mesh, material);
  assert.ok(scene.raycast(ahead()));
  mesh.update({ positions: mesh.positions.map((value) => value + 2) });
  for (let i = 0; i < 5000; i++) mesh.update({ normals: mesh.normals });
  assert.equal(scene.raycast(ahead(2, 2))?.distance, 3);
});

Deno.test("a hit on a model names its part, wherever the model and its nodes are", async () => {
  const file = new GltfBuilder();
  file.show(file.quad(), { name: "Door", translation: [3, 0, 0] });
  file.show(file.quad(), { name: "Wall" });
  const model = await parseModel(file.glb(), { name: "house.glb" });
  const scene = new Scene();
  const houses = [0, 10].map((y) => scene.addModel(model, { position: [0, y, 0] }));
  const partAt = (x: number, y: number) => {
    const object = scene.raycast(ahead(x, y))?.object;
    return object && [houses.findIndex((it) => it.objects.includes(object)), object.name];
  };
  assert.deepEqual([partAt(3, 0), partAt(0, 10)], [[0, "Door"], [1, "Wall"]]);
  houses[0].visible = false;
  houses[1].find("Door")!.setPosition(-3, 0, 0);
  assert.deepEqual([partAt(3, 0), partAt(3, 10), partAt(-3, 10)], [undefined, undefined, [
    1,
    "Door",
  ]]);
});

Deno.test("a ray meets each placement of a skinned and morphed mesh in its own pose", async () => {
  const file = new GltfBuilder();
  const quad = file.quad({
    targets: [{ POSITION: file.accessor(Array(4).fill([0, 2, 1]).flat(), 3) }],
  });
  Object.assign(quad.attributes!, {
    JOINTS_0: file.accessor(new Uint16Array(16), 4),
    WEIGHTS_0: file.accessor(Array(4).fill([1, 0, 0, 0]).flat(), 4),
  });
  file.show(quad, { skin: file.add("skins", { joints: [file.root({ name: "Joint" })] }) });
  const model = await parseModel(file.glb(), { name: "flag.glb" });
  const scene = new Scene();
  const posed = scene.addModel(model);
  scene.addModel(model, { position: [0, 10, 0] });
  const distances = () =>
    [ahead(), ahead(4), ahead(0, 10)].map((ray) => scene.raycast(ray)?.distance);
  assert.deepEqual(distances(), [5, undefined, 5]);
  posed.setMorphWeight(0, 0.25);
  assert.deepEqual(distances(), [4.75, undefined, 5]);
  posed.setMorphWeight(0, 2);
  assert.equal(scene.raycast(ahead(0, 4))?.distance, 3);
  posed.setMorphWeight(0, 0.25);
  posed.find("Joint")!.setPosition(4, 0, 0);
  assert.deepEqual(distances(), [undefined, 4.75, 5]);
  // A mirrored joint keeps its faces turned outwards.
  posed.find("Joint")!.setScale(-1, 1, 1);
  assert.deepEqual(distances(), [undefined, 4.75, 5]);
});

Deno.test("a wrong ray or option is refused by name", () => {
  const wrong: [unknown, object, RegExp][] = [
    [[0, 0, 0], {}, /give \{ origin, direction \}/],
    [{ origin: [0, NaN, 0], direction: [0, 0, 1] }, {}, /a ray's origin/],
    [{ origin: [0, 0, 0], direction: [0, 0, 0] }, {}, /points nowhere/],
    [ahead(), { far: NaN }, /far distance/],
    [ahead(), { maxDistance: 3 }, /"maxDistance" is no option.*near, far/],
    [ahead(), { filter: [] }, /give a function/],
  ];
  for (const [ray, options, message] of wrong) {
    assert.throws(() => new Scene().raycast(ray as Ray, options), {
      code: "invalid-value",
      message,
    });
  }
});

pixelTest("each pixel's ray hits what is drawn there, mirrored or from behind", async (stage) => {
  const scene = new Scene();
  const scales = [[1, 1, 1], [-1, 1, 1], [1, 1, -1], [-1, -1, -1], [1, 1, 0]] as const;
  for (let i = 0; i < 20; i++) {
    const baseColor = [(i + 1) / 20, 1, 0] as const;
    scene.add(planeMesh(1.3), unlitMaterial({ baseColor, doubleSided: i >= 10 }), {
      position: [i % 5 - 2, Math.floor(i / 5) - 1.5, i / 30],
      rotation: axisAngle([0.2, 1, 0], 0.3 + Math.floor(i / 5) * Math.PI),
      scale: scales[i % 5],
    });
  }
  const camera = new Camera({ position: [0.2, 0.1, 5] });
  const image = await stage.draw(scene, camera);
  let wrong = 0;
  for (let y = 0; y < EDGE; y++) {
    for (let x = 0; x < EDGE; x++) {
      const hit = scene.raycast(camera.ray(x + 0.5, y + 0.5, image));
      const color = hit?.object.materials[0].get("baseColor").map(level) ?? BACKGROUND;
      if (!isNear(pixelAt(image, x, y), color, 1)) wrong++;
    }
  }
  // A rasteriser snaps vertices to 1/256 of a pixel, which moves an edge over a few centres.
  assert.ok(wrong <= 4, `${wrong} pixels`);
});
