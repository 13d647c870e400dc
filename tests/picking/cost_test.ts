// What rays cost, in boxes measured and items tried.

import { seeded } from "../../bench/scenes/stages/random.ts";
import { boxMesh, type Ray, Scene, sphereMesh, unlitMaterial } from "../../scene/mod.ts";
import { BoxRay, stretchBox } from "../../scene/picking/boxes.ts";
import { Bvh } from "../../scene/picking/bvh.ts";
import { ObjectRay } from "../../scene/picking/object_ray.ts";
import { assert } from "../support/assert.ts";

/** How often a method of a class is called during `action`. */
function callsOf(type: { prototype: object }, name: string, action: () => unknown) {
  const original = Reflect.get(type.prototype, name);
  let calls = 0;
  Reflect.set(type.prototype, name, function (this: object, ...args: unknown[]) {
    calls++;
    return original.apply(this, args);
  });
  try {
    action();
  } finally {
    Reflect.set(type.prototype, name, original);
  }
  return calls;
}

const down = (x: number, z: number): Ray => ({ origin: [x, 9, z], direction: [0, -1, 0] });

Deno.test("a ray tests few of 20,000 objects, and few of 20,000 triangles, also far out", () => {
  const material = unlitMaterial();
  const box = boxMesh(0.5);
  for (const offset of [0, 1e9]) {
    const scene = new Scene();
    for (let i = 0; i < 20_000; i++) {
      scene.add(box, material, { position: [offset + i % 200, 0, Math.floor(i / 200)] });
    }
    scene.add(sphereMesh(2, 142), material, { position: [offset - 9, 0, 0] });
    for (const ray of [down(offset + 150.1, 90.2), down(offset - 8.2, 0.7)]) {
      const cast = () => assert.ok(scene.raycast(ray));
      assert.ok(callsOf(BoxRay, "entry", cast) < 120);
      assert.ok(callsOf(ObjectRay, "cross", cast) < 30);
    }
  }
});

/** A tree over small cubes in a plane, which counts its work. */
function countedTree(count: number) {
  const random = seeded(1);
  const places = Array.from({ length: count }, () => [100 * random(), 100 * random()]);
  const work = { measured: 0, tried: 0 };
  const bvh = new Bvh(count, (item, boxes, at) => {
    work.measured++;
    [...places[item], 0].forEach((it, axis) => stretchBox(boxes, at, axis, it, it + 0.1));
  });
  /** Casts a ray at an item, and gives the work since the last. */
  const cast = (item: number) => {
    const ray = new BoxRay([places[item][0], places[item][1], 5], [0, 0, -1], [0, 0, 0]);
    const tried: number[] = [];
    bvh.trace(ray, { near: 0, far: Infinity }, (item) => tried.push(item));
    assert.ok(tried.includes(item));
    const done = { measured: work.measured, tried: tried.length };
    work.measured = 0;
    return done;
  };
  return { bvh, places, work, cast };
}

Deno.test("a tree is built by its first ray, and one change measures one leaf", () => {
  const { bvh, places, work, cast } = countedTree(5000);
  bvh.refit();
  assert.equal(work.measured, 0);
  assert.equal(cast(0).measured, 2 * 5000);
  assert.equal(cast(1).measured, 0);
  places[7] = [-50, 200];
  bvh.refit([7]);
  assert.ok(cast(7).measured <= 6);
});

Deno.test("a tree that changes have made slow is built again, once", () => {
  for (const change of ["shuffled", "grown"]) {
    const { bvh, places, cast } = countedTree(5000);
    cast(0);
    if (change === "shuffled") {
      places.push(places.shift()!);
      bvh.refit();
    } else {
      places.push(...places.slice(1000).map(([x, y]) => [x + 100, y]));
      bvh.grow(places.length);
    }
    assert.ok(cast(places.length - 1).tried > 500, change);
    const later = Array.from({ length: 200 }, (_, item) => cast(item));
    assert.equal(later.filter(({ measured }) => measured > 0).length, 1, change);
    assert.ok(later.at(-1)!.tried < 20, change);
  }
});

Deno.test("items in one place, or ever closer together, still make a tree", () => {
  for (const placeOf of [() => 0, (item: number) => 2 ** (1000 - item / 10)]) {
    const { places, cast } = countedTree(20_000);
    places.forEach((place, item) => place.fill(placeOf(item)));
    cast(19_999);
  }
});
