import {
  AnimationClip,
  boxMesh,
  Camera,
  type Playback,
  Scene,
  standardMaterial,
} from "../../scene/mod.ts";
import { assertClose, parse } from "../gltf/helpers.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder } from "../support/gltf.ts";
import { animate, pairFile, turnZ } from "./files.ts";
import { placed, rightOf, verticesOf } from "./reading.ts";

/** A pair, and a check of how high its right square is after some seconds. */
async function pair() {
  const made = await placed(pairFile());
  const after = (seconds: number, height: number) => {
    made.scene.advance(seconds);
    assertClose(rightOf(made.scene), [1, height, 0]);
  };
  return { ...made, after };
}

Deno.test("a clip loops, takes a speed, pauses, seeks and stops", async () => {
  const { scene, figure, after } = await pair();
  after(5, 0);
  const lift = figure.play("Lift");
  after(0.25, 0.5);
  after(1, 0.5);
  assert.equal(figure.play("Lift"), lift);
  after(0, 0.5);
  lift.speed = -2;
  after(0.25, 1.5);
  lift.paused = true;
  after(0.1, 1.5);
  lift.time = 0.1;
  after(0.1, 0.2);
  lift.paused = false;
  after(0.025, 0.1);
  figure.stop();
  after(0.1, 0);
  assert.deepEqual([figure.playbacks, await lift.finished], [[], false]);
  assertClose([scene.time], [6.825]);
});

Deno.test("a clip that plays once holds its end and says so once", async () => {
  const { scene, figure, after } = await pair();
  const ends: Playback[] = [];
  const lift = figure.play("Lift", { loop: false, onEnd: (playback) => ends.push(playback) });
  for (let frame = 0; frame < 9; frame++) scene.advance(0.1);
  assert.deepEqual([lift.ended, ends.length], [false, 0]);
  after(0.1, 2);
  after(3, 2);
  assert.deepEqual([lift.ended, ends, await lift.finished], [true, [lift], true]);
  figure.play("Lift");
  after(0.5, 1);
  after(0.7, 2);
  assert.equal(ends.length, 2);

  const onEnd = () => figure.play("Lift", { loop: true });
  figure.play("Drop", { loop: false, speed: -1, onEnd });
  after(0.25, -1.5);
  after(1, 0);
  after(0.25, 0.5);
});

Deno.test("a listener that throws keeps no other from hearing", async () => {
  const { model, scene, figure } = await pair();
  let heard = 0;
  figure.play(0, { loop: false, onEnd: () => assert.fail("mine") });
  scene.addModel(model).play(0, { loop: false, onEnd: () => heard++ });
  assert.throws(() => scene.advance(2), /mine/);
  scene.advance(2);
  assert.equal(heard, 1);
});

Deno.test("clips fade into each other, and blend by weight", async () => {
  const { scene, figure, after } = await pair();
  const held = { speed: 0, time: 0.5 };
  figure.play("Lift", { ...held, fade: 1 });
  after(0.25, 0.25);
  after(1, 1);
  // Asking again in every frame does not begin the fade again.
  for (let frame = 0; frame < 5; frame++, scene.advance(0.05)) {
    figure.play("Drop", { ...held, fade: 1 });
  }
  after(0, 0.75 - 0.25);
  after(0.75, -1);
  assert.deepEqual(figure.playbacks.map(({ clip }) => clip.name), ["Drop"]);
  const lift = figure.play("Lift", { ...held, weight: 3 });
  after(0, (3 - 1) / 4);
  figure.play("Raise", { ...held, weight: 1 });
  after(0, 0.5 + 0.5);
  lift.fadeTo(0, 1);
  after(2, -1 + 0.5);
  figure.stop({ fade: 2 });
  after(1, -0.5 + 0.25);
  after(1, 0);
});

Deno.test("a fade that interrupts another lets none of the default pose through", async () => {
  const { scene, figure } = await pair();
  figure.play("Lift");
  figure.play("Drop", { fade: 1 });
  scene.advance(0.5);
  for (let frame = 1; frame <= 4; frame++) {
    const raise = figure.play("Raise", { fade: 1 });
    scene.advance(0.25);
    const total = figure.playbacks.reduce((sum, { weight }) => sum + weight, 0);
    assertClose([raise.weight, total], [frame / 4, 1]);
  }
  assert.equal(figure.playbacks.length, 1);
});

