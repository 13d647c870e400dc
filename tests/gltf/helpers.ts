import { parseModel } from "../../scene/gltf/mod.ts";
import { Material, type Model, SceneError, type SceneErrorCode } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { GltfBuilder } from "../support/gltf.ts";

export type Source = GltfBuilder | Uint8Array;

/** Parses a file as "test.glb", with `files` as the only ones beside it. */
export function parse(source: Source, files: Record<string, Uint8Array> = {}): Promise<Model> {
  return parseModel(source instanceof GltfBuilder ? source.glb() : source, {
    name: "test.glb",
    readFile: (path) =>
      Object.hasOwn(files, path)
        ? Promise.resolve(files[path])
        : Promise.reject(new Error("no such file")),
  });
}

export function materialOf(model: Model, part = 0): Material {
  const { material } = model.parts[part];
  assert.ok(material instanceof Material);
  return material;
}

export function assertClose(
  actual: ArrayLike<number> | undefined,
  expected: ArrayLike<number>,
  tolerance = 1e-6,
): void {
  const [found, wanted] = [Array.from(actual ?? []), Array.from(expected)];
  const close = found.length === wanted.length &&
    found.every((value, i) => Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(close, `[${found}] is not within ${tolerance} of [${wanted}]`);
}

/** Checks that a load fails with a code, names its file, and gives the cause. */
export async function assertRefused(
  load: Promise<Model>,
  cause: RegExp,
  code: SceneErrorCode = "invalid-model",
): Promise<void> {
  const error = await load.then(() => assert.fail("the file was accepted"), (error) => error);
  assert.ok(error instanceof SceneError, String(error));
  assert.match(error.message, /^Cannot load ".*test\.(glb|gltf)": /);
  assert.match(error.message, cause);
  assert.equal(error.code, code);
}
