import { MAX_UV_SETS } from "../geometry.ts";
import type { TextureMapping } from "../material/built_in.ts";
import { type Sampling, Texture, textureOf, type TextureWrap } from "../texture.ts";
import type { DecodedImage } from "../texture_image.ts";
import type { ParallelDecoder } from "./decoders/parallel.ts";
import type { EncodedImage } from "./encoded_image.ts";
import { withoutExif } from "./exif.ts";
import { decodeImage, IMAGE_FORMATS, probeImage } from "./images.ts";
import type { Job } from "./job.ts";
import type { Document, GLTF, ImageSource, TextureInfo } from "./library.ts";
import type { Transform } from "./library_extensions.ts";
import { causeOf, quote } from "./messages.ts";
import { describeUri, readUri } from "./resources.ts";

/** What a texture is for. Only a broken base colour is made to stand out. */
type Role = "base colour" | "colour" | "data";

const placeholders = new WeakSet<Texture>();

// Samplers are written in OpenGL's numbers.
const NEAREST = 9728;
const WRAPS: Readonly<Record<number, TextureWrap>> = { 33071: "clamp", 33648: "mirror" };
const MIN_FILTERS: Readonly<Record<number, Partial<Sampling>>> = {
  9728: { minFilter: "nearest", mipFilter: "none" },
  9729: { minFilter: "linear", mipFilter: "none" },
  9984: { minFilter: "nearest", mipFilter: "nearest" },
  9985: { minFilter: "linear", mipFilter: "nearest" },
  9986: { minFilter: "nearest", mipFilter: "linear" },
};

export function isPlaceholder(mapping: TextureMapping | undefined): boolean {
  return mapping !== undefined && placeholders.has(mapping.texture);
}

/** Each model has its own, since a texture can be updated. */
function magentaPlaceholder(): Texture {
  const pixels = Uint8Array.of(255, 0, 255, 255);
  const texture = new Texture({ name: "missing texture", width: 1, height: 1, pixels });
  placeholders.add(texture);
  return texture;
}

/** Decodes each image once, and makes one `Texture` for each way in which it is sampled. */
export class TextureLibrary {
  readonly #definitions: ReadonlyMap<ImageSource, number>;
  readonly #files = new Map<string | number, EncodedImage | Error>();
  readonly #images = new Map<string | number, DecodedImage | Error>();
  readonly #textures = new Map<string, Texture>();
  readonly #placeholder = magentaPlaceholder();
  #decoder: ParallelDecoder | undefined;

  constructor(
    document: Document,
    readonly json: GLTF.IGLTF,
    readonly buffers: readonly Uint8Array[],
    readonly job: Job,
  ) {
    this.#definitions = new Map(document.getRoot().listTextures().map((image, i) => [image, i]));
  }

  /** The share of the file's images that has been decoded. */
  get done(): number {
    return this.#images.size / this.#definitions.size;
  }

