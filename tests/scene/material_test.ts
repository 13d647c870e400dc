import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import {
  graph,
  Material,
  MaterialProgram,
  planeMesh,
  Scene,
  standardMaterial,
  Texture,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";

const tint = graph.parameter("tint", [1, 1, 1]);

Deno.test("a wrong graph fails to compile, and its error names the node", () => {
  const cases: [() => unknown, RegExp][] = [
    // @ts-expect-error: a vec3 and a vec2
    [() => graph.add(tint, graph.uv()), /add\(parameter\("tint"\), uv\(0\)\): vec3 and vec2/],
    // @ts-expect-error: a vec3 as UVs
    [() => graph.sample("map", tint), /sample\("map", parameter\("tint"\)\): input 1 is a vec3/],
    // @ts-expect-error: a vec2 as the amount
    [() => graph.mix(tint, 0, graph.uv(1)), /mix\(parameter\("tint"\), 0, uv\(1\)\)/],
    // @ts-expect-error: a vec2 as a colour
    [() => new MaterialProgram({ model: "unlit", baseColor: graph.uv() }), /uv\(0\) is a vec2/],
    // @ts-expect-error: not an output of this model
    [() => new MaterialProgram({ model: "unlit", baseColor: tint, metallic: 1 }), /"metallic"/],
    [() => graph.swizzle(tint, "xw"), /swizzle\("xw", parameter\("tint"\)\): a vec3/],
    [() => graph.combine(3, tint, 1), /4 components/],
    [() => graph.constant(NaN), /NaN/],
    [() => graph.uv(4), /uv\(4\)/],
    [() => graph.abs({ ...tint }), /a value is a node/],
    [() => {
      const baseColor = graph.multiply(tint, graph.parameter("tint", 2));
      return new MaterialProgram({ model: "unlit", baseColor });
    }, /parameter\("tint"\) has two defaults/],
  ];
  for (const [make, message] of cases) assert.throws(make, { code: "invalid-material", message });
});

Deno.test("a material checks its parameters and textures against the program", () => {
  const baseColor = graph.multiply(tint, graph.swizzle(graph.sample("map"), "rgb"));
  const program = new MaterialProgram({ model: "unlit", baseColor });
  assert.throws(() => new Material(program), /samples "map"/);
  const map = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });
  const material = new Material(program, { textures: { map }, parameters: { tint: [0, 1, 0] } });
  assert.throws(() => material.set("tnit", 1), /no parameter "tnit"; it has tint/);
  assert.throws(() => material.set("tint", 1), /give 3 finite numbers/);
  assert.deepEqual(material.get("tint"), [0, 1, 0]);
});

Deno.test("options that would silently do the wrong thing are refused", () => {
  const normalTexture = new Texture({ width: 1, height: 1, pixels: new Uint8Array(4) });
  assert.throws(() => standardMaterial({ normalTexture }), /colorSpace: "linear"/);
  // @ts-expect-error: another engine's name
  assert.throws(() => standardMaterial({ metalness: 1 }), /"metalness" is no option/);
  // @ts-expect-error: a hex colour
  assert.throws(() => standardMaterial({ baseColor: "#f00" }), /srgb\("#f00"\)/);
  // @ts-expect-error: a position as the placement
  assert.throws(() => new Scene().add(planeMesh(), standardMaterial(), [1, 2, 3]), /position/);
});

Deno.test("a scene that takes no snapshot lets go of removed meshes and materials", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const scene = new Scene();
  const used = Array.from({ length: 10 }, () => {
    const parts = [planeMesh(), standardMaterial()] as const;
    scene.add(...parts).remove();
    return parts.map((part) => new WeakRef(part));
  });
  // A weak reference holds its target until the task that made it ends.
  await new Promise((resolve) => setTimeout(resolve));
  collectGarbage();
  assert.equal(used.flat().filter((part) => part.deref()).length, 0);
  assert.equal(scene.objectCount, 0);
});

Deno.test("built-in materials that differ only in values share a program", () => {
  const [a, b] = [standardMaterial({ metallic: 1 }), standardMaterial({ baseColor: [1, 0, 0] })];
  assert.equal(a.program, b.program);
  assert.deepEqual([a.get("metallic"), b.get("baseColor")], [[1], [1, 0, 0, 1]]);
});
