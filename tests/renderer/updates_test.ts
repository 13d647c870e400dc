// Meshes and textures that change: what an update costs, and what it shows.
import {
  Mesh,
  planeMesh,
  Scene,
  standardMaterial,
  Texture,
  type TextureOptions,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel, type Image } from "../support/image.ts";
import { BACKGROUND, crowd, flatCamera, MIDDLE, pixelTest, recordingStage } from "./stage.ts";

const RED = [255, 0, 0];
const GREEN = [0, 255, 0];
const WHITE = [255, 255, 255];

/** The columns of a flat camera's picture at x = -0.5 and 0.5, and its rows at y = 0.5 and -0.5. */
const FIRST = 16;
const SECOND = 48;

/** Two triangles for each x, which make a small square around it. */
function squares(...xs: number[]) {
  const corners = [[-1, -1], [1, -1], [1, 1], [-1, -1], [1, 1], [-1, 1]];
  return Float32Array.from(xs.flatMap((x) => corners.flatMap(([u, v]) => [x + u / 8, v / 8, 0])));
}

const repeated = (values: number[], count: number) => Array(count).fill(values).flat();
const filled = (color: number[], count: number) =>
  Uint8Array.from(repeated([...color, 255], count));

function texture(edge: number, options: Partial<TextureOptions> = {}) {
  return new Texture({ width: edge, height: edge, pixels: filled(RED, edge * edge), ...options });
}

function sceneOf(mesh: Mesh, material = unlitMaterial()) {
  const scene = new Scene();
  scene.add(mesh, material);
  return scene;
}

function assertSides(image: Image, left: number[], right: number[]) {
  assertPixel(image, FIRST, MIDDLE, left, 1);
  assertPixel(image, SECOND, MIDDLE, right, 1);
}

/** A mesh whose box changes also rewrites the record that holds the box. */
const RECORD_BYTES = 128;

Deno.test("an update to a mesh uploads only its own bytes, and creates nothing", async () => {
  await using stage = recordingStage();
  const count = 3000;
  const zeros = (length: number) => new Float32Array(length);
  const indices = Uint16Array.from({ length: count }, (_, index) => index);
  const positions = zeros(count * 3);
  const mesh = new Mesh({
    positions,
    normals: zeros(count * 3),
    colors: zeros(count * 3),
    uvs: [zeros(count * 2)],
    indices,
  });
  const scene = sceneOf(mesh, standardMaterial());
  // The cost must not follow the number of objects that show the mesh.
  const material = standardMaterial();
  for (let x = 0; x < 200; x++) scene.add(mesh, material, { position: [x, 0, 0] });
  stage.frame(scene);
  const updates: [bytes: number, ...Parameters<Mesh["update"]>][] = [
    [count * 12, { positions: positions.fill(1) }],
    [count * 12, { normals: zeros(count * 3) }],
    [count * 12, { colors: zeros(count * 3) }],
    [count * 8, { uvs: [zeros(count * 2)] }],
    [count * 2, { indices }],
    [100 * 12, { positions: zeros(300) }, { firstVertex: 7 }],
    [100 * 2, { indices: new Uint16Array(100) }, { firstIndex: 8 }],
    [0, { submeshes: [{ start: 3, count: 300 }] }],
  ];
  for (const [wanted, data, range] of updates) {
    mesh.update(data, range);
    const { bytes, created } = stage.frame(scene);
    const what = `${Object.keys(data)}: ${bytes} bytes for ${wanted}`;
    assert.ok(bytes >= wanted && bytes <= wanted + RECORD_BYTES, what);
    assert.deepEqual(created, [], what);
    assert.equal(stage.frame(scene).bytes, 0, what);
  }
});