  /** Reads the images that will be needed, and may start workers on them until `stopDecoding`. */
  async prepare(sources: readonly ImageSource[]): Promise<void> {
    // Every header is read before any image is decoded, so too many texels cost no memory.
    for (const source of sources) await this.#read(source);
    const files = [...this.#files.values()].flatMap((file) => file instanceof Error ? [] : file);
    if (files.length < 2) return;
    this.#decoder = new (await import("./decoders/parallel.ts")).ParallelDecoder();
    this.job.throwIfStopped();
    this.job.options.signal?.addEventListener("abort", this.stopDecoding);
    this.#decoder.start(files);
  }

  readonly stopDecoding = (): void => {
    this.job.options.signal?.removeEventListener("abort", this.stopDecoding);
    this.#decoder?.close();
  };

  /** Reads an image's file and header, once, and counts the memory that decoding will take. */
  async #read(source: ImageSource): Promise<EncodedImage | Error> {
    const { index, key } = this.#identify(source);
    const file = this.#files.get(key) ?? await this.#attempt(async () => {
      const bytes = await this.#bytes(index);
      this.job.reserve("texture", bytes.length);
      const header = probeImage(bytes);
      this.job.reserve("texture", header.width * header.height * 4);
      return header;
    });
    this.#files.set(key, file);
    return file;
  }

  /** One of a material's textures; undefined if it has none there, or can do without a broken one. */
  async mapping(
    source: ImageSource | null,
    info: TextureInfo | null,
    role: Role,
  ): Promise<TextureMapping | undefined> {
    if (!source || !info) return undefined;
    const { key, label } = this.#identify(source);
    if (!this.#images.has(key)) {
      const file = await this.#read(source);
      this.#images.set(
        key,
        file instanceof Error ? file : await this.#attempt(() => this.#decode(file)),
      );
    }
    const image = this.#images.get(key)!;
    if (image instanceof Error) {
      const outcome = role === "base colour" ? "is shown as magenta" : "is left out";
      this.job.warn(`${label} ${outcome}: ${image.message}`);
      return role === "base colour" ? { texture: this.#placeholder } : undefined;
    }
    const settings = {
      ...sampling(info),
      colorSpace: role === "data" ? "linear" : "srgb",
    } as const;
    const textureKey = JSON.stringify([key, settings]);
    const texture = this.#textures.get(textureKey) ??
      textureOf(image, { name: label.replace(/^image "(.*)"$/s, "$1"), ...settings });
    this.#textures.set(textureKey, texture);
    return { texture, ...this.#coordinates(info, label) };
  }

  async #decode(file: EncodedImage): Promise<DecodedImage> {
    const pixels = await this.#decoder?.pixelsOf(file);
    this.job.throwIfStopped();
    return pixels ?? await decodeImage(withoutExif(file));
  }

  #coordinates(info: TextureInfo, label: string): Omit<TextureMapping, "texture"> {
    const transform = info.getExtension<Transform>("KHR_texture_transform");
    let uvSet = transform?.getTexCoord() ?? info.getTexCoord();
    if (uvSet >= MAX_UV_SETS) {
      this.job.warn(`${label} follows UV set 0, not ${uvSet}: only ${MAX_UV_SETS} sets are read`);
      uvSet = 0;
    }
    return {
      uvSet,
      offset: transform?.getOffset(),
      rotation: transform?.getRotation(),
      scale: transform?.getScale(),
    };
  }

  #identify(source: ImageSource): { index: number; key: string | number; label: string } {
    const index = this.#definitions.get(source)!;
    const { uri, name, bufferView } = this.json.images?.[index] ?? {};
    const isFile = uri !== undefined && !/^data:/i.test(uri);
    const label = `image ${isFile ? describeUri(uri) : name ? quote(name) : index}`;
    // Exporters often list one file as many images.
    const key = bufferView !== undefined ? `view ${bufferView}` : isFile ? `file ${uri}` : index;
    return { index, key, label };
  }

  /** A failure is returned, to become a warning; only passing the whole model's limit is thrown. */
  async #attempt<T>(step: () => Promise<T>): Promise<T | Error> {
    await this.job.advance("textures", this.done);
    try {
      return await step();
    } catch (error) {
      if (this.job.overspent) throw error;
      return new Error(causeOf(error));
    }
  }

  async #bytes(index: number): Promise<Uint8Array> {
    const { uri, bufferView } = this.json.images?.[index] ?? {};
    if (bufferView !== undefined) {
      const { buffer, byteOffset = 0, byteLength } = this.json.bufferViews![bufferView];
      return this.buffers[buffer].subarray(byteOffset, byteOffset + byteLength);
    }
    if (uri) return await readUri(uri, this.job);
    throw new Error(`its texture names no ${IMAGE_FORMATS} data`);
  }
}

function sampling(info: TextureInfo): Partial<Sampling> {
  return {
    wrapU: WRAPS[info.getWrapS()] ?? "repeat",
    wrapV: WRAPS[info.getWrapT()] ?? "repeat",
    magFilter: info.getMagFilter() === NEAREST ? "nearest" : "linear",
    ...MIN_FILTERS[info.getMinFilter() ?? 0],
  };
}