Deno.test("placements play on their own, and a removed one stops", async () => {
  const { model, scene, figure, after } = await pair();
  const [other, still] = [scene.addModel(model), scene.addModel(model)];
  figure.play("Lift");
  const drop = other.play("Drop");
  after(0.5, 1);
  assertClose([rightOf(scene, 1)[1], rightOf(scene, 2)[1]], [-1, 0]);
  assert.equal(other.objects[0].mesh, still.objects[0].mesh);
  other.remove();
  const box = scene.add(boxMesh(), standardMaterial());
  after(0.25, 1.5);
  assert.deepEqual([await drop.finished, box.position], [false, [0, 0, 0]]);
  assert.throws(() => other.play("Drop"), { code: "removed" });
  figure.find("right")!.remove();
  after(0.1, 1.5);
});

Deno.test("joints carry objects, and users pose them and set weights", async () => {
  const { scene, figure, after } = await pair();
  const right = figure.find("right")!;
  const held = scene.add(boxMesh(), standardMaterial(), { parent: right, position: [0, 0, 1] });
  right.setPosition(2, 3, 0);
  after(0, 3);
  figure.setMorphWeight("raised", 0.5);
  after(0, 3.5);
  assert.deepEqual([figure.getMorphWeight(0), figure.getMorphWeight("raised", "body")], [.5, .5]);

  // A clip takes only what it has tracks for.
  right.setScale(2);
  figure.play("Lift");
  scene.advance(0.5);
  assertClose(held.worldPosition, [1, 1, 2]);
  after(0, 1 + 2 * 0.5);
  figure.stop();

  const ragdoll = scene.addGroup({ position: [-1, 5, 0] });
  right.parent = ragdoll;
  after(0, 5 + 1);
  ragdoll.setPosition(-1, 7, 0);
  after(0, 7 + 1);
  figure.objects[0].setMaterial(standardMaterial());
  after(0, 7 + 1);
});

Deno.test("a part that gets its own mesh back takes up its pose, alone or in a crowd", async () => {
  for (const others of [0, 70]) {
    for (const swapsFirst of [false, true]) {
      const { model, scene, figure, after } = await pair();
      for (let i = 0; i < others; i++) scene.addModel(model).play("Lift");
      const [part] = figure.objects;
      const { mesh, materials } = part;
      const box = boxMesh();
      if (swapsFirst) part.setMesh(box, materials);
      figure.play("Lift", { time: 0.25 });
      scene.snapshot();
      part.setMesh(box, materials);
      assert.equal(verticesOf(scene).length, box.positions.length);
      part.setMesh(mesh, materials);
      after(0, 0.5);
      after(0.25, 1);

      // The slot's next object has no pose.
      part.remove();
      scene.add(box, materials).setMesh(mesh, materials);
      assertClose(verticesOf(scene), [...mesh.positions]);
    }
  }
});

Deno.test("a posed mesh takes new indices, and refuses another number of vertices", async () => {
  const { scene, figure, after } = await pair();
  const { mesh } = figure.objects[0];
  const isHit = (x: number, y: number) =>
    scene.raycast({ origin: [x, y, 5], direction: [0, 0, -1] }) !== undefined;
  figure.play("Lift");
  after(0.5, 1);
  assert.deepEqual([isHit(-1.1, 0), isHit(1.1, 1)], [true, true]);
  mesh.update({ indices: mesh.indices.slice(6) });
  after(0.25, 1.5);
  assert.deepEqual([isHit(-1.1, 0), isHit(1.1, 1.5)], [false, true], "the left square is gone");

  const indices = Uint16Array.of(0, 1, 2);
  const half = { positions: mesh.positions.slice(0, 12), normals: mesh.normals!.slice(0, 12) };
  assert.throws(() => mesh.update({ ...half, indices }), { code: "invalid-mesh" });
  assert.equal(mesh.vertexCount, 8);
});

Deno.test("clips built in code play on models, objects, lights, cameras and materials", async () => {
  const { scene, figure } = await pair();
  const times = [0, 2];
  const wave = new AnimationClip({
    tracks: [
      { node: "left", property: "rotation", times, values: [...turnZ(0), ...turnZ(180)] },
      { node: "body", property: "weights", morphTarget: "raised", times, values: [0, 2] },
    ],
  });
  figure.play(wave, { time: 1 });
  assertClose(rightOf(scene), [-1 - 1, 2, 0]);

  const material = standardMaterial({ name: "paint", roughness: 0.25 });
  const box = scene.add(boxMesh(), material, { position: [9, 9, 9] });
  const lamp = scene.addLight({ type: "point", name: "lamp", parent: box });
  const camera = new Camera({ name: "eye", parent: box });
  const player = scene.animate(box);
  player.play(
    new AnimationClip({
      tracks: [
        { property: "position", times, values: [1e9, 0, 0, 1e9 + 1, 0, 0] },
        { node: "lamp", property: "intensity", times, values: [0, 10] },
        { node: "eye", property: "fovY", times, values: [1, 2] },
        { material: "paint", property: "roughness", times, values: [0, 1] },
      ],
    }),
  );
  const seen = () => [box.position[0], lamp.state.intensity, material.get("roughness")[0]];
  scene.advance(1);
  assert.deepEqual(seen(), [1e9 + 0.5, 5, 0.5]);
  assert.deepEqual(camera.projection, { type: "perspective", fovY: 1.5, near: 0.01 });
  player.stop();
  assert.deepEqual(seen(), [9, 1, 0.25]);
  assert.equal(scene.animate(figure), figure);

  const slide = new AnimationClip({
    tracks: [{ property: "scale", times: [1], values: [1, 2, 3] }],
  });
  const sliding = player.play(slide);
  box.remove();
  scene.advance(1);
  assert.equal(await sliding.finished, false);

  const group = scene.addGroup();
  const once = scene.animate(group).play(slide, { loop: false });
  group.remove();
  scene.advance(10);
  assert.equal(await once.finished, false, "a removed node's clip never reaches its end");
});

