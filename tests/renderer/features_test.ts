// An app loads a feature when a frame first needs it. A need that is overlooked would drop a pass.
import { RendererCore } from "../../renderer/core.ts";
import { ALL_FEATURES } from "../../renderer/features/all.ts";
import { FeatureLoader } from "../../renderer/features/loader.ts";
import type { FrameOptions, RendererOptions } from "../../renderer/mod.ts";
import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import {
  Camera,
  graph,
  Material,
  MaterialProgram,
  Mesh,
  planeMesh,
  RenderTexture,
  Scene,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { pairFile } from "../animation/files.ts";
import { parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { crowd, recordingStage } from "./stage.ts";

type Extras = Partial<FrameOptions> | void;
type Edit = (scene: Scene, camera: Camera, draw: () => Promise<void>) => Extras | Promise<Extras>;

const ALL = Object.keys(ALL_FEATURES);
const TEXEL = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });

const adding = (material: Material, mesh = planeMesh()): Edit => (scene) =>
  void scene.add(mesh, material);

function overlayOf(atlas: Texture) {
  const quad = { x: 0, y: 0, width: 8, height: 8, color: [1, 1, 1, 1] } as const;
  return { overlay: { atlas, quads: [quad] } };
}

function bloomingScreen() {
  const scene = new Scene();
  scene.add(planeMesh(), standardMaterial(), { position: [0, 0, -3] });
  return new RenderTexture({ width: 32, height: 32, scene, camera: new Camera({ bloom: 1 }) });
}

function showingByWgsl(screen: Texture) {
  const code = `@group(3) @binding(0) var screen: texture_2d<f32>;
    fn corner() -> vec4f { return textureLoad(screen, vec2u(), 0); }`;
  const baseColor = graph.wgsl({ code, entry: "corner", width: 4 });
  return new Material(new MaterialProgram({ model: "unlit", baseColor }), { bindings: { screen } });
}

function meshOf(triangles: number, submeshCount = 1) {
  const submeshes = Array(submeshCount).fill({ start: 0, count: 3 * triangles });
  const indices = new Uint16Array(3 * triangles).map((_, at) => at % 3);
  const positions = Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0);
  return new Mesh({ positions, indices, submeshes });
}

const CASES: Record<string, [edit: Edit, loaded: string[], options?: RendererOptions]> = {
  "an unlit, blended object": [adding(unlitMaterial({ alphaMode: "blend" })), []],
  "a lit material": [adding(standardMaterial()), ["lighting"]],
  "the sky": [(scene) => void (scene.sky = true), ["lighting"]],
  "a lamp": [(scene) => void scene.addLight({ type: "point", range: 5 }), ["lighting"]],
  "a ground": [(scene) => void scene.addGround(), ["lighting", "shadows"]],
  "glass": [adding(standardMaterial({ transmission: 1 })), ["hdr", "lighting"]],
  "bloom": [(_, camera) => void (camera.bloom = 1), ["hdr"]],
  "ambient occlusion": [
    (_, camera) => void (camera.ambientOcclusion = true),
    ["ambientOcclusion", "lighting"],
  ],
  "a debug view": [(_, camera) => void (camera.debugView = "wireframe"), ["debugViews"]],
  "a pose": [
    async (scene) => void scene.addModel(await parse(pairFile())).play("Lift", { time: 0.5 }),
    ["deformation"],
  ],
  "an overlay": [() => overlayOf(TEXEL), ["overlays"]],
  "a user's pass that changes the camera": [
    (_, camera) => {
      const setup = () => {
        camera.debugView = "wireframe";
        return () => {};
      };
      return { passes: [{ at: "before", setup }] };
    },
    ["ambientOcclusion", "debugViews", "hdr", "lighting", "userPasses"],
  ],
  "two million triangles": [
    (scene) => {
      const mesh = meshOf(40_000);
      for (let count = 0; count < 50; count++) scene.add(mesh, unlitMaterial());
    },
    ["largeWorlds"],
  ],
  "a mesh that has shrunk": [
    async (scene, _, draw) => {
      const mesh = meshOf(50_000);
      const material = unlitMaterial();
      scene.add(mesh, material);
      await draw();
      mesh.update({ indices: mesh.indices.slice(0, 3000) });
      for (let count = 0; count < 45; count++) scene.add(mesh, material);
    },
    ["largeWorlds"],
  ],
  "forced pooling": [() => {}, ["largeWorlds"], { pooling: true }],
  "forced occlusion culling": [() => {}, ["largeWorlds"], { occlusion: true }],
  "forced levels of detail": [
    adding(unlitMaterial(), meshOf(300)),
    ["largeWorlds"],
    { levelsOfDetail: true },
  ],
  "many objects": [(scene) => void crowd(scene), ALL],
  "many submeshes": [adding(unlitMaterial(), meshOf(1, 65)), ALL],
  "a render texture": [adding(unlitMaterial({ baseColorTexture: bloomingScreen() })), ALL],
  "a render texture in a user's WGSL": [adding(showingByWgsl(bloomingScreen())), ALL],
  "a render texture in an overlay": [() => overlayOf(bloomingScreen()), ALL],
};

for (const [name, [edit, loaded, options = {}]] of Object.entries(CASES)) {
  Deno.test(`${name} loads what it needs, and is drawn as if all had been there`, async () => {
    await using whole = recordingStage(undefined, options);
    await using device = createNullDevice();
    using target = createNullSurface(device, whole.surface);
    const loader = new FeatureLoader(options);
    const core = new RendererCore(device, loader.loaded, options);
    const scene = new Scene();
    const drawBoth = async (extras: Extras) => {
      const frame = { target, views: [{ camera: whole.camera }], ...extras };
      let loading;
      while ((loading = loader.loadFor(scene.snapshot(), frame))) await loading;
      device.clearCommands();
      core.render(scene.snapshot(), frame);
      const { commands } = whole.frame(scene, { ...extras });
      assert.deepEqual(device.commands.map(({ op }) => op), commands.map(({ op }) => op));
    };
    try {
      scene.add(planeMesh(), unlitMaterial());
      await drawBoth();
      await drawBoth(await edit(scene, whole.camera, drawBoth));
      assert.deepEqual(Object.keys(loader.loaded).sort(), loaded);
    } finally {
      core.close();
    }
  });
}
