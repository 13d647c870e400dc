import { array, chars, struct } from "../../platform/ffi/struct.ts";
import * as abi from "../../platform/window/sdl_abi.ts";
import { assert } from "../support/assert.ts";
import { systemTest } from "../support/needs.ts";
import { runTool, temporaryFolder } from "../support/process.ts";

systemTest("SDL's structs and constants match its headers", async () => {
  const facts: [expression: string, value: number][] = Object.entries(abi.SDL_CONSTANTS);
  for (const [name, type] of Object.entries(abi)) {
    if (!("offsets" in type)) continue;
    facts.push([`sizeof(${name})`, type.size]);
    for (const [field, offset] of Object.entries(type.offsets)) {
      if (field !== "padding") facts.push([`offsetof(${name}, ${field})`, offset]);
    }
  }
  assert.ok(facts.length > 80);
  using folder = temporaryFolder();
  await Deno.writeTextFile(
    `${folder.path}/layout.c`,
    [
      ...["stddef.h", "SDL2/SDL.h", "SDL2/SDL_syswm.h"].map((header) => `#include <${header}>`),
      ...facts.map(([expression, value]) => `_Static_assert(${expression} == ${value}, "");`),
    ].join("\n"),
  );
  await runTool("gcc", { args: ["-fsyntax-only", "layout.c"], cwd: folder.path });
});

const Inner = struct({ flag: "u8", big: "u64" });
const Outer = struct({
  tag: "u16",
  inner: Inner,
  name: chars(5),
  pair: array("f32", 2),
  end: "i8",
});

Deno.test("struct fields are aligned and padded as in C", () => {
  assert.deepEqual(Outer.offsets, { tag: 0, inner: 8, name: 24, pair: 32, end: 40 });
  assert.equal(Outer.size, 48);
});

Deno.test("struct fields read and write the memory at their offsets", () => {
  const list = Outer.createArray(2, { tag: 0x0102, inner: { big: 7n }, pair: [0.5, 2] });
  list[1].inner.flag = 9;
  list[1].name = "abcé";
  assert.deepEqual([...list.bytes.subarray(48, 57)], [2, 1, 0, 0, 0, 0, 0, 0, 9]);
  const { inner, name, pair } = Outer.view(list.bytes, Outer.size);
  assert.deepEqual([inner.big, name, pair], [7n, "abc", [0.5, 2]]);
  assert.equal(list[0].inner.flag, 0);
  assert.throws(() => Outer.create({ pair: [1, 2, 3] }), RangeError);
});

systemTest("a pointer field holds the address of a struct or array", () => {
  const Link = struct({ next: "pointer", value: "u32" });
  const chain = Link.create({ next: Link.create({ next: new Uint32Array([5]), value: 4 }) });
  const second = new Deno.UnsafePointerView(chain.next!);
  assert.equal(second.getUint32(Link.offsets.value), 4);
  assert.equal(new Deno.UnsafePointerView(second.getPointer()!).getUint32(), 5);
  assert.equal(Link.create().next, null);
});