Deno.test("another file's clip finds its nodes and materials by name", async () => {
  const { scene, figure, after } = await pair();
  const file = new GltfBuilder();
  const times = [0, 1];
  const values = [2, 0, 0, 2, 6, 0];
  // Here "right" has the index that "left" has in the pair.
  animate(file, "Leap", { to: [file.root({ name: "right" }), "translation"], times, values });
  animate(file, "Wag", { to: [file.root({ name: "tail" }), "translation"], times, values });
  file.show(file.quad({ material: file.add("materials", { name: "paint" }) }));
  const roughness = "/materials/0/pbrMetallicRoughness/roughnessFactor";
  animate(file, "Dull", { to: roughness, times, values: [0, 1] });
  const [leap, wag, dull] = (await parse(file)).animations!;

  assert.equal(figure.play(leap).clip, leap);
  after(0.5, 3);
  assertClose(figure.find("left")!.position, [-1, 0, 0]);
  assert.throws(() => figure.play(wag), /clip "Wag".*no node "tail"; it has.*"right"/);
  const paint = standardMaterial({ name: "paint" });
  scene.animate(scene.add(boxMesh(), paint)).play(dull, { time: 0.25 });
  assertClose(paint.get("roughness"), [0.25]);
});

Deno.test("a mistake is named, and changes nothing", async () => {
  const { scene, figure, after } = await pair();
  figure.play("Lift");
  const clip = (more: object) =>
    new AnimationClip({
      name: "Mine",
      tracks: [{ node: "left", property: "scale", times: [0], values: [1, 1, 1], ...more }],
    });
  const mistakes: [() => unknown, RegExp][] = [
    [() => figure.play("lift"), /play "lift" on "test.glb": its clips are "Lift", "Drop", "Raise"/],
    [() => scene.animate(scene.addGroup()).play("Hop"), /"Hop" on an unnamed node: it has no/],
    [() => figure.play(3), /Cannot play 3 on/],
    [() => figure.play("Drop", { fade: -1 }), /fade's seconds to -1/],
    [() => figure.play("Drop", { speed: NaN }), /speed to \[NaN\]/],
    [() => figure.play("Drop", { timeScale: 2 } as object), /"timeScale" is no option/],
    [() => figure.play(clip({ node: "tail" })), /clip "Mine".*no node "tail"; it has.*"right"/],
    [() => figure.play(clip({ property: "size" })), /no property "size"; it has position/],
    [() => figure.play(clip({ values: [1] })), /1 numbers for each value, and needs 3/],
    [() => figure.play(clip({ property: "weights" })), /"left" has no morph target/],
    [() => clip({ times: [1, 0, 2] }), /clip "Mine": track 0 has times out of order at key 1/],
    [() => clip({ values: [1, NaN, 1] }), /the value NaN/],
    [() => clip({ interpolation: "LINEAR" }), /not step, linear or cubic/],
    [() => figure.setMorphWeight("smile", 1), /"smile": node "body" has "raised"/],
    [() => scene.advance(NaN), /advance by to NaN/],
    [() => new Scene().animate("box" as never), /Cannot animate box/],
  ];
  for (const [mistake, message] of mistakes) {
    assert.throws(mistake, { name: "SceneError", message });
  }
  after(0.5, 1);
});

Deno.test("a clip that is fading out finishes that fade, whatever weight it is given", async () => {
  const { figure, after } = await pair();
  const lift = figure.play("Lift", { speed: 0, time: 0.5 });
  lift.stop({ fade: 1 });
  after(0.25, 0.75);
  lift.weight = 1;
  after(0.25, 0.5);
  lift.fadeTo(1, 0.1);
  after(0.25, 0.25);
});
