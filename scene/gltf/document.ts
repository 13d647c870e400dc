import { meshoptSpan } from "./check_sizes.ts";
import { DRACO, extensionOf, IMAGE_EXTENSIONS, MESHOPT, MESHOPT_KHR } from "./extensions.ts";
import type { Job } from "./job.ts";
import { type Document, type GLTF, Logger, WebIO } from "./library.ts";
import { causeOf, invalid } from "./messages.ts";

const NO_IMAGE = "image";

/**
 * Has glTF Transform resolve checked JSON into objects and unpack its accessors. The document's
 * lists keep the file's order. It holds no images: those are read later, if a material shows them.
 */
export async function readDocument(
  json: GLTF.IGLTF,
  buffers: readonly Uint8Array[],
  job: Job,
): Promise<Document> {
  const prepared = prepare(json);
  const used = prepared.extensionsUsed!;
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT));
  if (used.length > 0) io.registerExtensions((await import("./library_extensions.ts")).READERS);
  if (used.includes(DRACO)) {
    const { loadDraco } = await import("./decoders/draco.ts");
    io.registerDependencies({ "draco3d.decoder": await loadDraco() });
  }
  if (used.includes(MESHOPT)) {
    const { loadMeshopt } = await import("./decoders/meshopt.ts");
    io.registerDependencies({ "meshopt.decoder": await loadMeshopt() });
  }
  await job.advance("decoding", 0);
  const resources = { ...buffers, [NO_IMAGE]: new Uint8Array() } as unknown;
  try {
    return await io.readJSON({
      json: prepared,
      resources: resources as Record<string, Uint8Array<ArrayBuffer>>,
    });
  } catch (error) {
    const compression = [DRACO, MESHOPT].find((name) => used.includes(name));
    if (!compression) throw error;
    invalid(`its ${compression} data cannot be decoded (${causeOf(error)})`);
  }
}

/** The same model, rewritten to use only the parts of glTF that the library reads correctly. */
function prepare(json: GLTF.IGLTF): GLTF.IGLTF {
  const { images = [], extensionsUsed = [], extensionsRequired = [] } = json;
  const declared = [...extensionsUsed, ...extensionsRequired];
  if (json.bufferViews?.some(meshoptSpan)) declared.push(MESHOPT);
  return {
    ...json,
    asset: { version: "2.0" },
    animations: [],
    nodes: json.nodes ?? [],
    extensionsUsed: declared.filter((name) =>
      ![MESHOPT_KHR, "KHR_mesh_quantization", ...IMAGE_EXTENSIONS].includes(name)
    ),
    extensionsRequired: [],
    buffers: json.buffers?.map(({ byteLength }, index) => ({ byteLength, uri: String(index) })),
    // The two meshopt extensions differ only in what the decoder must understand.
    bufferViews: json.bufferViews?.map((view) => ({
      ...view,
      byteStride: view.byteStride || undefined,
      extensions: { [MESHOPT]: meshoptSpan(view) },
    })),
    accessors: json.accessors?.map(withSparseOffsets),
    // The extra image stands in for textures that have none.
    images: Array.from({ length: images.length + 1 }, () => ({ uri: NO_IMAGE })),
    textures: json.textures?.map((texture) => ({
      sampler: texture.sampler,
      source: preferredImage(texture) ?? images.length,
    })),
  };
}

function preferredImage(texture: GLTF.ITexture): number | undefined {
  const offers = IMAGE_EXTENSIONS.map((name) => extensionOf<GLTF.ITexture>(texture, name)?.source);
  return offers.find((source) => source !== undefined) ?? texture.source;
}

/** Left out, a sparse offset would be taken from the accessor instead of being zero. */
function withSparseOffsets(accessor: GLTF.IAccessor): GLTF.IAccessor {
  if (!accessor.sparse) return accessor;
  const { count, indices, values } = accessor.sparse;
  const start = { byteOffset: 0 };
  return {
    ...accessor,
    sparse: { count, indices: { ...start, ...indices }, values: { ...start, ...values } },
  };
}