Deno.test("a mesh that shrinks and grows back creates nothing, and one that grows seldom does", async () => {
  await using stage = recordingStage();
  const mesh = new Mesh({ positions: new Float32Array(900) });
  const scene = sceneOf(mesh);
  stage.frame(scene);
  const createdAt = (triangles: number) => {
    mesh.update({ positions: new Float32Array(triangles * 9) });
    return stage.frame(scene).created;
  };
  assert.deepEqual([50, 0, 1, 100].flatMap(createdAt), []);
  const growing = Array.from({ length: 300 }, (_, step) => createdAt(101 + step));
  // Four times the size is four steps of 1.5.
  assert.equal(growing.filter((kinds) => kinds.length > 0).length, 4);
  assert.ok(!growing.flat().includes("pipeline"));
  assert.deepEqual([5000, 5001].map((count) => createdAt(count).length > 0), [true, false]);
});

Deno.test("a mesh that outgrows its vertices also gets room for more indices", async () => {
  await using stage = recordingStage();
  const positions = (count: number) => new Float32Array(count * 3);
  const mesh = new Mesh({ positions: positions(100), indices: new Uint16Array(300) });
  const scene = sceneOf(mesh);
  stage.frame(scene);
  mesh.update({ positions: positions(101), indices: new Uint16Array(300) });
  assert.ok(stage.frame(scene).created.includes("buffer"));
  mesh.update({ indices: new Uint16Array(303) });
  assert.deepEqual(stage.frame(scene).created, []);
});

Deno.test("an update to an image above the limit uploads only the texels that show it", async () => {
  await using stage = recordingStage({ limits: { maxTextureDimension2D: 2048 } });
  const map = new Texture({ width: 5000, height: 4, pixels: filled(RED, 20_000) });
  const scene = sceneOf(planeMesh(), unlitMaterial({ baseColorTexture: map }));
  stage.frame(scene);
  // Three pixels in a row make a texel.
  map.update({ pixels: filled(GREEN, 4 * 2) }, { x: 8, y: 1, width: 4, height: 2 });
  const { commands, created } = stage.frame(scene);
  const { x, y, width, height } = commands.find((it) => it.op === "writeTexture")!.region;
  assert.deepEqual([x, y, width, height, created], [2, 1, 2, 2, []]);
  map.update({ pixels: map.pixels });
  const whole = stage.frame(scene);
  assert.deepEqual([whole.bytes, whole.created], [1667 * 4 * 4, []]);
});

pixelTest("an image above the limit shows a new rectangle in its place", async (stage) => {
  const half = stage.device.limits.maxTextureDimension2D;
  const map = new Texture({ width: 2 * half, height: 1, pixels: filled(RED, 2 * half) });
  const scene = sceneOf(planeMesh(2), unlitMaterial({ baseColorTexture: map }));
  await stage.draw(scene, flatCamera());
  const pixels = filled(GREEN, half - 2);
  map.update({ pixels }, { x: half + 1, y: 0, width: half - 2, height: 1 });
  assertSides(await stage.draw(scene, flatCamera()), RED, GREEN);
});

Deno.test("an update to a texture uploads only its own bytes, and creates nothing", async () => {
  await using stage = recordingStage();
  const map = texture(64);
  const scene = sceneOf(planeMesh(), unlitMaterial({ baseColorTexture: map }));
  stage.frame(scene);
  const cost = () => {
    const { bytes, created } = stage.frame(scene);
    return [bytes, created];
  };
  map.update({ pixels: map.pixels });
  assert.deepEqual(cost(), [64 * 64 * 4, []]);
  map.update({ pixels: filled(GREEN, 15) }, { x: 9, y: 7, width: 5, height: 3 });
  assert.deepEqual(cost(), [15 * 4, []]);
  assert.deepEqual(cost(), [0, []]);
});

Deno.test("one image under two samplers is uploaded once, and so is its update", async () => {
  const imageBytes = 64 * 64 * 4;
  const firstFrame = async (second: (first: Texture) => Texture) => {
    await using stage = recordingStage();
    const first = texture(64);
    const scene = sceneOf(planeMesh(), unlitMaterial({ baseColorTexture: first }));
    scene.add(planeMesh(), unlitMaterial({ baseColorTexture: second(first) }));
    const { bytes } = stage.frame(scene);
    first.update({ pixels: first.pixels });
    assert.equal(stage.frame(scene).bytes, imageBytes);
    return bytes;
  };
  const sampling = { wrapU: "clamp", mipFilter: "none" } as const;
  const apart = await firstFrame(() => texture(64, sampling));
  const shared = await firstFrame(({ pixels }) => texture(64, { ...sampling, pixels }));
  assert.equal(apart - shared, imageBytes);
});

