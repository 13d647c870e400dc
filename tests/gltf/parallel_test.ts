/** Decoding a model's images on workers. */

import { shareOut } from "../../scene/gltf/decoders/parallel.ts";
import { parseModel } from "../../scene/gltf/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder, png } from "../support/gltf.ts";
import { materialOf, parse } from "./helpers.ts";

const EDGE = 1024;

/** A square of one pixel, which is given as the file's bytes. */
function plain(pixel: number[], options = {}, edge = EDGE): Uint8Array {
  const row = Uint8Array.from({ length: edge * pixel.length }, (_, at) => pixel[at % pixel.length]);
  return png(edge, Array(edge).fill(row), options);
}

const IMAGES = [
  plain([10, 20, 30], { colorType: 2 }),
  plain([40, 50, 60, 70]),
  plain([80], { colorType: 0 }),
  plain([90, 1, 100, 2], { colorType: 4, depth: 16 }),
];
const TEXELS = [[10, 20, 30, 255], [40, 50, 60, 70], [80, 80, 80, 255], [90, 90, 90, 100]];

function fileOf(images: Uint8Array[]): Uint8Array {
  const file = new GltfBuilder();
  for (const image of images) {
    const material = file.unlit({ baseColorTexture: { index: file.texture(image) } });
    file.show(file.quad({ material }));
  }
  return file.glb();
}

/** Counts workers, and the images that this thread decodes, as if on a machine with four cores. */
function watch({ program = undefined as string | undefined, onStart = () => {} } = {}) {
  const original = { Worker, createImageBitmap };
  const counts = { started: 0, alive: 0, decodedHere: 0 };
  Object.defineProperty(navigator, "hardwareConcurrency", { value: 4, configurable: true });
  globalThis.Worker = class extends original.Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      super(
        program ? URL.createObjectURL(new Blob([program], { type: "text/javascript" })) : url,
        options,
      );
      counts.started++;
      counts.alive++;
      onStart();
    }
    override terminate() {
      counts.alive--;
      super.terminate();
    }
  };
  globalThis.createImageBitmap = (...args: unknown[]) => {
    counts.decodedHere++;
    return Reflect.apply(original.createImageBitmap, undefined, args);
  };
  return {
    counts,
    [Symbol.dispose]() {
      Object.assign(globalThis, original);
      Reflect.deleteProperty(navigator, "hardwareConcurrency");
    },
  };
}

async function lastTexels(file: Uint8Array): Promise<number[][]> {
  const model = await parse(file);
  return model.parts.map((_, part) => [...materialOf(model, part).textures[0].pixels.slice(-4)]);
}

Deno.test("workers decode a large model's images, end with the load, and leave the file whole", async () => {
  using watched = watch();
  const file = fileOf(IMAGES);
  const before = file.slice();
  assert.deepEqual(await lastTexels(file), TEXELS);
  assert.deepEqual(watched.counts, { started: 2, alive: 0, decodedHere: 0 });
  assert.deepEqual(file, before);
});

Deno.test("a small model starts no worker", async () => {
  using watched = watch();
  assert.deepEqual(await lastTexels(fileOf(IMAGES.slice(1))), TEXELS.slice(1));
  assert.deepEqual(watched.counts, { started: 0, alive: 0, decodedHere: 3 });
});

Deno.test("a damaged image gets the same warning with workers, and spoils no other", async () => {
  const damaged = IMAGES[0].slice(0, 100);
  const alone = await parse(fileOf([damaged]));
  assert.match(alone.warnings[0], /its PNG data is damaged/);
  using watched = watch();
  const file = fileOf([damaged, ...IMAGES]);
  assert.deepEqual((await parse(file)).warnings, alone.warnings);
  assert.deepEqual(watched.counts, { started: 2, alive: 0, decodedHere: 1 });
  assert.deepEqual((await lastTexels(file)).slice(1), TEXELS);
});

Deno.test("a model loads even if its workers fail to start", async () => {
  using watched = watch({ program: 'throw new Error("this worker is meant to fail");' });
  assert.deepEqual(await lastTexels(fileOf(IMAGES)), TEXELS);
  assert.deepEqual(watched.counts, { started: 2, alive: 0, decodedHere: 4 });
});

Deno.test("a cancelled load ends its workers without waiting for them", async () => {
  const cancel = new AbortController();
  const onStart = () => void setTimeout(() => cancel.abort("enough"), 50);
  using watched = watch({ program: "onmessage = () => {};", onStart });
  const load = parseModel(fileOf(IMAGES), { name: "test.glb", signal: cancel.signal });
  assert.equal(await load.catch((reason) => reason), "enough");
  assert.deepEqual(watched.counts, { started: 2, alive: 0, decodedHere: 0 });
});

Deno.test("images are shared out evenly, within the cores and the memory", () => {
  const square = (edge: number) =>
    ({ bytes: new Uint8Array(), format: "PNG", width: edge, height: edge }) as const;
  const edges = (sizes: number[], cores: number) =>
    shareOut(sizes.map(square), cores).map((share) => share.map(({ width }) => width));
  assert.deepEqual(edges([1024, 2048, 1024, 4096], 2), [[4096], [2048, 1024, 1024]]);
  assert.equal(edges(Array(20).fill(2048), 64).length, 8);
  assert.equal(edges(Array(20).fill(8192), 64).length, 4);
  assert.deepEqual(edges([2048, 2048], 1), []);
  assert.deepEqual(edges([16384, 16384], 8), []);
});
