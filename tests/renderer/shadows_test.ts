import { Renderer } from "../../renderer/mod.ts";
import {
  AnimationClip,
  boxMesh,
  Camera,
  GpuBuffer,
  graph,
  type Input,
  type Light,
  type LightOptions,
  Material,
  type MaterialOptions,
  MaterialProgram,
  parseModel,
  planeMesh,
  RenderTexture,
  type Scene,
  shadowMaterial,
  sphereMesh,
  standardMaterial,
  Texture,
  unlitMaterial,
  type Vec3,
  vec3,
} from "../../scene/mod.ts";
import { pairFile } from "../animation/files.ts";
import { assert } from "../support/assert.ts";
import { assertImagesMatch, assertPixel, compareImages, pixelAt } from "../support/image.ts";
import { drift } from "./passes.ts";
import { LEFT, RIGHT } from "./settings.ts";
import { addFloor, LYING, MATTE, measureShadow, overhead, shadowAt, SUN } from "./shadow_scenes.ts";
import { crowd, darkScene, level, linear, pixelTest, type Stage } from "./stage.ts";

const EDGE = 64;

function assertClose(actual: number, expected: number, tolerance: number, what = "") {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${what}: ${actual}, not ${expected}`);
}

/** The picture with a light's shadows, and without. */
async function drawBoth(stage: Stage, scene: Scene, camera: Camera, light: Light) {
  light.set({ shadows: false });
  const lit = await stage.draw(scene, camera);
  light.set({ shadows: true });
  return [await stage.draw(scene, camera), lit] as const;
}

/** A rectangle of `width` by `height` pixels around x, y. Its edges may be a tenth of a pixel out. */
function assertShadow(found: ReturnType<typeof measureShadow>, expected: number[], what = "") {
  const [x, y, width, height = width] = expected;
  assertClose(found.area, width * height, 0.2 * (width + height), `${what} area`);
  assertClose(found.x, x, 0.2, `${what} x`);
  assertClose(found.y, y, 0.2, `${what} y`);
}

pixelTest("a shadow falls where its rays end", async (stage, { step }) => {
  // The view is 4 units in 64 pixels. The caster is a unit square, 1 up and so behind the camera.
  const bulb = { position: [-1, 3, 0], intensity: 12, shadows: true } as const;
  const cases: [string, LightOptions, number[]][] = [
    ["sun", SUN, [32 + 8, 32 + 4, 16]],
    // From 3 up, the square is enlarged by 3 / 2 around the point below the light.
    ["point", { ...bulb, type: "point" }, [32 - 4, 32 + 6, 24]],
    ["spot", { ...bulb, type: "spot", direction: [0, -1, 0], outerCone: 1 }, [32 - 4, 32 + 6, 24]],
  ];
  const places = [[1, 0], [0.01, 0], [2000, 0], [1, 1e9]];
  for (const [name, options, expected] of cases) {
    await step(name, async () => {
      for (const [unit, origin] of places) {
        const at = (point: Vec3) => vec3.add(vec3.scale(point, unit), [origin, origin, -origin]);
        const scene = darkScene();
        addFloor(scene, 1000 * unit, at([0, 0, 0]));
        scene.add(planeMesh(unit), MATTE, { rotation: LYING, position: at([-0.5, 1, 0.25]) });
        const { position, intensity } = options;
        const light = scene.addLight({
          ...options,
          ...position && { position: at(position), intensity: intensity! * unit * unit },
        });
        const camera = overhead(4 * unit, 0.5 * unit, at([0, 0, 0]));
        const [image, lit] = await drawBoth(stage, scene, camera, light);
        assertShadow(measureShadow(image, lit), expected, `unit ${unit} at ${origin}`);
      }
    });
  }
}, EDGE);

pixelTest("a point light casts on every side, and each face is kept apart", async (stage) => {
  const scene = darkScene();
  const light = scene.addLight({ type: "point", intensity: 8 });
  const ways: Vec3[] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
  const casters = ways.map((way) => {
    scene.add(boxMesh(4), MATTE, { position: vec3.scale(way, 4) });
    return scene.add(boxMesh(0.2), MATTE, { position: vec3.scale(way, 0.9) });
  });
  const projection = { type: "orthographic", height: 2, near: 0, far: 1 } as const;
  for (const way of ways) {
    const position = vec3.scale(way, 1.5);
    const camera = new Camera({ position, target: vec3.scale(way, 2), projection });
    camera.toneMapping = "none";
    const [image, lit] = await drawBoth(stage, scene, camera, light);
    // The caster's near face is 0.8 from the light and the wall 2, so its shadow is 0.5 wide.
    assertShadow(measureShadow(image, lit), [32, 32, 16], `${way}`);
    if (way !== ways[0]) continue;
    casters[1].setScale(0.5);
    assertImagesMatch(await stage.draw(scene, camera), image);
    casters[1].setScale(1);
    casters[0].visible = false;
    assertImagesMatch(await stage.draw(scene, camera), lit);
    casters[0].visible = true;
  }
}, EDGE);

pixelTest("lit surfaces have no acne, at any slant of the light", async (stage) => {
  for (const type of ["directional", "point"] as const) {
    for (const degrees of [60, 10, 1]) {
      const angle = degrees * Math.PI / 180;
      const towards: Vec3 = [0.8 * Math.cos(angle), Math.sin(angle), 0.6 * Math.cos(angle)];
      const lux = 2 / Math.sin(angle);
      const options = {
        type,
        direction: vec3.scale(towards, -1),
        position: vec3.scale(towards, 20),
        intensity: type === "point" ? 400 * lux : lux,
      };
      const camera = new Camera({ position: [0, 1, 1.2], target: [0, 0, 0], toneMapping: "none" });
      const floors = darkScene();
      // Two, since a single plane is known to need no map.
      addFloor(floors, 8);
      addFloor(floors, 6, [0, -1, 0]);
      assertImagesMatch(...await drawBoth(stage, floors, camera, floors.addLight(options)));

      const balls = darkScene();
      balls.add(sphereMesh(0.7, degrees === 60 ? 16 : 48), MATTE);
      const light = balls.addLight({ ...options, intensity: type === "point" ? 1200 : 3 });
      const [image, lit] = await drawBoth(stage, balls, camera, light);
      // Where day meets night on a ball of flat facets, a few dim pixels may lose a hundredth of white.
      const lost = [...lit.data].map((byte, at) => 1000 * (linear(byte) - linear(image.data[at])));
      assert.ok(Math.max(...lost) <= 10, `${type} at ${degrees}: ${Math.max(...lost)} thousandths`);
    }
  }
}, EDGE);

pixelTest("a simplified mesh is not shadowed by its own finer self", async (stage) => {
  const { device, target } = stage;
  using renderer = new Renderer(device, { levelsOfDetail: true });
  const scene = darkScene();
  scene.add(sphereMesh(1, 96), MATTE);
  const light = scene.addLight({ type: "directional", direction: [-1, -0.3, -0.1], intensity: 3 });
  const camera = new Camera({ position: [0, 0, 2.2], toneMapping: "none" });
  const draw = async (shadows: boolean) => {
    light.set({ shadows });
    renderer.render(scene.snapshot(), { target, views: [{ camera }], samples: 1 });
    return await device.readTexture(target);
  };
  const fine = await draw(false);
  await renderer.settled();
  const [lit, image] = [await draw(false), await draw(true)];
  assert.notDeepEqual(lit, fine, "it is simplified");
  const lost = Math.max(...[...lit].map((byte, at) => linear(byte) - linear(image[at])));
  assert.ok(lost <= 0.01, `${lost} of white is lost`);
}, EDGE);

pixelTest("a shadow touches its caster, and its edge is soft and steady", async (stage) => {
  const scene = darkScene();
  addFloor(scene, 20);
  scene.add(boxMesh(), MATTE, { position: [-0.5, 0.5, 0] });
  // These stretch the scene, so that it needs cascades.
  for (const x of [-400, 400]) scene.add(boxMesh(), MATTE, { position: [x, 0.5, x] });
  const light = scene.addLight(SUN);
  const projection = { type: "perspective", fovY: 2 * Math.atan(0.1), near: 0.01 } as const;
  const lookDown = (x: number, z: number, height: number) =>
    new Camera({ position: [x, height, z], rotation: LYING, projection, toneMapping: "none" });

  // A pixel is 6 mm. The box's side is at x = 0, and the shadow ends at x = 1.
  const [foot, litFoot] = await drawBoth(stage, scene, lookDown(0.001, 0, 2), light);
  for (let x = 32; x < 64; x++) assertClose(shadowAt(foot, litFoot, x, 32), 1, 0.02, `at ${x}`);

  const [edge, lit] = await drawBoth(stage, scene, lookDown(1, 0, 0.2), light);
  const row = Array.from({ length: 64 }, (_, x) => shadowAt(edge, lit, x, 32));
  assert.ok(row.filter((it) => it > 0.1 && it < 0.9).length >= 2, `${row}`);
  assertClose(row.reduce((sum, it) => sum + it), 32, 2, "the edge");

  // The camera steps by whole pixels, and far enough between them for the cascades to follow.
  const pixel = 0.2 * 0.2 / 64;
  for (const steps of [3, 10]) {
    await stage.draw(scene, lookDown(30 + steps, 7, 0.2));
    const moved = await stage.draw(scene, lookDown(1 + steps * pixel, 0, 0.2));
    for (let x = 0; x < 64 - steps; x++) {
      assertClose(shadowAt(moved, lit, x, 32), row[x + steps], 0.02, `after ${steps} pixels`);
    }
  }
}, EDGE);

pixelTest("cascades serve the ground from underfoot to kilometres away", async (stage) => {
  const scene = darkScene();
  addFloor(scene, 20_000);
  const distances = [3, 12, 50, 200, 800, 3000];
  // Each shadow lies ahead of the camera, from 0.9 to 1.1 of its distance, and its caster out of view.
  for (const away of distances) {
    const position: Vec3 = [-away, away, -away];
    scene.add(planeMesh(0.2 * away), MATTE, { rotation: LYING, position });
  }
  const light = scene.addLight(SUN);
  for (const away of distances) {
    const projection = { type: "perspective", fovY: 0.6, near: 0.1 } as const;
    const camera = new Camera({ position: [0, away / 2, 0], target: [0, 0, -away], projection });
    camera.toneMapping = "none";
    const [image, lit] = await drawBoth(stage, scene, camera, light);
    const shadowOn = (x: number, z: number) => {
      const seen = camera.project([x * away, 0, -z * away], { width: EDGE, height: EDGE })!;
      return shadowAt(image, lit, seen.x, seen.y);
    };
    for (const [x, z] of [[0, 1], [0.08, 1], [-0.08, 0.94]]) assert.equal(shadowOn(x, z), 1);
    for (const [x, z] of [[0.125, 1], [-0.125, 1], [0, 0.85]]) assert.equal(shadowOn(x, z), 0);
  }
}, EDGE);

pixelTest("every kind of caster casts, and follows its changes", async (stage, { step }) => {
  for (const size of ["small", "large"]) {
    await step(`in a ${size} world`, async () => {
      const scene = darkScene();
      const floor = addFloor(scene);
      if (size === "large") crowd(scene);
      const camera = overhead(4, 0.5);
      scene.addLight(SUN);
      const lit = await stage.draw(scene, camera);
      const shadow = async (options = {}) =>
        measureShadow(await stage.draw(scene, camera, options), lit);
      const placement = { rotation: LYING, position: [-1, 1, 0] } as const;

      const plain = scene.add(planeMesh(), unlitMaterial(), placement);
      assertShadow(await shadow(), [32, 32, 16], "plain");
      plain.castsShadow = false;
      assert.equal((await shadow()).area, 0);
      plain.castsShadow = true;
      floor.receivesShadow = false;
      assert.equal((await shadow()).area, 0);
      floor.receivesShadow = true;
      plain.mesh.update({ positions: plain.mesh.positions.map((it) => it / 2) });
      assertShadow(await shadow(), [32, 32, 8], "edited");

      const pixels = Uint8Array.of(255, 255, 255, 255, 255, 255, 255, 0);
      const sampling = { magFilter: "nearest", minFilter: "nearest", mipFilter: "none" } as const;
      const baseColorTexture = new Texture({ width: 2, height: 1, pixels, ...sampling });
      const cutOut = standardMaterial({ alphaMode: "mask", baseColorTexture });
      plain.setMesh(planeMesh(), cutOut);
      assertShadow(await shadow(), [28, 32, 8, 16], "cut-out");
      baseColorTexture.update({ pixels: Uint8Array.of(255, 255, 255, 0, 255, 255, 255, 255) });
      assertShadow(await shadow(), [36, 32, 8, 16], "new texels");
      cutOut.set("baseColor", [1, 1, 1, 0.25]);
      assert.equal((await shadow()).area, 0);

      const code = `fn cut(at: vec3f, edge: f32) -> vec3f {
        if at.x > edge { discard; }
        return at;
      }`;
      const inputs = [graph.localPosition(), graph.parameter("edge", 0)];
      const baseColor = graph.wgsl({ code, entry: "cut", width: 3 }, ...inputs);
      const discarding = new Material(new MaterialProgram({ model: "unlit", baseColor }));
      plain.setMaterial(discarding);
      assertShadow(await shadow(), [28, 32, 8, 16], "discarded");
      discarding.set("edge", 1);
      assertShadow(await shadow(), [32, 32, 16], "nothing discarded");

      const faint = new MaterialProgram({ model: "unlit", baseColor: [1, 1, 1, 0.75] });
      const material = new Material(faint, { alphaMode: "mask" });
      plain.setMaterial(material);
      assertShadow(await shadow(), [32, 32, 16], "above the cut-off");
      const tracks = [{ material, property: "alphaCutoff", times: [0], values: [0.9] }];
      scene.animate(plain).play(new AnimationClip({ tracks }));
      assert.equal((await shadow()).area, 0);

      const glass = standardMaterial({ alphaMode: "blend", baseColor: [1, 1, 1, 0.9] });
      plain.setMaterial(glass);
      assertShadow(await shadow(), [32, 32, 16], "blended");
      glass.set("baseColor", [1, 1, 1, 0.1]);
      assert.equal((await shadow()).area, 0);

      const vertexOffset = graph.combine(3, graph.time(), 0, 0);
      const sliding = new MaterialProgram({ model: "unlit", baseColor: [1, 1, 1], vertexOffset });
      plain.setMaterial(new Material(sliding));
      assertShadow(await shadow(), [32, 32, 16], "offset");
      scene.time = 1;
      assertShadow(await shadow(), [48, 32, 16], "offset later");
      plain.remove();
      assert.equal((await shadow()).area, 0);

      const instance = (x: number) => [x, 0, 0, 0.5, 0, 0, 0, 1, 1, 1, 1, 1];
      const buffer = new GpuBuffer({ data: Float32Array.of(...instance(-1), ...instance(-0.5)) });
      const swarm = scene.addInstances(planeMesh(), MATTE, { ...placement, buffer });
      assertShadow(await shadow(), [20, 32, 16, 8], "instances");
      swarm.count = 1;
      assertShadow(await shadow(), [16, 32, 8], "fewer instances");
      buffer.update(Float32Array.of(0));
      assertShadow(await shadow(), [32, 32, 8], "written instances");
      const passes = [drift(buffer)];
      await shadow({ passes });
      scene.time += 0.5;
      assertShadow(await shadow({ passes }), [40, 32, 8], "computed instances");
    });
  }
}, EDGE);

pixelTest("a skinned mesh casts the shadow of its pose", async (stage) => {
  const scene = darkScene();
  addFloor(scene);
  scene.addLight(SUN);
  const camera = overhead(8, 0.5);
  const lit = await stage.draw(scene, camera);
  const shadow = async () => measureShadow(await stage.draw(scene, camera), lit);
  // Two squares of a metre, of which the clip moves one by 2 m in a second.
  const model = await parseModel(pairFile().glb(), { name: "pair.glb" });
  const placed = scene.addModel(model, { rotation: LYING, position: [-1, 1, 0] });
  assertShadow(await shadow(), [32, 32, 16, 8], "at rest");
  placed.play("Lift");
  for (const moved of [0.5, 1]) {
    scene.advance(0.25);
    assertShadow(await shadow(), [32, 32 - 8 * moved / 2, 16, 8], `moved by ${moved}`);
  }
}, EDGE);

pixelTest("each view has the shadows of every light", async (stage) => {
  const scene = darkScene();
  addFloor(scene);
  scene.add(planeMesh(0.5), MATTE, { rotation: LYING, position: [0, 1, 0] });
  const lights = [[0, -1, 1], [0, -1, -1]].map(([x, y, z]) =>
    scene.addLight({ type: "directional", direction: [x, y, z] })
  );
  const views = [LEFT, RIGHT].map((area) => ({ area, camera: overhead(4, 0.5) }));
  const lit = await stage.draw(scene, views[0].camera, { views });
  for (const light of lights) light.set({ shadows: true });
  const image = await stage.draw(scene, views[0].camera, { views });
  for (const x of [16, 48]) {
    for (const y of [16, 48]) assertClose(shadowAt(image, lit, x, y), 0.5, 0.02, `${x},${y}`);
    assert.equal(shadowAt(image, lit, x, 32), 0);
  }
}, EDGE);

/** A square whose shadow falls on the origin, until an offset moves it along X. */
function addShifted(scene: Scene, shift: Input<1>, options?: MaterialOptions) {
  const vertexOffset = graph.combine(3, shift, 0, 0);
  const outputs = { baseColor: [1, 1, 1], vertexOffset, maxVertexOffset: 1 } as const;
  const material = new Material(new MaterialProgram({ model: "unlit", ...outputs }), options);
  scene.add(planeMesh(), material, { rotation: LYING, position: [-1, 1, 0] });
}

pixelTest("an offset by the view direction casts as each view's camera sees it", async (stage) => {
  const scene = darkScene();
  addFloor(scene);
  scene.addLight(SUN);
  addShifted(scene, graph.swizzle(graph.viewDirection(), "x"));
  const views = [LEFT, RIGHT].map((area) => ({ area, camera: overhead(4, 0.5) }));
  const { camera } = views[1];
  await stage.draw(scene, camera, { views });
  // Too slight a turn for the view to leave its cascade.
  camera.setPosition(0.15, 0.5, 0);
  camera.lookAt([0, 0, 0], [0, 0, -1]);
  const followed = await stage.draw(scene, camera, { views });
  await stage.draw(darkScene(), camera);
  assertImagesMatch(followed, await stage.draw(scene, camera, { views }));
}, EDGE);

pixelTest("an offset from a render texture casts in the frame that shows it", async (stage) => {
  const scene = darkScene();
  addFloor(scene);
  scene.addLight(SUN);
  const camera = overhead(4, 0.5);
  const lit = await stage.draw(scene, camera);
  const shown = darkScene();
  const shift = new RenderTexture({ width: 1, height: 1, camera, scene: shown, samples: 1 });
  const red = graph.swizzle(graph.sample("shift", graph.constant([0.5, 0.5])), "x");
  addShifted(scene, red, { textures: { shift } });
  for (const metres of [1, 0]) {
    shown.background = [metres, 0, 0];
    assertShadow(measureShadow(await stage.draw(scene, camera), lit), [32 + 16 * metres, 32, 16]);
  }
}, EDGE);

pixelTest("when too many lights ask, the brightest keep their shadows", async (stage) => {
  const scene = darkScene();
  addFloor(scene);
  // Nine lamps in a grid, each above a small square. The one in the corner is the dimmest.
  const places = [-2, 0, 2].flatMap((x) => [-2, 0, 2].map((z) => [x, z]));
  places.forEach(([x, z], index) => {
    scene.add(planeMesh(0.2), MATTE, { rotation: LYING, position: [x, 1, z] });
    const beam = { direction: [0, -1, 0], outerCone: 0.4, intensity: index ? 8 : 4 } as const;
    scene.addLight({ type: "spot", position: [x, 2, z], ...beam, shadows: true });
  });
  await stage.draw(scene, overhead(8, 0.5));
  const image = await stage.draw(scene, overhead(8, 0.5));
  const isLit = places.map(([x, z]) => pixelAt(image, 32 + 8 * x, 32 + 8 * z)[0] > 0);
  assert.deepEqual(isLit, [true, ...Array(8).fill(false)]);
  assert.equal(stage.warnings.length, 1);
  assert.match(stage.warnings[0], /^9 spot and point lights ask for shadows, and 8 can/);
}, EDGE);

pixelTest("a shadow catcher shows shadows over the background, and nothing else", async (stage) => {
  const scene = darkScene();
  scene.background = [0.8, 0.4, 0.2];
  const catcher = shadowMaterial({ opacity: 0.75 });
  scene.add(planeMesh(100), catcher, { rotation: LYING });
  scene.add(planeMesh(), MATTE, { rotation: LYING, position: [-1, 1, 0] });
  const camera = overhead(4, 0.5);
  const background = scene.background.map(level);
  assertPixel(await stage.draw(scene, camera), 32, 32, background, 1);
  scene.addLight(SUN);
  const image = await stage.draw(scene, camera);
  assertPixel(image, 32, 32, scene.background.map((it) => level(it / 4)), 1);
  assertPixel(image, 8, 32, background, 1);

  // Glass lies over the shadow, though the catcher's centre is nearer to the camera than its own.
  const glass = unlitMaterial({ alphaMode: "blend", baseColor: [1, 1, 1, 0.25] });
  const pane = scene.add(boxMesh(1, 10, 1), glass, { position: [0, -4.9, 0] });
  const behindGlass = scene.background.map((it) => level(0.25 + 0.75 * it / 4));
  assertPixel(await stage.draw(scene, camera), 32, 32, behindGlass, 1);
  pane.remove();

  scene.backgroundAlpha = 0;
  const clear = await stage.draw(scene, camera);
  assertPixel(clear, 32, 32, [0, 0, 0, 0.75 * 255], 1);
  assert.equal(pixelAt(clear, 8, 32)[3], 0);

  // A ground brings its own light, which changes nothing but the ground.
  const studio = darkScene();
  studio.environment = 1;
  studio.background = [1, 1, 1];
  studio.add(boxMesh(), MATTE, { position: [0, 0.5, 0] });
  const [before, bounds] = [await stage.draw(studio, overhead(4, 2)), studio.bounds()];
  const ground = studio.addGround();
  const after = await stage.draw(studio, overhead(4, 2));
  assert.deepEqual(studio.bounds(), bounds);
  assert.deepEqual(pixelAt(after, 32, 32), pixelAt(before, 32, 32));
  assertPixel(after, 40, 30, [level(0.5), level(0.5), level(0.5)], 1);
  ground.remove();
  assert.equal(compareImages(await stage.draw(studio, overhead(4, 2)), before).maxDifference, 0);
}, EDGE);
