import {
  Camera,
  GpuBuffer,
  graph,
  type Input,
  Material,
  type MaterialOptions,
  MaterialProgram,
  Mesh,
  planeMesh,
  type SceneError,
  Texture,
  type UnlitGraph,
  unlitMaterial,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { assertPixel } from "../support/image.ts";
import { addSquare, countOf, GREEN, LEFT, RED, RIGHT, testInEverySetting } from "./settings.ts";
import {
  BACKGROUND,
  darkScene,
  flatCamera,
  level,
  pixelTest,
  recordingStage,
  type Stage,
} from "./stage.ts";

const { combine, multiply, wgsl } = graph;

function unlit(baseColor: Input<3>, more: Partial<UnlitGraph> = {}, options?: MaterialOptions) {
  return new Material(new MaterialProgram({ model: "unlit", baseColor, ...more }), options);
}

function drawSheet(stage: Stage, material: Material) {
  const scene = darkScene();
  scene.add(planeMesh(2), material);
  return stage.draw(scene, flatCamera());
}

testInEverySetting("a graph knows the place, the time and the pixel", async (setting) => {
  const { scene, camera, draw } = setting;
  camera.setPosition(100, 0, 0);
  const place = graph.subtract(graph.worldPosition(), [100, 0, 0]);
  const sheet = scene.add(planeMesh(9), unlit(place), { position: [101, 0, 0.25] });
  assertPixel(await draw(), 48, 8, [16.5 / 32, 23.5 / 32, 0.25].map(level), 1);

  sheet.setMaterial(unlit(combine(3, graph.screenUv(), graph.time())));
  const views = [{ camera, area: LEFT }, { camera, area: RIGHT }];
  for (scene.time of [0.25, 0.5]) {
    const image = await draw({ views });
    for (const x of [8, 40]) {
      assertPixel(image, x, 48, [8.5 / 32, 48.5 / 64, scene.time].map(level), 1);
    }
  }
});

pixelTest(
  "the view direction points at the camera, and a local normal does not turn",
  async (stage) => {
    const scene = darkScene();
    const sheet = scene.add(planeMesh(9), unlit(graph.viewDirection()));
    const camera = new Camera({ position: [2, 3, 6], target: [0, 0, 0] });
    assertPixel(await stage.draw(scene, camera), 32, 32, [2 / 7, 3 / 7, 6 / 7].map(level), 1);
    sheet.setRotation(0, 0.28, 0, 0.96);
    sheet.setMaterial(unlit(graph.localNormal()));
    assertPixel(await stage.draw(scene, camera), 32, 32, [0, 0, 255]);
  },
);

testInEverySetting("a vertex offset brings an object into view", async ({ scene, draw }) => {
  scene.time = 2;
  const vertexOffset = multiply(graph.time(), [-2.5, 0, 0]);
  for (const [y, maxVertexOffset] of [[0.5, 5], [-0.5, undefined]]) {
    const material = unlit([1, 0, 0], { vertexOffset, maxVertexOffset });
    scene.add(planeMesh(0.25), material, { position: [10.5, y!, 0], scale: [2, 2, 2] });
  }
  const image = await draw();
  assert.equal(countOf(image, RED), 2 * 16 * 16);
  assertPixel(image, 40, 8, RED);
});

testInEverySetting("own WGSL reads buffers and textures of group 3", async ({ scene, draw }) => {
  const code = `
    @group(3) @binding(0) var<uniform> red: vec4f;
    @group(3) @binding(7) var<storage, read> values: array<f32>;
    @group(3) @binding(2) var image: texture_2d<f32>;
    @group(3) @binding(3) var how: sampler;
    fn paint(uv: vec2f) -> vec3f { return vec3f(red.x, values[1], textureSample(image, how, uv).b); }
    fn shift() -> vec3f { return vec3f(values[0], 0.0, 0.0); }`;
  const image = new Texture({ width: 1, height: 1, pixels: Uint8Array.of(0, 0, 99, 255) });
  const values = new GpuBuffer({ data: Float32Array.of(0.5, 0.25) });
  const red = new GpuBuffer({ data: Float32Array.of(0.5, 0, 0, 0) });
  const bindings = { red, values, image, how: image };
  const color = wgsl({ code, entry: "paint", width: 3 }, graph.uv());
  const vertexOffset = wgsl({ code, entry: "shift", width: 3 });
  scene.add(planeMesh(0.5), unlit(color, { vertexOffset }, { bindings }));
  const lit = { model: "metallic-roughness", baseColor: [0, 0, 0], emissive: color } as const;
  scene.add(planeMesh(0.25), new Material(new MaterialProgram(lit), { bindings }));
  let picture = await draw();
  for (const x of [32, 48]) assertPixel(picture, x, 32, [level(0.5), level(0.25), 99], 1);
  values.update(Float32Array.of(-0.5, 1));
  picture = await draw();
  assertPixel(picture, 16, 32, [level(0.5), 255, 99], 1);
  assertPixel(picture, 48, 32, BACKGROUND);
});

pixelTest("own WGSL may use any name, Gantry's and another source's too", async (stage) => {
  const source = (share: number) =>
    `\uFEFF/* fn old() { /* nested */ */\r
    struct Point { view: f32, shade: vec2f }
    alias Surface = f32;
    const view = ${share}; // const gone = 1;
    const x = 1.0;
    const f = 1.0f;
    var<private> materials: Surface;
    fn saturate(v0: f32) -> f32 { return v0 * 0.5; }
    fn shade() -> f32 {
      var<function> point = Point(view, vec2f(x, 0.0));
      materials = point.view * point. shade
        . x * f;
      return saturate(materials * 2.0);
    }`;
  const [a, b] = [0.25, 0.5].map((it) => wgsl({ code: source(it), entry: "shade", width: 1 }));
  const image = await drawSheet(stage, unlit(combine(3, a, b, graph.saturate(graph.constant(3)))));
  assertPixel(image, 32, 32, [0.25, 0.5, 1].map(level), 1);
});

pixelTest("a mistake in own WGSL names its source and line", async (stage) => {
  const right = wgsl({ code: "fn one() -> f32 {\n return 1.0;\n}", entry: "one", width: 1 });
  const mistakes: [string, RegExp][] = [
    ["return oops;", /"rings.wgsl" at line 3, column 10: .*oops[^]*\n {2}return oops;\n {9}\^$/],
    ["return view.time;", /"rings.wgsl" at line 3, column 10: .*view/],
    ["return 1.0 +;", /"rings.wgsl" at line 3, /],
  ];
  for (const [line, message] of mistakes) {
    const code = `// Rings\nfn rings(at: f32) -> f32 {\n  ${line}\n}`;
    const rings = wgsl({ name: "rings.wgsl", code, entry: "rings", width: 1 }, right);
    await assert.rejects(drawSheet(stage, unlit(combine(3, rings, 0, 0))), (error: SceneError) => {
      assert.match(error.message, message);
      return error.code === "invalid-material";
    });
  }
  const code =
    "fn rings(at: vec2f) -> f32 { return d(at.x); }\nfn d(x: f32) -> f32 { return dpdx(x); }";
  const call = (input: Input) => combine(3, wgsl({ code, entry: "rings", width: 1 }, input), 0, 0);
  await assert.rejects(drawSheet(stage, unlit(call(1))), /needs fn rings\(f32\) -> f32/);
  assert.throws(
    () => unlit([1, 1, 1], { vertexOffset: call(graph.uv()) }),
    /vertexOffset reaches dpdx in "rings" at line 2/,
  );
  assertPixel(await drawSheet(stage, unlit(combine(3, right, 0, 0))), 32, 32, RED);
});

pixelTest("a buffer that is smaller than its WGSL says is refused", async (stage) => {
  const code =
    "@group(3) @binding(0) var<uniform> m: mat4x4f;\nfn last() -> f32 { return m[3].w; }";
  const bindings = { m: new GpuBuffer({ name: "mine", size: 16 }) };
  const color = combine(3, wgsl({ code, entry: "last", width: 1 }), 0, 0);
  await assert.rejects(drawSheet(stage, unlit(color, {}, { bindings })), /index 3.* 16 .* 64/);
});

testInEverySetting("lines and points have their size in pixels at any depth", async (setting) => {
  const { scene, draw } = setting;
  const camera = new Camera({ projection: { type: "perspective", fovY: Math.PI / 2, near: 0.1 } });
  // On the screen the line runs from 16, 16 to 48, 16, and the points are at 16, 48 and 48, 48.
  const ends = (y: number) => Float32Array.of(-0.5, y, -1, 4, 8 * y, -8);
  const line = new Mesh({ topology: "lines", positions: ends(0.5) });
  const points = new Mesh({ topology: "points", positions: ends(-0.5) });
  scene.add(line, unlitMaterial({ baseColor: [1, 0, 0], lineWidth: 4 }));
  scene.add(points, unlitMaterial({ baseColor: [0, 1, 0], pointSize: 6 }));
  const counts = async (area?: typeof LEFT) => {
    const image = await draw({ views: [{ camera, area }] });
    return [countOf(image, RED), countOf(image, GREEN)];
  };
  assert.deepEqual(await counts(), [(32 + 4) * 4, 2 * 6 * 6]);
  assert.deepEqual(await counts({ x: 0.5, y: 0, width: 0.5, height: 0.5 }), [20 * 4, 2 * 6 * 6]);

  // This line passes the camera, so it runs from the middle of a square to the right edge.
  line.update({ positions: Float32Array.of(1, 0, -2, 1, 0, 5) });
  points.update({ positions: Float32Array.of(...ends(-0.5), -1, 0, -2, 0, 0, 3) });
  assert.deepEqual(await counts(), [(16 + 2) * 4, 3 * 6 * 6]);
  addSquare(scene, [0, 0, 1], 9, 0, 0, -4);
  assert.deepEqual(await counts(), [(16 + 2) * 4, 2 * 6 * 6]);
});

Deno.test("time costs an upload only while a visible material reads it", async () => {
  await using stage = recordingStage();
  const scene = darkScene();
  addSquare(scene, [1, 0, 0], 1);
  const clock = scene.add(planeMesh(), unlit(multiply(graph.time(), [1, 1, 1])));
  for (const visible of [true, false]) {
    clock.visible = visible;
    stage.frame(scene);
    scene.time++;
    assert.equal(stage.frame(scene).uploads, Number(visible));
  }
});
