// Random scenes, edits and rays, against a search of every triangle in the world's space.

import { between, choose, type Random, seeded } from "../../bench/scenes/stages/random.ts";
import {
  axisAngle,
  boxMesh,
  Mesh,
  type Ray,
  Scene,
  type SceneNode,
  type SceneObject,
  sphereMesh,
  unlitMaterial,
  type Vec3,
  vec3,
} from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { fc } from "../support/property.ts";

/** The scene keeps rotations and scales as 32-bit floats, and a grazing ray magnifies their error. */
const TOLERANCE = 1e-3;
const MATERIALS = [unlitMaterial(), unlitMaterial({ doubleSided: true })];

/** Möller and Trumbore's test of every triangle. */
function bruteForce(objects: SceneObject[], { origin, direction }: Ray, backFaces: boolean) {
  let nearest;
  for (const object of objects.filter((it) => it.worldVisible)) {
    const { mesh, materials, worldMatrix } = object;
    const [x, y, z] = ([[1, 0, 0], [0, 1, 0], [0, 0, 1]] as const)
      .map((axis) => vec3.transformDirection(axis, worldMatrix));
    const winding = Math.sign(vec3.dot(x, vec3.cross(y, z))) || 1;
    const corner = (at: number) => {
      const [x, y, z] = mesh.positions.subarray(3 * mesh.indices[at]);
      return vec3.transformPoint([x, y, z], worldMatrix);
    };
    for (const [submesh, { start, count }] of mesh.submeshes.entries()) {
      for (let at = start; at < start + count; at += 3) {
        const a = corner(at);
        const [ab, ac] = [1, 2].map((next) => vec3.subtract(corner(at + next), a));
        const p = vec3.cross(direction, ac);
        const volume = vec3.dot(ab, p);
        if (volume * winding < 0 && !backFaces && !materials[submesh].doubleSided) continue;
        const away = vec3.subtract(origin, a);
        const q = vec3.cross(away, ab);
        const [u, v, distance] = [vec3.dot(away, p), vec3.dot(direction, q), vec3.dot(ac, q)]
          .map((it) => it / volume);
        if (!(u >= 0 && v >= 0 && u + v <= 1 && distance >= 0)) continue;
        if (nearest && nearest.distance < distance) continue;
        const normal = vec3.normalize(vec3.scale(vec3.cross(ab, ac), volume));
        nearest = { object, submesh, triangle: at / 3, distance, normal, u, v };
      }
    }
  }
  return nearest;
}

class RandomWorld {
  readonly scene = new Scene();
  objects: SceneObject[] = [];
  readonly #groups: SceneNode[];
  readonly #soups: Mesh[];
  readonly #meshes: Mesh[];

  constructor(readonly random: Random, readonly center: Vec3) {
    this.#soups = [0, 1].map(() => new Mesh(this.#soup()));
    this.#meshes = [...this.#soups, boxMesh(), sphereMesh(0.7, 6)];
    this.#groups = [0, 1].map(() => this.scene.addGroup(this.#placement(center, 1)));
    for (let left = choose(random, 60); left > 0; left--) this.#add();
  }

  point(extent: number): Vec3 {
    const [x, y, z] = [0, 1, 2].map(() => between(this.random, -extent, extent));
    return [x, y, z];
  }

  edit() {
    const object = this.#any(this.objects);
    if (!object) return this.#add();
    const soup = this.#any(this.#soups);
    const group = this.#any(this.#groups);
    const { position, rotation, scale } = this.#placement(object.parent ? [0, 0, 0] : this.center);
    this.#any<() => unknown>([
      () => this.#add(),
      () => object.setPosition(...position),
      () => object.setRotation(...rotation),
      () => object.setScale(...scale),
      () => object.visible = !object.visible,
      () => object.setMesh(this.#any(this.#meshes), this.#any(MATERIALS)),
      () => (object.remove(), this.objects = this.objects.filter((it) => it !== object)),
      () => group.setRotation(...rotation),
      () => group.visible = !group.visible,
      () => soup.update(this.#soup()),
      () => soup.update({ positions: soup.positions.map((value) => value + 0.5) }),
      () => soup.update({ positions: Float32Array.from(this.point(4)) }, { firstVertex: 1 }),
      () => soup.update({ indices: soup.indices.toReversed() }),
      () => this.objects.forEach((it) => it.setPosition(...vec3.add(it.position, this.point(1)))),
      // A renderer's snapshot, which the rays miss.
      () => this.scene.snapshot(),
    ])();
  }

