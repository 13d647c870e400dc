/** Writes glTF files from plain JSON, so that tests can also make the ones that no exporter would. */

import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";

// Tests reach into the JSON to build and to break it, which no useful type describes.
// deno-lint-ignore no-explicit-any
export type Json = any;

type Numbers =
  | Float32Array
  | Uint32Array
  | Uint16Array
  | Int16Array
  | Uint8Array
  | Int8Array;

const COMPONENT_TYPES: Readonly<Record<string, number>> = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};
const TYPES: Readonly<Record<number, string>> = {
  1: "SCALAR",
  2: "VEC2",
  3: "VEC3",
  4: "VEC4",
  16: "MAT4",
};

export function encodeJson(json: Json): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(json));
}

function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function padded(bytes: Uint8Array, fill = 0): Uint8Array[] {
  return [bytes, new Uint8Array(-bytes.length & 3).fill(fill)];
}

/** A file under construction. Each method that adds something returns its index. */
export class GltfBuilder {
  readonly json: Json = { asset: { version: "2.0" }, scene: 0, scenes: [{ nodes: [] }] };
  readonly #chunks: Uint8Array[] = [];
  #length = 0;

  add(list: string, entry: Json): number {
    return (this.json[list] ??= []).push(entry) - 1;
  }

  /** Declares an extension, and gives the `extensions` member that holds `value`. */
  extension(name: string, value: Json = {}, required = false): Json {
    for (const list of required ? ["extensionsUsed", "extensionsRequired"] : ["extensionsUsed"]) {
      if (!this.json[list]?.includes(name)) this.add(list, name);
    }
    return { [name]: value };
  }

