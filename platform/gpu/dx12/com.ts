/** Just enough of COM to ask DXGI and Direct3D 12 about adapters. */

import { array, struct } from "../../ffi/struct.ts";

const Guid = struct({ first: "u32", second: "u16", third: "u16", rest: array("u8", 8) });
const Reference = struct({ object: "pointer" });

/** `IUnknown::Release`. */
const RELEASE = 2;
const POINTER_BYTES = 8;

/** A number for a `UINT` parameter, or memory for a pointer. */
type Argument = number | Uint8Array<ArrayBuffer>;

/** An interface's id, from the form in which headers print it. */
export function guid(text: string): Uint8Array<ArrayBuffer> {
  const [first, second, third, ...rest] = text.split("-");
  return Guid.create({
    first: parseInt(first, 16),
    second: parseInt(second, 16),
    third: parseInt(third, 16),
    rest: [...Uint8Array.fromHex(rest.join(""))],
  }).bytes;
}

/** One reference to a COM object. Disposal releases it. */
export class ComObject implements Disposable {
  private constructor(readonly pointer: Deno.PointerObject) {}

  /** The object that a call writes to its last argument; undefined if its `HRESULT` is a failure. */
  static from(create: (out: Uint8Array<ArrayBuffer>) => number): ComObject | undefined {
    const out = Reference.create();
    return create(out.bytes) >= 0 && out.object ? new ComObject(out.object) : undefined;
  }

  /** Calls the method at this place in the object's table, and gives its `HRESULT`. */
  call(method: number, ...values: Argument[]): number {
    const table = new Deno.UnsafePointerView(this.pointer).getPointer(0)!;
    const address = new Deno.UnsafePointerView(table).getPointer(method * POINTER_BYTES);
    const types = values.map((value) => typeof value === "number" ? "u32" : "buffer");
    const declaration: Deno.ForeignFunction = { parameters: ["pointer", ...types], result: "i32" };
    const target = new Deno.UnsafeFnPointer(address as Deno.PointerObject<never>, declaration);
    return Reflect.apply(target.call, target, [this.pointer, ...values]) as number;
  }

  [Symbol.dispose](): void {
    this.call(RELEASE);
  }
}
