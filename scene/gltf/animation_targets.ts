/** From the JSON pointers of `KHR_animation_pointer` to the properties that tracks change. */

import type { AnimationTrack } from "../animation/clip.ts";
import { authoredValues, MaterialTarget } from "../animation/material_target.ts";
import type { Material } from "../material/material.ts";
import type { ModelLight, ModelNode } from "../model.ts";
import { extensionOf } from "./extensions.ts";
import type { Document, GLTF, MaterialSource, Node } from "./library.ts";
import { MATERIAL_PROPERTIES } from "./material_properties.ts";
import { quote } from "./messages.ts";

/** The file, and what has been made of it. */
export interface Animatable {
  readonly document: Document;
  readonly json: GLTF.IGLTF;
  readonly indices: ReadonlyMap<Node, number>;
  readonly nodes: readonly ModelNode[];
  readonly lights: readonly ModelLight[];
  readonly materials: ReadonlyMap<MaterialSource | null, Material>;
}

/** A track without its keys. */
export interface Destination
  extends Pick<AnimationTrack, "node" | "material" | "property" | "morphTarget"> {
  readonly width: number;
  /** Turns the file's values into the property's. */
  readonly factor?: number;
}

/** Null stands for what a view decides, or a camera does not have. */
type Properties = Readonly<Record<string, Destination | null>>;

const NODE_PROPERTIES: Properties = {
  "translation": { property: "position", width: 3 },
  "rotation": { property: "rotation", width: 4 },
  "scale": { property: "scale", width: 3 },
  "extensions/KHR_node_visibility/visible": { property: "visible", width: 1 },
};

const LIGHT_PROPERTIES: Properties = {
  "color": { property: "color", width: 3 },
  "intensity": { property: "intensity", width: 1 },
  "range": { property: "range", width: 1 },
  "spot/innerConeAngle": { property: "innerCone", width: 1 },
  "spot/outerConeAngle": { property: "outerCone", width: 1 },
};

const CAMERA_PROPERTIES: Properties = {
  "perspective/yfov": { property: "fovY", width: 1 },
  "perspective/znear": { property: "near", width: 1 },
  "perspective/zfar": null,
  "perspective/aspectRatio": null,
  "orthographic/ymag": { property: "height", width: 1, factor: 2 },
  "orthographic/znear": { property: "near", width: 1 },
  "orthographic/zfar": { property: "far", width: 1 },
  "orthographic/xmag": null,
};

const POINTER =
  /^\/(nodes|meshes|cameras|materials|extensions\/KHR_lights_punctual\/lights)\/([^/]*)\/(.+)$/s;
const TEXTURE_TRANSFORM = /^(.*?(\w+Texture)\/extensions\/KHR_texture_transform)\/(\w+)$/;
const WEIGHTS = /^weights(?:\/(\d+))?$/;

/** Finds what pointers lead to in one model. What the file has outside its scene is skipped. */
export class Destinations {
  /** The model's node for each of the file's. */
  readonly #nodes: readonly (number | undefined)[];
  readonly #materials: readonly MaterialSource[];
  readonly #found = new Map<string, Destination[] | string>();

  constructor(private readonly from: Animatable) {
    const root = from.document.getRoot();
    this.#nodes = root.listNodes().map((node) => from.indices.get(node));
    this.#materials = root.listMaterials();
  }

  /** A light or camera has a destination on each node that carries it. A fault is given as text. */
  find(pointer: string): Destination[] | string {
    if (!this.#found.has(pointer)) this.#found.set(pointer, this.#resolve(pointer));
    return this.#found.get(pointer)!;
  }

  #resolve(pointer: string): Destination[] | string {
    const [, list, number, path] = POINTER.exec(pointer) ?? [];
    const fault = (cause: string): string => `is for ${quote(pointer)}, which ${cause}`;
    if (!list) return fault("Gantry cannot animate");
    if (!/^\d+$/.test(number) || !valueAt(this.from.json, `${list}/${number}`)) {
      if (list !== "nodes") return fault("is missing");
      return /^-?\d+$/.test(number) ? `is for node ${number}, which is missing` : "names no node";
    }
    return this.#within(list, Number(number), path) ?? fault("Gantry cannot animate");
  }

