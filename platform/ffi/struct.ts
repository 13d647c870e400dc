/**
 * C structs as data. Fields are listed once, in the header's order, and their offsets follow from
 * C's alignment rules on the 64-bit little-endian targets that Deno supports.
 *
 * ```ts
 * import { array, chars, struct } from "./struct.ts";
 *
 * const Extent = struct({ width: "u32", height: "u32" });
 * const Screen = struct({ name: chars(5), size: Extent, gamma: array("f32", 3) });
 * const screen = Screen.create({ name: "left", size: { width: 640 } });
 * console.log(Screen.offsets.size, screen.size.width); // 8 640
 * ```
 *
 * @module
 */

/** How one C type is laid out, read as a `Value` and written from an `Input`. */
interface CType<Value = unknown, Input = Value> {
  readonly size: number;
  readonly alignment: number;
  read(memory: DataView, offset: number): Value;
  write(memory: DataView, offset: number, value: Input): void;
}

/** Memory that C can be given: `bytes` for a "buffer" parameter, `pointer` for a "pointer" one. */
interface Memory {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly pointer: Deno.PointerValue;
}

/** What a pointer field can be set to. An array or struct stays alive as long as its referrer. */
type PointerTarget = Deno.PointerValue | ArrayBufferView<ArrayBuffer> | Memory;

const ENCODER = new TextEncoder();
const DECODER = new TextDecoder();
const referents = new WeakMap<ArrayBufferLike, Map<number, object>>();

function scalar<Value, Input = Value>(
  size: number,
  read: CType<Value, Input>["read"],
  write: CType<Value, Input>["write"],
): CType<Value, Input> {
  return { size, alignment: size, read, write };
}

function writePointer(memory: DataView, offset: number, target: PointerTarget): void {
  let pointer = target as Deno.PointerValue;
  if (target !== null && (ArrayBuffer.isView(target) || "bytes" in target)) {
    pointer = ArrayBuffer.isView(target) ? Deno.UnsafePointer.of(target) : target.pointer;
    const kept = referents.get(memory.buffer) ?? new Map<number, object>();
    referents.set(memory.buffer, kept.set(memory.byteOffset + offset, target));
  }
  memory.setBigUint64(offset, Deno.UnsafePointer.value(pointer), true);
}

const SCALARS = {
  u8: scalar<number>(1, (m, at) => m.getUint8(at), (m, at, v) => m.setUint8(at, v)),
  i8: scalar<number>(1, (m, at) => m.getInt8(at), (m, at, v) => m.setInt8(at, v)),
  u16: scalar<number>(2, (m, at) => m.getUint16(at, true), (m, at, v) => m.setUint16(at, v, true)),
  u32: scalar<number>(4, (m, at) => m.getUint32(at, true), (m, at, v) => m.setUint32(at, v, true)),
  i32: scalar<number>(4, (m, at) => m.getInt32(at, true), (m, at, v) => m.setInt32(at, v, true)),
  f32: scalar<number>(
    4,
    (m, at) => m.getFloat32(at, true),
    (m, at, v) => m.setFloat32(at, v, true),
  ),
  u64: scalar<bigint>(
    8,
    (m, at) => m.getBigUint64(at, true),
    (m, at, v) => m.setBigUint64(at, v, true),
  ),
  pointer: scalar<Deno.PointerValue, PointerTarget>(
    8,
    (m, at) => Deno.UnsafePointer.create(m.getBigUint64(at, true)),
    writePointer,
  ),
};

/** A field's type: a scalar's name, or the result of `array`, `chars` or `struct`. */
type FieldType = keyof typeof SCALARS | CType<unknown, never>;
/** A struct's fields, in the order of its C declaration. */
export type Fields = Readonly<Record<string, FieldType>>;

type Resolved<T> = T extends keyof typeof SCALARS ? (typeof SCALARS)[T] : T;
type ValueOf<T> = Resolved<T> extends CType<infer Value, never> ? Value : never;
type InputOf<T> = Resolved<T> extends { write(m: DataView, at: number, value: infer Input): void }
  ? Input
  : never;

/** A live view of one struct: its properties read and write the memory. */
export type Struct<F extends Fields> = { -readonly [Name in keyof F]: ValueOf<F[Name]> } & Memory;
/** Values for some of a struct's fields. */
type StructInit<F extends Fields> = { readonly [Name in keyof F]?: InputOf<F[Name]> };

