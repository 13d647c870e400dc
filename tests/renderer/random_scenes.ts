import {
  axisAngle,
  boxMesh,
  Camera,
  Mesh,
  Scene,
  type SceneObject,
  standardMaterial,
  Texture,
  unlitMaterial,
  type Vec3,
} from "../../scene/mod.ts";

export type Random = () => number;

export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) >>> 0) / 2 ** 32;
  };
}

/** A lumpy ball of radius about 1 with `2 * segments ** 2` triangles, and a seam in its UVs. */
export function ballData(segments: number, lumps = 0, phase = 0) {
  const positions: number[] = [];
  const normals: number[] = [];
  const uvs: number[] = [];
  const indices: number[] = [];
  for (let ring = 0; ring <= segments; ring++) {
    for (let column = 0; column <= segments; column++) {
      const down = Math.PI * ring / segments;
      const around = 2 * Math.PI * (column % segments) / segments;
      const width = ring % segments === 0 ? 0 : Math.sin(down);
      const normal = [width * Math.sin(around), Math.cos(down), width * Math.cos(around)];
      const radius = 1 + lumps * width * Math.sin(5 * around + phase) * Math.sin(4 * down);
      positions.push(...normal.map((part) => radius * part));
      normals.push(...normal);
      uvs.push(column / segments, ring / segments);
      const here = ring * (segments + 1) + column;
      const below = here + segments + 1;
      if (ring < segments && column < segments) {
        indices.push(here, below, here + 1, here + 1, below, below + 1);
      }
    }
  }
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    uvs: [Float32Array.from(uvs)],
    indices: Uint32Array.from(indices),
  };
}

const STRIPES = new Texture({
  width: 2,
  height: 1,
  pixels: Uint8Array.of(255, 200, 40, 255, 40, 90, 255, 60),
});

/** A scene of every kind of object that the renderer treats differently, and edits to it. */
export class RandomScene {
  readonly scene = new Scene();
  readonly camera = new Camera();
  readonly #objects: SceneObject[] = [];
  readonly #balls: Mesh[] = [];
  readonly #materials;

  constructor(readonly random: Random, count: number, readonly root: number) {
    const color = (alpha = 1) => [random(), random(), random(), alpha] as const;
    this.#materials = [
      standardMaterial({ baseColor: color() }),
      standardMaterial({ baseColor: color(), roughness: 0.3 }),
      standardMaterial({ baseColorTexture: STRIPES, alphaMode: "mask", doubleSided: true }),
      standardMaterial({ baseColor: color(0.5), alphaMode: "blend", doubleSided: true }),
      unlitMaterial({ baseColor: color(0.4), alphaMode: "blend" }),
    ];
    this.scene.environment = 0;
    this.scene.addLight({ type: "directional", direction: [-1, -2, -1], intensity: 3 });
    for (let i = 0; i < count; i++) this.#add();
    this.cut();
  }

  /** Puts the camera somewhere else, among the objects or outside them. */
  cut() {
    const { camera, random } = this;
    camera.projection = random() < 0.3
      ? { type: "orthographic", height: 4 + 16 * random(), near: -5, far: 60 }
      : { type: "perspective", fovY: 0.4 + random(), near: 0.05 + random() };
    camera.position = this.#place(16);
    camera.lookAt(this.#place(2));
  }

  edit() {
    const { random } = this;
    const object = this.#pick(this.#objects);
    const ball = this.#pick(this.#balls);
    this.#pick([
      () => this.#add(),
      () => object.setPosition(...this.#place(6)),
      () => object.visible = !object.visible,
      () => object.setScale(...this.#scale()),
      () => this.#objects.splice(this.#objects.indexOf(object), 1)[0].remove(),
      () => ball.update({ positions: Float32Array.of(0, 2 * random(), 0) }, { firstVertex: 7 }),
      () => ball.update(ballData(3 + Math.floor(6 * random()), 0.2)),
    ])();
  }

  #add() {
    const { random } = this;
    const mesh = this.#mesh();
    this.#objects.push(this.scene.add(mesh, mesh.submeshes.map(() => this.#pick(this.#materials)), {
      position: this.#place(6),
      rotation: axisAngle([random(), random(), 0.5], 6 * random()),
      scale: this.#scale(),
    }));
  }

  #mesh() {
    const kind = this.random();
    if (kind < 0.1) return boxMesh(5, 5, 0.1);
    if (kind < 0.5 && this.#balls.length > 0) return this.#pick(this.#balls);
    const ball = ballData(4 + Math.floor(3 * this.random()), 0.2, 6 * this.random());
    if (kind > 0.95) return new Mesh({ ...ball, topology: "lines" });
    if (kind > 0.85) {
      const submeshes = [{ start: 0, count: 39 }, { start: 39, count: ball.indices.length - 39 }];
      return new Mesh({ ...ball, normals: undefined, submeshes });
    }
    return this.#balls[this.#balls.push(new Mesh(ball)) - 1];
  }

  #scale(): Vec3 {
    const size = () => 0.3 + this.random();
    return [this.random() < 0.3 ? -size() : size(), size(), size()];
  }

  #place(reach: number): Vec3 {
    const along = () => reach * (2 * this.random() - 1);
    return [this.root + along(), along(), along()];
  }

  #pick<T>(items: readonly T[]) {
    return items[Math.floor(this.random() * items.length)];
  }
}