  #within(list: string, index: number, path: string): Destination[] | undefined {
    const { json, nodes, lights } = this.from;
    if (list === "materials") return this.#ofMaterial(index, path);
    if (list === "nodes") {
      const own = this.#nodes[index] === undefined ? [] : [this.#nodes[index]];
      return WEIGHTS.test(path) ? this.#ofWeights(own, path) : onEach(own, NODE_PROPERTIES, path);
    }
    if (list === "meshes") {
      return this.#ofWeights(this.#nodesWith((it) => it.mesh === index && !it.weights), path);
    }
    if (list === "cameras") {
      if (!path.startsWith(json.cameras![index].type)) return undefined;
      const carriers = this.#nodesWith(({ camera }) => camera === index);
      const kept = carriers.filter((node) => nodes[node].camera !== undefined);
      return onEach(kept, CAMERA_PROPERTIES, path);
    }
    const carriers = new Set(
      this.#nodesWith((node) =>
        extensionOf<{ light: number }>(node, "KHR_lights_punctual")?.light === index
      ),
    );
    const kept = lights.flatMap(({ node }) => carriers.has(node!) ? node! : []);
    return onEach(kept, LIGHT_PROPERTIES, path);
  }

  #nodesWith(test: (node: GLTF.INode) => boolean): number[] {
    const sources = this.from.json.nodes ?? [];
    return sources.flatMap((node, index) => test(node) ? this.#nodes[index] ?? [] : []);
  }

  #ofWeights(nodes: readonly number[], path: string): Destination[] | undefined {
    const match = WEIGHTS.exec(path);
    const morphTarget = match?.[1] === undefined ? undefined : Number(match[1]);
    const countOf = (node: number): number => this.from.nodes[node].weights?.length ?? 0;
    if (!match || nodes.some((node) => countOf(node) <= (morphTarget ?? 0))) return undefined;
    return nodes.map((node) => (
      {
        node,
        property: "weights",
        morphTarget,
        width: morphTarget === undefined ? countOf(node) : 1,
      }
    ));
  }

  #ofMaterial(index: number, path: string): Destination[] | undefined {
    const source = this.from.json.materials![index];
    const [, transform, texture, part] = TEXTURE_TRANSFORM.exec(path) ?? [];
    const property = transform ? `${texture}.${part}` : MATERIAL_PROPERTIES.get(path);
    if (!property) return undefined;
    const authored = transform ? transformOf(source, transform, texture) : emissionOf(source);
    const material = this.from.materials.get(this.#materials[index]);
    if (!material) return [];
    if (!new MaterialTarget(material).properties.includes(property)) return undefined;
    authoredValues.set(material, { ...authoredValues.get(material), ...authored });
    return [{ material, property, width: new MaterialTarget(material).read(property).length }];
  }
}

function onEach(
  nodes: readonly number[],
  properties: Properties,
  path: string,
): Destination[] | undefined {
  if (!Object.hasOwn(properties, path)) return undefined;
  const destination = properties[path];
  return destination ? nodes.map((node) => ({ node, ...destination })) : [];
}

function valueAt(json: unknown, path: string): unknown {
  return path.split("/").reduce((owner, key) => (owner as Record<string, unknown>)?.[key], json);
}

/** The finite numbers at a path, or else the default. */
function numbersAt(json: unknown, path: string, absent: number[]): number[] {
  const found = [valueAt(json, path)].flat();
  const fits = found.length === absent.length && found.every(Number.isFinite);
  return fits ? found as number[] : absent;
}

function emissionOf(source: GLTF.IMaterial): Record<string, number[]> {
  const strength = "extensions/KHR_materials_emissive_strength/emissiveStrength";
  return {
    emissive: numbersAt(source, "emissiveFactor", [0, 0, 0]),
    emissiveStrength: numbersAt(source, strength, [1]),
  };
}

function transformOf(
  source: GLTF.IMaterial,
  path: string,
  texture: string,
): Record<string, number[]> {
  return {
    [`${texture}.offset`]: numbersAt(source, `${path}/offset`, [0, 0]),
    [`${texture}.rotation`]: numbersAt(source, `${path}/rotation`, [0]),
    [`${texture}.scale`]: numbersAt(source, `${path}/scale`, [1, 1]),
  };
}
