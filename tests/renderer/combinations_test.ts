// A shader is put together from the parts that its features need, and any two of those must fit.
import { Renderer } from "../../renderer/mod.ts";
import type { Device } from "../../rhi/mod.ts";
import { createNullDevice, createNullSurface } from "../../rhi/null/mod.ts";
import {
  Camera,
  GpuBuffer,
  graph,
  Material,
  MaterialProgram,
  Mesh,
  type Model,
  Scene,
  shadowMaterial,
  standardMaterial,
  Texture,
  unlitMaterial,
} from "../../scene/mod.ts";
import { pairFile } from "../animation/files.ts";
import { parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { openTestDevice } from "../support/gpu.ts";
import { systemTest } from "../support/needs.ts";
import { overriding } from "./draw_counter.ts";
import { ballData, seeded } from "./random_scenes.ts";

const FEATURES = {
  material: ["lit", "layered", "unlit", "graph", "catcher"],
  alphaMode: ["opaque", "mask", "blend"],
  topology: ["triangles", "lines", "points"],
  placing: ["plain", "pooled", "instanced", "posed"],
  debugView: [undefined, "wireframe", "normals"],
  isWide: [false, true],
  hasNormals: [false, true],
  shadows: [false, true],
  environment: [0, 1],
  ambientOcclusion: [false, true],
  bloom: [0, 0.5],
} as const;

type Case = { [Name in keyof typeof FEATURES]: typeof FEATURES[Name][number] };

function pairsOf(chosen: Case) {
  // A debug view takes the place of the lighting, so such a case shows nothing of the other pairs.
  const choices = Object.entries(chosen).map(String);
  const pairs = choices.flatMap((a, index) => choices.slice(0, index).map((b) => `${a} ${b}`));
  return chosen.debugView ? pairs.filter((pair) => pair.includes("debugView")) : pairs;
}

/** Random cases, kept if they have a pair of choices that is new for their kind of material. */
function* cases() {
  const random = seeded(1);
  const seen = new Set<string>();
  const pick = ([name, values]: [string, readonly unknown[]]) => [
    name,
    values[Math.floor(random() * values.length)],
  ];
  while (true) {
    const candidates = Array.from({ length: 100 }, () => {
      const chosen = Object.fromEntries(Object.entries(FEATURES).map(pick)) as Case;
      const isLit = !["unlit", "catcher"].includes(chosen.material) && chosen.hasNormals;
      const pairs = pairsOf(chosen).map((pair) => `${pair} ${isLit}`);
      return { chosen, pairs: pairs.filter((pair) => !seen.has(pair)) };
    });
    const [best] = candidates.sort((a, b) => b.pairs.length - a.pairs.length);
    if (best.pairs.length === 0) return;
    for (const pair of best.pairs) seen.add(pair);
    yield best.chosen;
  }
}

const MAP = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4), colorSpace: "linear" });
const LAYERS = { clearcoat: 1, sheenRoughness: 1, iridescence: 1, anisotropy: 1, ior: 2 };
const GLASS = { transmission: 1, thickness: 1, dispersion: 1, diffuseTransmission: 1 };
const OWN_CODE = {
  code: `@group(3) @binding(0) var<uniform> tint: vec4f;
    fn tinted(at: vec3f, time: f32) -> vec3f { return tint.rgb * at * time; }`,
  entry: "tinted",
  width: 3,
} as const;

function materialOf({ material, alphaMode, isWide }: Case) {
  const surface = { alphaMode, ...isWide && { lineWidth: 3, pointSize: 3 } };
  const mapped = { ...surface, baseColorTexture: MAP };
  if (material === "catcher") return shadowMaterial();
  if (material === "unlit") return unlitMaterial(mapped);
  if (material === "lit") return standardMaterial({ ...mapped, normalTexture: MAP });
  if (material === "layered") return standardMaterial({ ...mapped, ...LAYERS, ...GLASS });
  const own = graph.wgsl(OWN_CODE, graph.worldPosition(), graph.time());
  const program = new MaterialProgram({
    model: "metallic-roughness",
    baseColor: graph.combine(4, own, graph.length(graph.screenUv())),
    vertexOffset: graph.add(own, graph.multiply(graph.viewDirection(), graph.localNormal())),
  });
  return new Material(program, { ...surface, bindings: { tint: new GpuBuffer({ size: 16 }) } });
}

function pairIn({ topology, hasNormals }: Case): Promise<Model> {
  const file = pairFile();
  const [primitive] = file.json.meshes[0].primitives;
  primitive.mode = { points: 0, lines: 1, triangles: 4 }[topology];
  if (!hasNormals) delete primitive.attributes.NORMAL;
  return parse(file);
}

async function sceneOf(chosen: Case) {
  const { topology, placing, hasNormals, shadows } = chosen;
  const scene = new Scene();
  scene.environment = chosen.environment;
  scene.addLight({ type: "directional", shadows });
  scene.addLight({ type: "point", position: [0, 0, 3], shadows });
  const material = materialOf(chosen);
  const mesh = new Mesh({ ...ballData(2), topology, ...!hasNormals && { normals: undefined } });
  if (placing === "posed") {
    const figure = scene.addModel(await pairIn(chosen));
    figure.objects[0].setMaterial(material);
    figure.play("Lift", { time: 0.5 });
  } else if (placing === "instanced") {
    scene.addInstances(mesh, material, { buffer: new GpuBuffer({ size: 48 }) });
  } else scene.add(mesh, material);
  return scene;
}

/** Draws on the null backend, and has `compiler` check each new shader. */
async function compile(chosen: Case, compiler: Device, known: Set<string>) {
  await using device = createNullDevice();
  using target = createNullSurface(device, { width: 8, height: 8 });
  const checking = overriding(device, {
    createShader(descriptor) {
      const { code } = descriptor.source;
      if (!known.has(code)) compiler.release(compiler.createShader(descriptor));
      known.add(code);
      return device.createShader(descriptor);
    },
  });
  using renderer = new Renderer(checking, { pooling: chosen.placing === "pooled" });
  const { debugView, ambientOcclusion, bloom } = chosen;
  const camera = new Camera({ position: [0, 0, 5], debugView, ambientOcclusion, bloom });
  renderer.render((await sceneOf(chosen)).snapshot(), { target, views: [{ camera }] });
}

systemTest("any two features of a material, a mesh and a view compile together", async () => {
  await using compiler = await openTestDevice();
  const known = new Set<string>();
  const failures: string[] = [];
  for (const chosen of cases()) {
    await compile(chosen, compiler, known)
      .catch((error) => failures.push(`${JSON.stringify(chosen)}: ${error.message}`));
  }
  assert.deepEqual(failures, []);
  assert.ok(known.size > 60, `${known.size} shaders`);
});
