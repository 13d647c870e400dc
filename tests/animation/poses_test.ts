/** Poses against glTF's formulas, and against three.js. */

// @ts-types="npm:@types/three@0.188.0"
import * as THREE from "npm:three@0.188.0";
// @ts-types="npm:@types/three@0.188.0/examples/jsm/loaders/GLTFLoader.js"
import { GLTFLoader } from "npm:three@0.188.0/examples/jsm/loaders/GLTFLoader.js";
import { assertClose, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { boxFile } from "../support/gltf.ts";
import { animate, pairFile, tangle, turnZ } from "./files.ts";
import { expectedPose } from "./formulas.ts";
import { placed, rightOf, verticesOf } from "./reading.ts";

const INTERPOLATIONS = ["STEP", "LINEAR", "CUBICSPLINE"] as const;
/** Before the first keys, between keys in no order, and at the end. */
const TIMES = [0, 1.7, 0.45, 1.01, 2];
/** Vertices and palettes are 32-bit floats. */
const TOLERANCE = 1e-5;

for (const interpolation of INTERPOLATIONS) {
  Deno.test(`${interpolation} keys pose 300 joints and 8 influences as glTF says`, async () => {
    const made = tangle(1, { joints: 300, influences: 8, interpolation });
    const { model, scene, figure } = await placed(made.file);
    assert.deepEqual(model.warnings, []);
    const withNodes = scene.addModel(model);
    const last = withNodes.find("joint299")!;
    const [body, prop] = ["body", "prop"].map((it) => model.parts.findIndex((p) => p.name === it));
    for (const time of TIMES) {
      const expected = expectedPose(made, time);
      for (const [index, player] of [figure, withNodes].entries()) {
        player.play("A", { loop: false, time });
        assertClose(verticesOf(scene, 2 * index + body), expected.positions, TOLERANCE);
        assertClose(verticesOf(scene, 2 * index + prop), expected.prop, TOLERANCE);
      }
      assertClose(last.worldMatrix, expected.worlds[299], 1e-7);
    }
    // Nodes that are made late take over the pose.
    assertClose(figure.find("joint299")!.worldMatrix, last.worldMatrix, 1e-12);
    assertClose(verticesOf(scene, body), verticesOf(scene, 2 + body));
    assertClose(verticesOf(scene, prop), verticesOf(scene, 2 + prop));
  });

  Deno.test(`${interpolation} keys, alone and blended, agree with three.js's mixer`, async () => {
    const { file } = tangle(2, { joints: 12, influences: 4, interpolation });
    const { model, scene, figure } = await placed(file);
    const peer = await new GLTFLoader().parseAsync(file.glb().buffer as ArrayBuffer, "");
    const mixer = new THREE.AnimationMixer(peer.scene);
    const actions = peer.animations.map((clip) => mixer.clipAction(clip).play());
    const body = peer.scene.getObjectByName("body") as THREE.SkinnedMesh;
    const slot = model.parts.findIndex(({ name }) => name === "body");
    for (const weights of [[1, 0], [0.3, 0.7], [0.4, 0], [0.2, 0.5], [1, 3]]) {
      weights.forEach((weight, clip) => {
        actions[clip].weight = weight;
        figure.play(clip, { weight });
      });
      // Past the end of the loop, too.
      for (const seconds of [0.37, 0.52]) {
        mixer.update(seconds);
        scene.advance(seconds);
        peer.scene.updateMatrixWorld();
        const expected = Array.from({ length: 24 }, (_, vertex) => {
          return body.localToWorld(body.getVertexPosition(vertex, new THREE.Vector3())).toArray();
        });
        assertClose(verticesOf(scene, slot), expected.flat(), 1e-4);
      }
    }
  });
}

Deno.test("bounds hold every pose, and follow it", async () => {
  for (let seed = 0; seed < 10; seed++) {
    const { file } = tangle(seed, {
      joints: 1 + seed,
      influences: 4,
      interpolation: "CUBICSPLINE",
    });
    const { scene, figure } = await placed(file);
    figure.objects.find(({ name }) => name === "prop")!.remove();
    const slot = figure.objects[0] === figure.find("body")!.children[0] ? 0 : 1;
    figure.play("A");
    for (let step = 0; step < 8; step++, scene.advance(0.25)) {
      const { min, max } = scene.bounds()!;
      verticesOf(scene, slot).forEach((value, at) =>
        assert.ok(value >= min[at % 3] - TOLERANCE && value <= max[at % 3] + TOLERANCE)
      );
    }
  }
  const { scene, figure } = await placed(pairFile());
  figure.play("Lift", { time: 0.5 });
  assert.deepEqual(scene.bounds(), { min: [-1.5, -0.5, 0], max: [1.5, 1.5, 0] });
});

Deno.test("rotations may be 16-bit, and the same time gives the same pose", async () => {
  const file = boxFile();
  const values = Int16Array.from([...turnZ(0), ...turnZ(90)], (part) => Math.round(part * 32767));
  animate(file, "Turn", { to: [0, "rotation"], times: [1, 3], values });
  const { model, scene, figure } = await placed(file);
  assert.equal(model.animations![0].duration, 3);
  figure.play("Turn");
  for (let step = 0; step < 20; step++) scene.advance(0.25);
  const sought = scene.addModel(model);
  sought.play("Turn").time = 2;
  assertClose(figure.nodes[0].rotation, turnZ(45), 1e-4);
  assert.deepEqual(sought.nodes[0].rotation, figure.nodes[0].rotation);
});

Deno.test("a skin is exact a billion metres out, whether the model or its joint goes there", async () => {
  const file = pairFile();
  animate(file, "Leave", { to: [1, "translation"], times: [0], values: [2 ** 30, 0, 0] });
  const { scene, figure } = await placed(file);
  figure.play("Lift", { time: 0.001 });
  figure.setPosition(0, 1e9, 0);
  assertClose(rightOf(scene), [1, 1e9 + 0.002, 0]);
  figure.play("Leave", { weight: 1 });
  assertClose(rightOf(scene), [2 ** 30 + 2, 1e9 + 0.002, 0]);
  figure.find("left")!.setPosition(-1e9, 0, 0.001);
  assertClose(rightOf(scene), [2 - 1e9, 1e9 + 0.002, 0.001]);
});

Deno.test("a skinned mesh ignores its own node, and a part can grow from nothing", async () => {
  const file = pairFile();
  const attributes = { TRANSLATION: file.accessor([0, 0, 4], 3) };
  const extensions = file.extension("EXT_mesh_gpu_instancing", { attributes });
  const seed = file.show(file.quad(), { scale: [0, 0, 0], extensions });
  const grow = { times: [0, 1], values: [0, 0, 0, 2, 2, 2] };
  animate(file, "Grow", { to: [seed, "scale"], ...grow }, { to: [2, "scale"], ...grow });
  const { scene, figure } = await placed(file);
  const growth = figure.play("Grow", { time: 0.25 });
  for (const _ of ["folded", "with nodes"]) {
    assertClose(verticesOf(scene, 1).slice(0, 3), [-0.5, 0.5, 2]);
    growth.time = 0;
    assertClose(rightOf(scene), [1, 0, 0]);
    growth.time = 0.25;
    assert.equal(figure.nodes.length, 4);
  }
});

Deno.test("a mirrored joint turns its own faces and no others", async () => {
  const file = pairFile();
  file.json.nodes[0].scale = [-1, 1, 1];
  file.json.nodes[1].scale = [1, 1, 1];
  const indices = async () => [...(await parse(file)).parts[0].mesh.indices];
  assert.deepEqual(await indices(), [0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6]);
  // The child's mirror undoes its parent's.
  file.json.nodes[1].scale = [-1, 1, 1];
  assert.deepEqual(await indices(), [0, 2, 1, 0, 3, 2, 4, 5, 6, 4, 6, 7]);
  const { mesh } = (await parse(file)).parts[0];
  assertClose(mesh.normals!.filter((_, at) => at % 3 === 2), Array(8).fill(1));
});