pixelTest("a mesh is drawn as it now is, however it is culled", async (stage) => {
  for (const alphaMode of ["opaque", "blend"] as const) {
    for (const crowded of [false, true]) {
      // It starts out of sight, so a box that is out of date would cull it.
      const mesh = new Mesh({ positions: squares(50) });
      const scene = sceneOf(mesh, unlitMaterial({ alphaMode }));
      if (crowded) crowd(scene);
      const shows = async (left: number[], right: number[]) =>
        assertSides(await stage.draw(scene, flatCamera()), left, right);
      await shows(BACKGROUND, BACKGROUND);
      mesh.update({ positions: squares(-0.5) }, { firstVertex: 0 });
      await shows(WHITE, BACKGROUND);
      mesh.update({ positions: squares() });
      await shows(BACKGROUND, BACKGROUND);
      mesh.update({ positions: squares(-0.5, 0.5) });
      await shows(WHITE, WHITE);
      mesh.update({ submeshes: [{ start: 6, count: 6 }] });
      await shows(BACKGROUND, WHITE);
      mesh.update({
        indices: Uint32Array.of(0, 1, 2, 3, 4, 5),
        submeshes: [{ start: 0, count: 6 }],
      });
      await shows(WHITE, BACKGROUND);
    }
  }
});

pixelTest("ranges of colours and of 16-bit indices land where they belong", async (stage) => {
  const colors = Float32Array.from(repeated([1, 0, 0], 12));
  const indices = Uint16Array.of(0, 0, 0, 0, 1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0);
  const mesh = new Mesh({ positions: squares(-0.5, 0.5), colors, indices });
  const scene = sceneOf(mesh);
  assertSides(await stage.draw(scene, flatCamera()), RED, BACKGROUND);
  mesh.update(
    {
      colors: Float32Array.from(repeated([0, 1, 0], 6)),
      indices: Uint16Array.of(6, 7, 8, 9, 10, 11),
    },
    { firstVertex: 6, firstIndex: 9 },
  );
  assertSides(await stage.draw(scene, flatCamera()), RED, GREEN);
});

pixelTest("a texture shows a new rectangle and a new size, in its mipmaps too", async (stage) => {
  // Eight texels fall on each pixel, so the first level is not the one that is seen.
  const map = texture(512);
  const scene = sceneOf(planeMesh(2), unlitMaterial({ baseColorTexture: map }));
  await stage.draw(scene, flatCamera());
  map.update({ pixels: filled(GREEN, 256 * 256) }, { x: 256, y: 0, width: 256, height: 256 });
  const image = await stage.draw(scene, flatCamera());
  assertPixel(image, SECOND, FIRST, GREEN, 1);
  assertPixel(image, FIRST, FIRST, RED, 1);
  assertPixel(image, SECOND, SECOND, RED, 1);
  map.update({ pixels: filled(WHITE, 6), width: 3, height: 2 });
  assertSides(await stage.draw(scene, flatCamera()), WHITE, WHITE);
});

pixelTest("a new texture of an array that was changed in place shows the change", async (stage) => {
  const pixels = filled(RED, 4);
  const material = () => unlitMaterial({ baseColorTexture: texture(2, { pixels }) });
  const scene = new Scene();
  const screen = scene.add(planeMesh(2), material());
  assertSides(await stage.draw(scene, flatCamera()), RED, RED);
  pixels.set(filled(GREEN, 4));
  screen.setMaterial(material());
  assertSides(await stage.draw(scene, flatCamera()), GREEN, GREEN);
});
