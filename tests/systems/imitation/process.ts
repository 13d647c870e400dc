/** The means of imitating: this process's setting, its log, and replacing functions. */

import { FOLDER_VARIABLE, type Setting } from "./setting.ts";

export const folder = Deno.env.get(FOLDER_VARIABLE)!;
export const setting: Setting = JSON.parse(Deno.readTextFileSync(`${folder}/setting.json`));

const role = Deno.args.includes("--gantry-survey-child") ? "child" : "app";

export function log(event: string): void {
  Deno.writeTextFileSync(`${folder}/log`, `${role} ${event}\n`, { append: true });
}

// deno-lint-ignore no-explicit-any -- It stands for every native and WebGPU function.
export type Call = (...args: any[]) => any;

/** Replaces a method. The replacement is given the real one, bound, and the object. */
export function wrap(owner: object, name: string, replace: (real: Call, self: object) => Call) {
  const real: Call = Reflect.get(owner, name);
  Reflect.set(owner, name, function (this: object, ...args: unknown[]) {
    return replace(real.bind(this), this)(...args);
  });
}

const replacements = new Map<bigint, (real: Call) => Call>();
const kept: ArrayBufferView[] = [];

/** The address of memory that is never freed. */
export function addressOf(memory: ArrayBufferView<ArrayBuffer>): Deno.PointerObject {
  kept.push(memory);
  return Deno.UnsafePointer.of(memory)!;
}

/** A C function that exists only for callers in JavaScript. */
export function nativeFunction(body: Call): Deno.PointerObject {
  const address = addressOf(new Uint8Array(8));
  replacements.set(Deno.UnsafePointer.value(address), () => body);
  return address;
}

/** Replacements for C functions, by name. Those of a library in `PRETEND_LIBRARIES` get no real one. */
export const NATIVE: Record<string, (real: Call) => Call> = {};
const PRETEND_LIBRARIES = ["dxgi.dll", "d3d12.dll"];

wrap(Deno, "dlopen", (dlopen) => (name: string, declarations: object) => {
  if (PRETEND_LIBRARIES.includes(name)) {
    const symbols = Object.keys(declarations)
      .map((symbol) => [symbol, nativeFunction(NATIVE[symbol](() => {}))]);
    return { symbols: Object.fromEntries(symbols) };
  }
  const isLoader = name === "vulkan-1.dll" && setting.vulkan;
  const library = dlopen(isLoader ? "libvulkan.so.1" : name, declarations);
  for (const [symbol, address] of Object.entries<Deno.PointerValue>(library.symbols)) {
    if (symbol in NATIVE) replacements.set(Deno.UnsafePointer.value(address), NATIVE[symbol]);
  }
  return library;
});

wrap(Deno.UnsafeFnPointer.prototype, "call", (real, self) => {
  const { pointer } = self as Deno.UnsafeFnPointer<Deno.ForeignFunction>;
  return replacements.get(Deno.UnsafePointer.value(pointer))?.(real) ?? real;
});
