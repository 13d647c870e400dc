import type { Model } from "../model.ts";
import { assembleModel } from "./assemble.ts";
import { checkSizes } from "./check_sizes.ts";
import { checkStructure } from "./check_structure.ts";
import { openContainer } from "./container.ts";
import { readDocument } from "./document.ts";
import { checkRequiredExtensions, omissionNotice } from "./extensions.ts";
import { Job } from "./job.ts";
import { loadFailure } from "./messages.ts";
import type { ParseOptions } from "./options.ts";
import { repairAccessors, repairJson } from "./repair.ts";
import { readBuffers } from "./resources.ts";
import { TextureLibrary } from "./textures.ts";

/** The whole import. The library trusts its input, so the JSON is checked before it sees any. */
export async function importModel(bytes: Uint8Array, options: ParseOptions): Promise<Model> {
  const job = new Job(options);
  try {
    await job.advance("reading", 0);
    const container = openContainer(bytes, (text) => job.warn(text));
    const { json } = container;
    repairJson(json, job);
    checkRequiredExtensions(json, job);
    checkStructure(json);
    repairAccessors(json, job);
    checkSizes(json, job);
    const notice = omissionNotice(json);
    if (notice) job.warn(notice);

    const buffers = await readBuffers(container, job);
    const document = await readDocument(json, buffers, job);
    const textures = new TextureLibrary(document, json, buffers, job);
    return await assembleModel(document, json, textures, job);
  } catch (error) {
    job.throwIfStopped();
    throw loadFailure(options.name, error);
  }
}
