/** Mends JSON that breaks the specification where its meaning is plain, with a warning for each kind. */

import { COMPONENT_TYPES } from "./accessors.ts";
import type { Job } from "./job.ts";
import type { GLTF } from "./library.ts";
import { listSome, quote } from "./messages.ts";

type Members = Record<string, unknown>;

/** An object or a list in the file, and the way to it. */
interface Place {
  readonly value: Members;
  readonly key: string;
  readonly parent?: Place;
}

/** A member's replacement. If that is undefined, the member is removed. */
interface Repair {
  /** Completes "PLACE ...". */
  readonly fault: string;
  readonly value?: unknown;
}

/** Members that serialisers write as `[]`, `""` or -1 when they have no value. */
const LISTS = /^(matrix|translation|rotation|scale|weights|extensions|offset)$|Factor$|Color$/;
const TEXTS = /^(uri|alphaMode)$/;
const REFERENCES = /^(sampler|source|skin|camera|inverseBindMatrices)$/;

/** The file has not been checked yet, so anything may be of any kind. */
export function repairJson(json: GLTF.IGLTF, job: Job): void {
  const faults = new Map<string, { first: string; count: number }>();
  const extensions = new Set<string>();
  const pending: Place[] = [{ value: json as unknown as Members, key: "" }];
  // Breadth first, so that a deep file overflows no stack and the first fault is reported.
  for (const place of pending) {
    const owner = place.value;
    const isList = Array.isArray(owner);
    for (const key in owner) {
      if (key === "extras") continue;
      const repair = isList ? undefined : repairOf(key, owner[key]);
      if (repair) {
        const known = faults.get(repair.fault) ?? { first: pathOf(place, key), count: 0 };
        known.count++;
        faults.set(repair.fault, known);
        if (repair.value === undefined) delete owner[key];
        else owner[key] = repair.value;
      }
      const value = owner[key];
      if (!isObject(value)) continue;
      if (place.key === "extensions") extensions.add(key);
      if (typeof value[0] !== "number") pending.push({ value, key, parent: place });
    }
  }
  for (const [fault, { first, count }] of faults) {
    job.warn(`${first} ${fault}${count > 1 ? `; so for ${count - 1} more` : ""}`);
  }
  declareExtensions(json, extensions, job);
}

function repairOf(key: string, value: unknown): Repair | undefined {
  if (value === null) return { fault: "is null, and is taken as absent" };
  const isEmpty = value === "" && TEXTS.test(key) ||
    Array.isArray(value) && value.length === 0 && LISTS.test(key);
  if (isEmpty) return { fault: "is empty, and is taken as absent" };
  if (value === -1 && REFERENCES.test(key)) return { fault: "is -1, and is taken as absent" };
  if (key.endsWith("Texture") && isObject(value) && (value.index ?? -1) === -1) {
    return { fault: "names no texture, and is left out" };
  }
  if (key === "alphaMode" && typeof value === "string") {
    const word = value.trim().toUpperCase();
    const isMode = word !== value && ["OPAQUE", "MASK", "BLEND"].includes(word);
    if (isMode) return { fault: "is not in capitals, or has spaces around it", value: word };
  }
  if (key === "doubleSided" && (value === "true" || value === "false")) {
    return { fault: "is text, and is taken as what it says", value: value === "true" };
  }
  if (!Array.isArray(value)) return undefined;
  if (value.length === 3 && (key === "baseColorFactor" || key === "diffuseFactor")) {
    return { fault: "has no alpha, which is taken as 1", value: [...value, 1] };
  }
  if (value.length === 4 && key === "emissiveFactor") {
    return { fault: "has an alpha, which is ignored", value: value.slice(0, 3) };
  }
}

/** An extension is read only if it is declared. */
function declareExtensions(json: GLTF.IGLTF, found: ReadonlySet<string>, job: Job): void {
  const { extensionsUsed = [], extensionsRequired = [] } = json;
  if (!Array.isArray(extensionsUsed) || !Array.isArray(extensionsRequired)) return;
  const declared = new Set([...extensionsUsed, ...extensionsRequired]);
  const missing = [...found].filter((name) => !declared.has(name));
  if (missing.length === 0) return;
  json.extensionsUsed = [...extensionsUsed, ...missing];
  job.warn(`extensionsUsed lacks ${listSome(missing.map(quote), 5)}, which the file uses`);
}

function isObject(value: unknown): value is Members {
  return typeof value === "object" && value !== null;
}

function pathOf(place: Place, key: string): string {
  const keys = [key];
  for (let at = place; at.parent && keys.length < 12; at = at.parent) keys.unshift(at.key);
  const path = keys.map((key) => /^\d+$/.test(key) ? `[${key}]` : `.${key}`).join("");
  return path.slice(1, 200);
}

/** Marks integers as normalised in checked JSON, where they can only stand for fractions. */
export function repairAccessors(json: GLTF.IGLTF, job: Job): void {
  const { meshes = [], accessors = [], extensionsUsed = [], extensionsRequired = [] } = json;
  // With this extension, UVs may be plain integers that a texture transform scales.
  const isQuantized = [...extensionsUsed, ...extensionsRequired].includes("KHR_mesh_quantization");
  const fractions = isQuantized
    ? /^(COLOR|WEIGHTS|NORMAL|TANGENT)/
    : /^(COLOR|WEIGHTS|NORMAL|TANGENT|TEXCOORD)/;
  for (const { attributes = {} } of meshes.flatMap(({ primitives = [] }) => primitives)) {
    for (const [semantic, index] of Object.entries(attributes)) {
      const accessor = accessors[index];
      if (accessor.normalized || !fractions.test(semantic)) continue;
      if (!COMPONENT_TYPES[accessor.componentType].unit) continue;
      accessor.normalized = true;
      job.warn(
        `${quote(semantic)} has integers that are not marked as normalized, but are read so`,
      );
    }
  }
}