/** A struct's layout, and the ways to get an instance. */
export interface StructType<F extends Fields> extends CType<Struct<F>, StructInit<F>> {
  readonly offsets: { readonly [Name in keyof F]: number };
  /** Allocates a zeroed struct and sets the given fields. */
  create(init?: StructInit<F>): Struct<F>;
  /** Allocates `count` adjacent structs, each set to `init`. */
  createArray(count: number, init?: StructInit<F>): readonly Struct<F>[] & Memory;
  /** Views existing memory as this struct, as a C union or cast does. */
  view(bytes: Uint8Array, offset?: number): Struct<F>;
}

function resolve(type: FieldType): CType {
  return (typeof type === "string" ? SCALARS[type] : type) as CType;
}

function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}

/** `T name[length]`. Reading gives a copy, so assign the whole array to change it. */
export function array<const T extends FieldType>(
  element: T,
  length: number,
): CType<readonly ValueOf<T>[], readonly InputOf<T>[]> {
  const type = resolve(element);
  return {
    size: type.size * length,
    alignment: type.alignment,
    read: (memory, offset) =>
      Array.from({ length }, (_, i) => type.read(memory, offset + i * type.size) as ValueOf<T>),
    write(memory, offset, values): void {
      if (values.length > length) {
        throw new RangeError(`Cannot store ${values.length} values in a C array of ${length}`);
      }
      values.forEach((value, i) => type.write(memory, offset + i * type.size, value));
    },
  };
}

/** `char name[length]`, holding NUL-terminated UTF-8. Text that is too long is cut short. */
export function chars(length: number): CType<string> {
  const bytesAt = (memory: DataView, offset: number): Uint8Array =>
    new Uint8Array(memory.buffer, memory.byteOffset + offset, length);
  return {
    size: length,
    alignment: 1,
    read(memory, offset): string {
      const bytes = bytesAt(memory, offset);
      const end = bytes.indexOf(0);
      return DECODER.decode(end < 0 ? bytes : bytes.subarray(0, end));
    },
    write(memory, offset, text): void {
      ENCODER.encodeInto(text, bytesAt(memory, offset).fill(0).subarray(0, length - 1));
    },
  };
}

/** Text as NUL-terminated UTF-8, for a `const char *` parameter or field. */
export function cString(text: string): Uint8Array<ArrayBuffer> {
  return ENCODER.encode(`${text}\0`);
}

const MEMORY = Symbol("memory");

class MemoryView implements Memory {
  readonly [MEMORY]: DataView;
  readonly bytes: Uint8Array<ArrayBuffer>;

  constructor(buffer: ArrayBufferLike, offset: number, size: number) {
    this[MEMORY] = new DataView(buffer, offset, size);
    this.bytes = new Uint8Array(buffer as ArrayBuffer, offset, size);
  }

  get pointer(): Deno.PointerValue {
    return Deno.UnsafePointer.of(this.bytes);
  }
}

/** Describes a C struct. `bytes` and `pointer` cannot be field names. */
export function struct<const F extends Fields>(
  fields: F & { readonly [Name in keyof Memory]?: never },
): StructType<F> {
  class Instance extends MemoryView {}
  const offsets: Record<string, number> = {};
  let end = 0;
  let alignment = 1;
  for (const [name, field] of Object.entries<FieldType>(fields)) {
    const type = resolve(field);
    const offset = offsets[name] = alignUp(end, type.alignment);
    end = offset + type.size;
    alignment = Math.max(alignment, type.alignment);
    Object.defineProperty(Instance.prototype, name, {
      get(this: Instance): unknown {
        return type.read(this[MEMORY], offset);
      },
      set(this: Instance, value: unknown): void {
        type.write(this[MEMORY], offset, value);
      },
    });
  }
  const size = alignUp(end, alignment);

  const at = (buffer: ArrayBufferLike, offset: number, init?: StructInit<F>): Struct<F> =>
    Object.assign(new Instance(buffer, offset, size), init) as unknown as Struct<F>;

  return {
    size,
    alignment,
    offsets: offsets as StructType<F>["offsets"],
    read: (memory, offset) => at(memory.buffer, memory.byteOffset + offset),
    write(memory, offset, value): void {
      const target = at(memory.buffer, memory.byteOffset + offset);
      for (const name in fields) {
        if (value[name] !== undefined) Reflect.set(target, name, value[name]);
      }
    },
    view: (bytes, offset = 0) => at(bytes.buffer, bytes.byteOffset + offset),
    create: (init) => at(new ArrayBuffer(size), 0, init),
    createArray(count, init): readonly Struct<F>[] & Memory {
      const whole = new MemoryView(new ArrayBuffer(size * count), 0, size * count);
      const items = Array.from({ length: count }, (_, i) => at(whole.bytes.buffer, i * size, init));
      return Object.defineProperties(items, {
        bytes: { value: whole.bytes },
        pointer: { get: () => whole.pointer },
      }) as Struct<F>[] & Memory;
    },
  };
}