  #any<Item>(items: Item[]) {
    return items[choose(this.random, items.length)];
  }

  #add() {
    const parent = this.#any([...this.#groups, undefined, undefined]);
    const mesh = this.#any(this.#meshes);
    const materials = mesh.submeshes.map(() => this.#any(MATERIALS));
    const placement = this.#placement(parent ? [0, 0, 0] : this.center);
    this.objects.push(this.scene.add(mesh, materials, { ...placement, parent }));
  }

  #placement(around: Vec3, extent = 4) {
    const [x, y, z] = this.point(1).map((it) => it + Math.sign(it) * 0.4);
    return {
      position: vec3.add(around, this.point(extent)),
      rotation: axisAngle(this.point(1), between(this.random, 0, 6)),
      scale: [x, y, z] as const,
    };
  }

  /** Loose triangles in two submeshes, with one between them that is in neither. */
  #soup() {
    const count = 3 * (2 + choose(this.random, 12));
    const positions = Float32Array.from({ length: 6 * count }, () => between(this.random, -1, 1));
    const indices = Uint16Array.from({ length: 2 * count }, (_, index) => index);
    const submeshes = [{ start: 0, count: count - 3 }, { start: count, count }];
    return { positions, indices, submeshes };
  }
}

Deno.test("a ray finds what a search of every triangle finds, after any edits, also far out", () => {
  let hits = 0;
  const agrees = (seed: number, isFar: boolean) => {
    const world = new RandomWorld(seeded(seed), isFar ? [1e9, -1e9, 1e9] : [0, 0, 0]);
    for (let round = 0; round < 20; round++) {
      for (let left = choose(world.random, 4); left > 0; left--) world.edit();
      const origin = vec3.add(world.center, world.point(7));
      const aim = world.objects[choose(world.random, world.objects.length)]?.worldPosition;
      const target = vec3.add(aim ?? world.center, world.point(0.7));
      const ray = { origin, direction: vec3.normalize(vec3.subtract(target, origin)) };
      const backFaces = world.random() < 0.3;
      const hit = world.scene.raycast(ray, { backFaces });
      const expected = bruteForce(world.objects, ray, backFaces);
      assert.ok(hit?.object === expected?.object, `round ${round} hit another object`);
      if (!hit || !expected) continue;
      hits++;
      assert.deepEqual([hit.submesh, hit.triangle], [expected.submesh, expected.triangle]);
      const point = vec3.add(origin, vec3.scale(ray.direction, expected.distance));
      const errors = [
        hit.distance - expected.distance,
        vec3.distance(hit.point, point),
        vec3.distance(hit.normal, expected.normal),
        vec3.distance(hit.weights, [1 - expected.u - expected.v, expected.u, expected.v]),
      ];
      assert.ok(Math.hypot(...errors) < TOLERANCE, `${errors}`);
    }
  };
  fc.assert(fc.property(fc.integer(), fc.boolean(), agrees), { numRuns: 40, endOnFailure: true });
  assert.ok(hits > 400, `only ${hits} of 800 rays hit anything`);
});

Deno.test("no ray slips through a closed mesh, even at its vertices and edges", () => {
  const random = seeded(7);
  const mesh = boxMesh();
  for (const center of [[0, 0, 0], [1e9, 1e9, -1e9]] as const) {
    for (const angle of [0, 1]) {
      const scene = new Scene();
      const rotation = axisAngle([1, 2, 3], angle);
      const { worldMatrix } = scene.add(mesh, MATERIALS[1], { position: center, rotation });
      for (let i = 0; i < 500; i++) {
        const [x, y, z] = [0, 1, 2].map(() => (choose(random, 5) - 2) / 4);
        if (x === 0 && y === 0 && z === 0) continue;
        const direction = vec3.transformDirection([x, y, z], worldMatrix);
        assert.ok(scene.raycast({ origin: center, direction }), `towards ${[x, y, z]}`);
      }
    }
  }
});