  view(data: ArrayBufferView, more: Json = {}): number {
    const view = { buffer: 0, byteOffset: this.#length, byteLength: data.byteLength, ...more };
    this.#chunks.push(...padded(bytesOf(data)));
    this.#length += Math.ceil(data.byteLength / 4) * 4;
    (this.json.buffers ??= [])[0] = { byteLength: this.#length };
    return this.add("bufferViews", view);
  }

  /** Plain numbers are stored as floats. */
  accessor(values: Numbers | readonly number[], width: number, more: Json = {}): number {
    const data = ArrayBuffer.isView(values) ? values : Float32Array.from(values);
    return this.add("accessors", {
      bufferView: this.view(data),
      componentType: COMPONENT_TYPES[data.constructor.name],
      type: TYPES[width],
      count: data.length / width,
      ...more,
    });
  }

  /** A texture with an embedded image, sampled without filtering unless `sampler` says otherwise. */
  texture(image: Uint8Array, sampler: Json = { magFilter: 9728, minFilter: 9728 }): number {
    const source = this.add("images", { bufferView: this.view(image), mimeType: "image/png" });
    return this.add("textures", { source, sampler: this.add("samplers", sampler) });
  }

  /** An unlit material with the given members of `pbrMetallicRoughness`. */
  unlit(pbrMetallicRoughness: Json = {}): number {
    const extensions = this.extension("KHR_materials_unlit");
    return this.add("materials", { pbrMetallicRoughness, extensions });
  }

  /** A primitive: a square from -1 to 1 that faces +Z, with UV (0, 0) at its top left. */
  quad(more: Json = {}): Json {
    const attributes = {
      POSITION: this.accessor([-1, 1, 0, -1, -1, 0, 1, -1, 0, 1, 1, 0], 3),
      NORMAL: this.accessor([0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1], 3),
      TEXCOORD_0: this.accessor([0, 0, 0, 1, 1, 1, 1, 0], 2),
      ...more.attributes,
    };
    return { indices: this.accessor(Uint16Array.of(0, 1, 2, 0, 2, 3), 1), ...more, attributes };
  }

  /** A node at the root of the scene. */
  root(node: Json): number {
    const index = this.add("nodes", node);
    this.json.scenes[0].nodes.push(index);
    return index;
  }

  /** A node at the root of the scene, with a new mesh of one primitive. */
  show(primitive: Json, node: Json = {}): number {
    return this.root({ mesh: this.add("meshes", { primitives: [primitive] }), ...node });
  }

  /** The contents of buffer 0. */
  binary(): Uint8Array {
    return new Uint8Array(Buffer.concat(this.#chunks));
  }

  glb(): Uint8Array {
    const chunk = (type: string, parts: Uint8Array[]): Uint8Array[] => {
      const length = parts.reduce((sum, part) => sum + part.length, 0);
      return length > 0 ? [bytesOf(Uint32Array.of(length)), Buffer.from(type), ...parts] : [];
    };
    const file = Buffer.concat([
      Buffer.from("glTF"),
      bytesOf(Uint32Array.of(2, 0)),
      ...chunk("JSON", padded(encodeJson(this.json), 0x20)),
      ...chunk("BIN\0", this.#chunks),
    ]);
    file.writeUInt32LE(file.length, 8);
    return new Uint8Array(file);
  }

  /** The JSON form. Buffer 0 is embedded, unless `uri` says where the caller will put it. */
  gltf(uri = `data:application/octet-stream;base64,${this.binary().toBase64()}`): Uint8Array {
    const buffers = this.json.buffers?.with(0, { ...this.json.buffers[0], uri });
    return encodeJson({ ...this.json, buffers });
  }
}

/** A PNG from rows of raw sample bytes; by default 8-bit RGBA. `chunks` go before the pixels. */
export function png(
  width: number,
  rows: readonly ArrayLike<number>[],
  { depth = 8, colorType = 6, height = rows.length, chunks = {} as Record<string, number[]> } = {},
): Uint8Array {
  const word = (value: number): Uint8Array => bytesOf(Uint32Array.of(value)).reverse();
  const chunk = (type: string, data: ArrayLike<number>): Uint8Array[] => {
    const body = Buffer.concat([Buffer.from(type), Uint8Array.from(data)]);
    return [word(data.length), body, word(crc32(body))];
  };
  const lines = rows.flatMap((row) => [Uint8Array.of(0), Uint8Array.from(row)]);
  return new Uint8Array(Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", [...word(width), ...word(height), depth, colorType, 0, 0, 0]),
    ...Object.entries(chunks).flatMap(([type, data]) => chunk(type, data)),
    ...chunk("IDAT", deflateSync(Buffer.concat(lines))),
    ...chunk("IEND", []),
  ]));
}

/** A unit cube around the origin: corner `i` has bits 0, 1 and 2 of `i` as its X, Y and Z. */
export const BOX = {
  positions: Float32Array.from({ length: 24 }, (_, at) => (Math.floor(at / 3) >> at % 3 & 1) - 0.5),
  indices: Uint16Array.from(
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]]
      .flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  ),
  /** Linear RGBA. */
  color: [0.8, 0.05, 0.05, 1],
} as const;

function matte(file: GltfBuilder, baseColorFactor: readonly number[]): number {
  return file.add("materials", { pbrMetallicRoughness: { baseColorFactor, metallicFactor: 0 } });
}

/** A file with one matte {@link BOX}, red by default, to write out or to change first. */
export function boxFile(color: readonly number[] = BOX.color): GltfBuilder {
  const file = new GltfBuilder();
  file.show({
    attributes: { POSITION: file.accessor(BOX.positions, 3) },
    indices: file.accessor(BOX.indices, 1),
    material: matte(file, color),
  }, { name: "box" });
  return file;
}

/** One matte {@link BOX} as a `.glb`. */
export function boxGlb(color?: readonly number[]): Uint8Array {
  return boxFile(color).glb();
}

/** The same box, which only a Draco decoder can read. Encoding it needs read permission. */
export async function dracoBoxGlb(color: readonly number[] = BOX.color): Promise<Uint8Array> {
  const { default: createEncoder } = await import(
    "npm:draco3dgltf@1.5.9/draco_encoder_gltf_nodejs.js"
  );
  const draco = await createEncoder();
  const builder = new draco.MeshBuilder();
  const mesh = new draco.Mesh();
  const out = new draco.DracoInt8Array();
  builder.AddFacesToMesh(mesh, 12, Uint32Array.from(BOX.indices));
  const POSITION = builder.AddFloatAttribute(mesh, draco.POSITION, 8, 3, BOX.positions);
  const length = new draco.ExpertEncoder(mesh).EncodeToDracoBuffer(true, out);

  const file = new GltfBuilder();
  const bufferView = file.view(Int8Array.from({ length }, (_, i) => out.GetValue(i)));
  file.show({
    attributes: {
      POSITION: file.add("accessors", { componentType: 5126, type: "VEC3", count: 8 }),
    },
    indices: file.add("accessors", { componentType: 5123, type: "SCALAR", count: 36 }),
    material: matte(file, color),
    extensions: file.extension("KHR_draco_mesh_compression", {
      bufferView,
      attributes: { POSITION },
    }, true),
  });
  return file.glb();
}

/** The same box with its positions compressed by meshopt. */
export async function meshoptBoxFile(name = "EXT_meshopt_compression"): Promise<GltfBuilder> {
  const { MeshoptEncoder } = await import("npm:meshoptimizer@1.3.0/encoder");
  await MeshoptEncoder.ready;
  const file = boxFile();
  const version = name.startsWith("KHR") ? 1 : 0;
  const packed = MeshoptEncoder.encodeGltfBuffer(
    bytesOf(BOX.positions),
    8,
    12,
    "ATTRIBUTES",
    version,
  );
  file.view(packed);
  const span = { ...file.json.bufferViews.pop(), count: 8, byteStride: 12, mode: "ATTRIBUTES" };
  const fallback = { byteLength: 96, extensions: file.extension(name, { fallback: true }, true) };
  file.json.bufferViews[0] = {
    buffer: file.add("buffers", fallback),
    byteLength: 96,
    extensions: { [name]: span },
  };
  return file;
}

/** RGBA pixels as a Basis Universal KTX2 image. Encoding it needs read permission. */
export async function ktx2(width: number, data: Uint8Array, isUASTC = true): Promise<Uint8Array> {
  const { NodeBasisEncoder } = await import("npm:ktx2-encoder@0.6.0");
  const encoder = new NodeBasisEncoder();
  const basis = await encoder.init();
  // The package has no option to keep Basis from reporting its progress.
  basis.BasisEncoder = new Proxy(basis.BasisEncoder, {
    construct(target) {
      const made = Reflect.construct(target, []);
      Reflect.apply(Reflect.get(made, "setStatusOutput"), made, [false]);
      return made;
    },
  });
  const image = { width, height: data.length / 4 / width, data };
  return await encoder.encode(data, { isUASTC, imageDecoder: () => Promise.resolve(image) });
}

/** An unlit square whose only texture is a KTX2 image of one sRGB colour. */
export async function ktx2QuadGlb(
  color: readonly number[] = [20, 200, 60, 255],
): Promise<Uint8Array> {
  const file = new GltfBuilder();
  const index = file.texture(
    await ktx2(4, Uint8Array.from({ length: 64 }, (_, i) => color[i % 4])),
  );
  file.json.textures[index] = {
    extensions: file.extension("KHR_texture_basisu", { source: 0 }, true),
  };
  file.show(file.quad({ material: file.unlit({ baseColorTexture: { index } }) }));
  return file.glb();
}

/** A rolling landscape of about `triangles` triangles, with normals and UVs, in one primitive. */
export function terrainGlb(triangles: number): Uint8Array {
  const cells = Math.round(Math.sqrt(triangles / 2));
  const edge = cells + 1;
  const positions = new Float32Array(edge * edge * 3);
  const normals = new Float32Array(edge * edge * 3);
  const uvs = new Float32Array(edge * edge * 2);
  const indices = new Uint32Array(cells * cells * 6);
  for (let row = 0, vertex = 0, at = 0; row < edge; row++) {
    for (let column = 0; column < edge; column++, vertex++) {
      const u = column / cells;
      const v = row / cells;
      const slope = Math.cos(20 * u);
      positions.set([u, Math.sin(20 * u) / 20, v], vertex * 3);
      normals.set([-slope / Math.hypot(slope, 1), 1 / Math.hypot(slope, 1), 0], vertex * 3);
      uvs.set([u, v], vertex * 2);
      if (row === cells || column === cells) continue;
      const below = vertex + edge;
      indices.set([vertex, below, vertex + 1, vertex + 1, below, below + 1], at);
      at += 6;
    }
  }
  const file = new GltfBuilder();
  file.show({
    attributes: {
      POSITION: file.accessor(positions, 3),
      NORMAL: file.accessor(normals, 3),
      TEXCOORD_0: file.accessor(uvs, 2),
    },
    indices: file.accessor(indices, 1),
    material: matte(file, [0.2, 0.5, 0.2, 1]),
  });
  return file.glb();
}
