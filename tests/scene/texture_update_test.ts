import { Buffer } from "node:buffer";
import { editClock } from "../../scene/edits.ts";
import {
  imageEdits,
  imageOf,
  Texture,
  type TextureRectangle,
  type TextureUpdate,
} from "../../scene/texture.ts";
import { assert } from "../support/assert.ts";

/** One grey level for each pixel. */
const greys = (...levels: number[]) =>
  Uint8Array.from(levels.flatMap((level) => [level, level, level, level]));
const levelsOf = ({ pixels }: Texture) => [...pixels].filter((_, at) => at % 4 === 0);

const SIZE = { width: 3, height: 2 };
const WHOLE = { x: 0, y: 0, ...SIZE };
const RIGHT = { x: 1, y: 0, width: 2, height: 2 };
const CORNER = { x: 0, y: 0, width: 1, height: 1 };

/** The edits to a texture's image that a step records. */
function editsBy(texture: Texture, step: () => unknown) {
  const before = editClock();
  step();
  return imageEdits.since(imageOf(texture), before);
}

Deno.test("textures of one array, size and colour space show one image", () => {
  const pixels = greys(1, 2, 3, 4, 5, 6);
  const texture = new Texture({ ...SIZE, pixels });
  const shares = (other: Texture) => imageOf(other) === imageOf(texture);
  const clamped = new Texture({ ...texture, wrapU: "clamp" });
  assert.ok(shares(clamped));
  assert.ok(!shares(new Texture({ ...SIZE, pixels: pixels.slice() })));
  assert.ok(!shares(new Texture({ ...SIZE, pixels, colorSpace: "linear" })));
  assert.ok(!shares(new Texture({ width: 2, height: 3, pixels })));

  const next = greys(7, 8);
  clamped.update({ pixels: next, width: 1, height: 2 });
  assert.deepEqual([texture.width, texture.height, levelsOf(texture)], [1, 2, [7, 8]]);
  assert.ok(shares(new Texture({ width: 1, height: 2, pixels: next })));
  assert.deepEqual(levelsOf(new Texture({ width: 1, height: 6, pixels })), [1, 2, 3, 4, 5, 6]);
});

Deno.test("a whole update, or a new texture of a known array, edits the whole image", () => {
  const pixels = greys(1, 2, 3, 4, 5, 6);
  const texture = new Texture({ ...SIZE, pixels });
  assert.equal(imageEdits.version(imageOf(texture)), 0);
  assert.deepEqual(editsBy(texture, () => texture.update({ pixels })), [WHOLE]);
  assert.deepEqual(editsBy(texture, () => new Texture({ ...SIZE, pixels })), [WHOLE]);
  assert.equal(texture.pixels, pixels);
});

Deno.test("a rectangle is written to one copy, never to an array that others have", () => {
  for (const pixels of [greys(1, 2, 3, 4, 5, 6), Buffer.from(greys(1, 2, 3, 4, 5, 6))]) {
    const texture = new Texture({ ...SIZE, pixels });
    const edits = editsBy(texture, () => texture.update({ pixels: greys(7, 8, 9, 10) }, RIGHT));
    assert.deepEqual([edits, levelsOf(texture), pixels[4]], [[RIGHT], [1, 7, 8, 4, 9, 10], 2]);

    const copy = texture.pixels;
    texture.update({ pixels: greys(11) }, CORNER);
    assert.equal(texture.pixels, copy);

    const linear = new Texture({ ...texture, colorSpace: "linear" });
    texture.update({ pixels: greys(12) }, CORNER);
    assert.deepEqual([linear.pixels[0], texture.pixels[0]], [11, 12]);
  }
});

Deno.test("a rectangle may be taken from a whole image, which may be the texture's own", () => {
  const pixels = greys(1, 2, 3, 4, 5, 6);
  const texture = new Texture({ ...SIZE, pixels });
  pixels[0] = 9;
  assert.deepEqual(editsBy(texture, () => texture.update({ pixels }, CORNER)), [CORNER]);
  assert.equal(texture.pixels, pixels);
  texture.update({ pixels: greys(11, 12, 13, 14, 15, 16) }, RIGHT);
  assert.deepEqual(levelsOf(texture), [9, 12, 13, 4, 15, 16]);
  texture.update({ pixels: texture.pixels.subarray(0, 16) }, RIGHT);
  assert.deepEqual(levelsOf(texture), [9, 9, 12, 4, 13, 4]);
});

Deno.test("a refused update to a texture names the cause and changes nothing", () => {
  const texture = new Texture({ name: "sign", ...SIZE, pixels: greys(1, 2, 3, 4, 5, 6) });
  const pixels = greys(9);
  const refusals: [data: unknown, rectangle: unknown, message: RegExp][] = [
    [pixels, undefined, /"sign": name its array/],
    [{ pixels: new Float32Array(6) }, undefined, /must be a Uint8Array/],
    [{ pixels }, undefined, /3x2 RGBA takes 24 bytes, not 4/],
    [{ pixels: greys(), width: 0 }, undefined, /0x2 is not a size/],
    [{ pixels, ...CORNER }, undefined, /"x" is no option.*rectangle/],
    [{ pixels, width: 1 }, CORNER, /"width" is no option/],
    [{ pixels }, { x: 0, y: 0 }, /width undefined/],
    [{ pixels }, { ...CORNER, x: -1 }, /x -1/],
    [{ pixels }, { ...CORNER, x: 3 }, /1x1 at 3, 0 goes past its 3x2/],
    [{ pixels }, { ...CORNER, y: 2 }, /goes past/],
    [{ pixels }, RIGHT, /has 4 bytes; give 16 .* or 24/],
  ];
  const before = structuredClone({ ...texture, time: editClock() });
  for (const [data, rectangle, message] of refusals) {
    assert.throws(() => texture.update(data as TextureUpdate, rectangle as TextureRectangle), {
      name: "SceneError",
      message,
    });
    assert.deepEqual({ ...texture, time: editClock() }, before);
  }
});
