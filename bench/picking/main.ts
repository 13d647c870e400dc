/**
 * How long rays take, among 100,000 objects and in a mesh of a million triangles, beside three.js's
 * `Raycaster` on the same rays. It needs no GPU. The exit status is 1 if one ray in a hundred takes
 * 1 ms once the index is built, or if the two disagree on a hit.
 */

// @ts-types="npm:@types/three@0.188.0/webgpu"
import * as THREE from "npm:three@0.188.0/webgpu";
import {
  type Mesh,
  type Ray,
  Scene,
  sphereMesh,
  unlitMaterial,
  type Vec3,
  vec3,
} from "../../scene/mod.ts";
import { seeded } from "../scenes/stages/random.ts";
import { median, quantile } from "../statistics.ts";

const RAYS = 5000;
/** three.js has no index, so it gets fewer. */
const PEER_RAYS = 10;
const TARGET_MS = 1;

interface Case {
  readonly name: string;
  readonly mesh: Mesh;
  readonly positions: readonly Vec3[];
  /** Half the edge of the cube around the origin that holds it all. */
  readonly extent: number;
  /** What changes before each ray of the last column. */
  change(scene: Scene, mesh: Mesh): void;
}

const random = seeded(1);
const pointWithin = (extent: number): Vec3 =>
  vec3.scale([random() - 0.5, random() - 0.5, random() - 0.5], 2 * extent);

function timed<Result>(work: () => Result): { result: Result; ms: number } {
  const start = performance.now();
  return { result: work(), ms: performance.now() - start };
}

function timesOf(runs: readonly { ms: number }[]): number[] {
  return runs.map(({ ms }) => ms);
}

function peerOf({ mesh, positions }: Case): (ray: Ray) => number | undefined {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(mesh.positions, 3));
  geometry.setIndex(new THREE.BufferAttribute(mesh.indices, 1));
  const material = new THREE.MeshBasicMaterial();
  const objects = positions.map((position) => {
    const object = new THREE.Mesh(geometry, material);
    object.position.set(...position);
    object.updateMatrixWorld();
    return object;
  });
  return ({ origin, direction }) =>
    new THREE.Raycaster(new THREE.Vector3(...origin), new THREE.Vector3(...direction))
      .intersectObjects(objects, false)[0]?.distance;
}

/** Prints a row, and says whether the case met its target. */
function measure(subject: Case): boolean {
  const { name, mesh, positions, extent } = subject;
  const scene = new Scene();
  const material = unlitMaterial();
  positions.forEach((position, index) => {
    scene.add(mesh, material, { position, name: index === 0 ? "first" : "" });
  });
  scene.snapshot();
  const rays = Array.from({ length: RAYS }, (): Ray => {
    const origin = vec3.scale(vec3.normalize(pointWithin(1)), 3 * extent);
    return { origin, direction: vec3.normalize(vec3.subtract(pointWithin(extent), origin)) };
  });
  const first = timed(() => scene.raycast({ origin: [0, 0, 3 * extent], direction: [0, 0, -1] }));
  const own = rays.map((ray) => timed(() => scene.raycast(ray)?.distance));
  const castInPeer = peerOf(subject);
  const peer = rays.slice(0, PEER_RAYS).map((ray) => timed(() => castInPeer(ray)));
  const agrees = peer.every(({ result = -1 }, at) =>
    Math.abs(result - (own[at].result ?? -1)) < 1e-6
  );
  const changed = rays.filter((_, at) => own[at].result).slice(0, 20).map((ray) => {
    subject.change(scene, mesh);
    return timed(() => scene.raycast(ray));
  });

  const hits = `${Math.round(100 * own.filter(({ result }) => result).length / RAYS)}%`;
  const slow = quantile(timesOf(own), 0.99);
  const times = [first.ms, median(timesOf(own)), slow, median(timesOf(changed))];
  const cells = [...times, median(timesOf(peer))].map((ms) => Number(ms.toPrecision(2)));
  console.log(`| ${[name, hits, ...cells].join(" | ")} |`);
  if (!agrees) console.error(`${name}: three.js found another hit.`);
  return agrees && slow < TARGET_MS;
}

const CASES: readonly Case[] = [{
  name: "100,000 balls; one moves",
  mesh: sphereMesh(0.5, 16),
  positions: Array.from({ length: 100_000 }, () => pointWithin(100)),
  extent: 100,
  change: (scene) => scene.find("first")!.setPosition(...pointWithin(100)),
}, {
  name: "A million triangles; all move",
  mesh: sphereMesh(1, 1000),
  positions: [[0, 0, 0]],
  extent: 1,
  change: (_, mesh) => mesh.update({ positions: mesh.positions.map((value) => value * 1.001) }),
}];

console.log(
  "| Case | Hits | First ray, ms | Median | 99th percentile | After a change | three.js |",
);
console.log(`|${" --- |".repeat(7)}`);
const missed = CASES.filter((subject) => !measure(subject));
for (const { name } of missed) console.error(`Missed the target: ${name}`);
Deno.exit(missed.length > 0 ? 1 : 0);
