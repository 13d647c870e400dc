import { encode } from "npm:fast-png@8.0.0";
import { Camera, Environment, parseEnvironment, Scene } from "../../scene/mod.ts";
import { assert } from "../support/assert.ts";
import { radianceFile, type Rgbe } from "../support/radiance.ts";

const ROWS = [129, 150, 110].map((exponent) =>
  Array.from({ length: 8 }, (_, x): Rgbe => [128 + 16 * x, 200, 140, exponent])
);
const text = (content: string) => new TextEncoder().encode(content);

Deno.test("a Radiance file gives its mantissas times two to its exponents", async () => {
  const { width, height, pixels } = await parseEnvironment(radianceFile(ROWS));
  assert.deepEqual([width, height], [8, 3]);
  ROWS.flat().forEach((pixel, index) => {
    for (const channel of [0, 1, 2]) {
      const ratio = pixels[4 * index + channel] / (pixel[channel] * 2 ** (pixel[3] - 136));
      // Readers differ by up to one step of the mantissa.
      assert.ok(Math.abs(ratio - 1) < 1 / 120, `pixel ${index}: ${ratio}`);
    }
  });
});

Deno.test("runs, line ends, other signatures and other orders change no pixel", async () => {
  const { pixels } = await parseEnvironment(radianceFile(ROWS));
  const files = [
    radianceFile(ROWS, { runs: true }),
    radianceFile(ROWS, { newline: "\r\n", magic: "RGBE" }),
    radianceFile(ROWS.toReversed(), { order: ["+Y", "+X"] }),
    radianceFile(ROWS.map((row) => row.toReversed()), { order: ["-Y", "-X"], runs: true }),
    new Uint8Array([...radianceFile(ROWS), 10]),
  ];
  for (const file of files) assert.deepEqual((await parseEnvironment(file)).pixels, pixels);
});

Deno.test("a flat file may begin with the byte of a line feed", async () => {
  const { pixels } = await parseEnvironment(radianceFile([[[10, 10, 200, 136], [1, 1, 128, 136]]]));
  assert.deepEqual([pixels[0], pixels[2]].map(Math.floor), [10, 201]);
});

Deno.test("the first kind of run repeats the pixel before it", async () => {
  const [sky, white]: Rgbe[] = [[90, 140, 250, 129], [255, 255, 255, 128]];
  const flat = radianceFile([[white, ...Array(1 + 3 + 256).fill(sky), white]]);
  const header = flat.subarray(0, -4 * 262);
  const runs = [white, sky, [1, 1, 1, 3], [1, 1, 1, 1], white].flat();
  assert.deepEqual(
    (await parseEnvironment(new Uint8Array([...header, ...runs]))).pixels,
    (await parseEnvironment(flat)).pixels,
  );
  await assert.rejects(parseEnvironment(flat.subarray(0, -8)), /cut short/, "white is no run");
});

Deno.test("an ordinary image is decoded from sRGB", async () => {
  const png = encode({
    width: 2,
    height: 1,
    data: new Uint8Array([255, 188, 0, 255, 0, 0, 0, 255]),
  });
  const { pixels } = await parseEnvironment(png);
  assert.deepEqual([...pixels.subarray(0, 3)].map((it) => it.toFixed(2)), ["1.00", "0.50", "0.00"]);
});

Deno.test("a Radiance file that is cut short anywhere is refused by name", async () => {
  for (const file of [radianceFile(ROWS), radianceFile(ROWS, { runs: true })]) {
    for (let length = 0; length < file.length; length++) {
      const load = parseEnvironment(file.subarray(0, length), { name: "cut.hdr" });
      await assert.rejects(load, { code: "invalid-texture", message: /"cut.hdr"/ }, `${length}`);
    }
  }
});

Deno.test("huge and foreign files are refused with their cause", async () => {
  const header = (size: string, format = "rgbe") =>
    text(`#?RADIANCE\nFORMAT=32-bit_rle_${format}\n\n${size}\n`);
  const cases = [
    [header("-Y 100000 +X 200000"), "too-large", /200000x100000.*8192x4096/],
    [header("-Y 0 +X 8"), "invalid-texture", /no pixels/],
    [header("+X 8 -Y 4"), "invalid-texture", /column by column/],
    [header("-Y 4 +X 8", "xyze"), "invalid-texture", /XYZ/],
    [text("v/1\x01...."), "invalid-texture", /OpenEXR/],
    [text("just words"), "invalid-texture", /not Radiance HDR, PNG/],
  ] as const;
  for (const [file, code, message] of cases) {
    await assert.rejects(parseEnvironment(file), { code, message });
  }
  const signal = AbortSignal.abort("enough");
  await assert.rejects(parseEnvironment(radianceFile(ROWS), { signal }), (it) => it === "enough");
});

Deno.test("wrong pixels and settings are refused", () => {
  for (const values of [[1, 1, 1], [1, NaN, 1, 1], [1, -1, 1, 1], [Infinity, 0, 0, 1]]) {
    const pixels = new Float32Array(values);
    assert.throws(() => new Environment({ width: 1, height: 1, pixels }), {
      code: "invalid-texture",
    });
  }
  const wrong = [
    [new Scene(), { environmentMap: Promise.resolve() }],
    [new Scene(), { environmentRotation: [0, 0, 0, 0] }],
    [new Scene(), { skyBlur: 2 }],
    [new Scene(), { backgroundAlpha: NaN }],
    [new Camera(), { bloom: -1 }],
    [new Camera(), { toneMapping: "filmic" }],
  ];
  for (const [target, settings] of wrong) {
    assert.throws(() => Object.assign(target, settings), { code: "invalid-value" });
  }
});
